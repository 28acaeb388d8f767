package toolset

import (
	"fmt"
	"image"
	"image/color"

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

func measureExposure(job *tool.Job, found *report) error {
	var scene survey
	if err := job.Query(kitCall("inspection.scene.survey", object{"limit": 0}), &scene); err != nil {
		return err
	}
	view, from := "camera", " of what "+scene.Camera+" sees"
	if scene.Camera == "" {
		view, from = "overview", " of the surfaces"
	}
	var tiles []tile
	if err := job.Query(
		captureCall(object{"view": view, "max_size": 96, "shading": "rendered", "transparent": true}),
		&tiles,
	); err != nil {
		return err
	}
	render, err := picture.Decode(tiles[0].PNG)
	if err != nil {
		return err
	}
	black, white := extremes(render)
	if black >= blackShare {
		found.add("black", fmt.Sprintf("%.0f%%%s", 100*black, from))
	}
	if white >= whiteShare {
		found.add("clipped", fmt.Sprintf("%.0f%%%s", 100*white, from))
	}
	return nil
}

// extremes returns the shares of the opaque pixels that are black and white.
func extremes(render image.Image) (black, white float64) {
	covered := 0.0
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
	return black / max(covered, 1), white / max(covered, 1)
}
