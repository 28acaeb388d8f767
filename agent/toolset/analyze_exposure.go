package toolset

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"burin/agent/picture"
	"burin/agent/tool"
)

var exposureKinds = []findingKind{
	{"black", serious, "black in a test render", "add or strengthen lights, or light_scene"},
	{"clipped", serious, "burnt out in a test render", "weaken the lights or lower the exposure"},
}

// A render is too dark or too bright when this share of the subject's pixels is black or white.
const (
	blackShare, blackLevel = 0.6, 12
	whiteShare, whiteLevel = 0.2, 247
)

// exposure is what a small test render shows of the surfaces.
type exposure struct {
	black, white float64
	// isEmpty says that no surface shows at all.
	isEmpty bool
	// of words what the shares are shares of.
	of string
}

func (e exposure) isSound() bool {
	return !e.isEmpty && e.black < blackShare && e.white < whiteShare
}

func (e exposure) addTo(found *report) {
	if e.black >= blackShare {
		found.add("black", fmt.Sprintf("%.0f%% of %s", 100*e.black, e.of))
	}
	if e.white >= whiteShare {
		found.add("clipped", fmt.Sprintf("%.0f%% of %s", 100*e.white, e.of))
	}
}

// measureExposure adds what spoils the picture to the lighting's report. More light is the fix only if nothing else is.
func measureExposure(job *tool.Job, found *report) error {
	var causes report
	err := job.Query(kitCall(renderCheck, object{}), &causes)
	seen := exposure{isEmpty: true}
	if err == nil && !causes.has("layer off") { // Blender refuses to render without a view layer
		seen, err = testRender(job)
	}
	if err != nil {
		return err
	}
	kinds := certainCauses
	if !seen.isSound() {
		kinds = slices.Concat(certainCauses, possibleCauses)
	}
	for _, cause := range causes.Findings {
		if slices.ContainsFunc(kinds, func(k findingKind) bool { return k.kind == cause.Kind }) {
			found.Findings = append(found.Findings, cause)
		}
	}
	if found.has("light off") {
		found.remove("unlit")
	}
	if !found.explainsExposure() {
		seen.addTo(found)
	}
	return nil
}

func testRender(job *tool.Job) (exposure, error) {
	var scene survey
	if err := job.Query(kitCall("inspection.scene.survey", object{"limit": 0}), &scene); err != nil {
		return exposure{}, err
	}
	view, of := "camera", "what "+scene.Camera+" sees"
	if scene.Camera == "" {
		view, of = "overview", "the surfaces"
	}
	var tiles []tile
	call := captureCall(object{"view": view, "max_size": 96, "shading": "rendered", "transparent": true})
	if err := job.Query(call, &tiles); err != nil {
		return exposure{}, err
	}
	render, err := picture.Decode(tiles[0].PNG)
	if err != nil {
		return exposure{}, err
	}
	seen := extremes(render)
	seen.of = of
	return seen, nil
}

// extremes returns the shares of the opaque pixels that are black and white.
func extremes(render image.Image) exposure {
	var covered, black, white float64
	for y := range render.Bounds().Dy() {
		for x := range render.Bounds().Dx() {
			pixel := color.NRGBAModel.Convert(render.At(x, y)).(color.NRGBA)
			if pixel.A < 0xF0 {
				continue
			}
			covered++
			if level := max(pixel.R, pixel.G, pixel.B); level <= blackLevel {
				black++
			} else if level >= whiteLevel {
				white++
			}
		}
	}
	return exposure{black: black / max(covered, 1), white: white / max(covered, 1), isEmpty: covered == 0}
}
