package toolset

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"

	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/agent/words"
	"burin/blenderlink"
)

func (s Setup) presentShots(
	outcome blenderlink.Outcome, request pictureRequest, reference image.Image,
) (tool.Result, error) {
	var shots []picture.Shot
	if err := outcome.Decode(&shots); err != nil {
		return tool.Result{}, err
	}
	if len(shots) == 1 && shots[0].IsFinished() && reference == nil {
		result, err := s.storePNG(shots[0].PNG, legend(&shots[0]))
		return withShadingHint(result, &shots[0]), err
	}
	whole, notes, err := composeShots(shots, request, reference)
	if err != nil {
		return tool.Result{}, err
	}
	result, err := s.storePicture(whole, append(legend(&shots[0]), notes...))
	return withShadingHint(result, &shots[0]), err
}

// withShadingHint tells the model what a person knows, who has the viewport before them.
func withShadingHint(result tool.Result, shot *picture.Shot) tool.Result {
	result.Report = &tool.Report{Text: result.Text}
	if shot.Shading == "user" {
		result.Text += " It has the user's own shading; solid or material shows the shaders' colours."
	}
	return result
}

// composeShots draws the shots as one picture, and words what was measured on the way.
func composeShots(
	shots []picture.Shot, request pictureRequest, reference image.Image,
) (whole image.Image, notes []string, err error) {
	drawings, err := picture.DrawAll(shots)
	if err != nil {
		return nil, nil, err
	}
	first := &shots[0]
	tiles, unnamed := make([]picture.Tile, len(shots)), 0
	for i, shot := range shots {
		drawing := drawings[i]
		tiles[i], unnamed = picture.Tile{Label: shot.Label, Image: drawing.Image}, max(unnamed, drawing.Unnamed)
		if shot.Shading == "uv" {
			const text = "Faces cover %.0f%% of the UV square; %.0f%% of the layout overlaps (red)."
			notes = append(notes, fmt.Sprintf(text, 100*drawing.UVs.Covered, 100*drawing.UVs.Overlapping))
		}
	}
	if unnamed > 0 {
		notes = append(notes, words.Count(unnamed, "name")+" found no room.")
	}
	if reference == nil {
		return picture.Fit(picture.Sheet(tiles, max(1, first.Across)), request.MaxSize), notes, nil
	}
	compared, agreement, err := picture.Compare(tiles[0].Image, first, reference, request.Compare == "over")
	return picture.Fit(compared, request.MaxSize), append(notes, describeAgreement(agreement, err)), nil
}

// legend says what the colours mean.
func legend(shot *picture.Shot) (notes []string) {
	switch {
	case shot.Shading == "normals":
		notes = append(notes, "Outer sides are blue, inner sides red.")
	case shot.Shading == "weights" && len(shot.Geometry.Groups) == 1:
		notes = append(notes, fmt.Sprintf("Weights of %q run from blue (0) to red (1).", shot.Geometry.Groups[0]))
	case shot.Shading == "weights":
		notes = append(notes, "Each vertex has its strongest group's colour, or magenta for none.")
	}
	if len(shot.Bones) > 0 {
		notes = append(notes, "Deforming bones are cyan, others orange.")
	}
	return notes
}

func describeAgreement(agreement picture.Agreement, err error) string {
	if err != nil {
		return "The outlines were not measured: " + err.Error() + "."
	}
	const text = "Centred and at the same size, the outlines agree %.0f%% (shared area over joint area). " +
		"Width over height: %.2f in the scene (orange), %.2f in the reference (cyan)."
	return fmt.Sprintf(text, 100*agreement.Overlap, agreement.Aspect, agreement.ReferenceAspect)
}

func (s Setup) storePicture(whole image.Image, notes []string) (tool.Result, error) {
	data, err := picture.PNG(whole)
	if err != nil {
		return tool.Result{}, err
	}
	return s.storePNG(data, notes)
}

func (s Setup) storePNG(data []byte, notes []string) (tool.Result, error) {
	shape, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return tool.Result{}, err
	}
	stored, err := s.Pictures.SavePNG(data)
	sentences := append([]string{fmt.Sprintf("A picture of %dx%d.", shape.Width, shape.Height)}, notes...)
	return tool.Result{Text: strings.Join(sentences, " "), Images: []chat.Image{stored}}, err
}
