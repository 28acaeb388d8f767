package toolset

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"

	"burin/agent/picture"
	"burin/agent/tool"
	"burin/blenderlink"
)

// What a finding takes off its area's score of 100, once however many objects it names.
const (
	serious = 40
	warning = 20
	minor   = 5
)

// A render is too dark or too bright when this share of the subject's pixels is black or white.
const (
	blackShare, blackLevel = 0.6, 12
	whiteShare, whiteLevel = 0.2, 247
)

var areas = []string{"geometry", "lighting", "composition", "materials", "performance"}

var findings = []struct {
	kind, area string
	cost       int
	what, fix  string
}{
	{"floating", "geometry", warning, "float free", "move them into contact, as with kit.rest(obj, on)"},
	{"sunk", "geometry", warning, "sink into each other", "move them apart, unless that is meant"},
	{
		"non-manifold",
		"geometry",
		warning,
		"have holes or non-manifold edges",
		"bmesh.ops.remove_doubles, then holes_fill",
	},
	{"flipped", "geometry", warning, "have flipped normals", "bmesh.ops.recalc_face_normals"},
	{
		"scaled",
		"geometry",
		minor,
		"have unapplied scale",
		"bpy.ops.object.transform_apply(location=False, rotation=False)",
	},
	{"unchecked", "geometry", 0, "too dense to check", ""},
	{"unlit", "lighting", warning, "has no light", "light_scene"},
	{"black", "lighting", serious, "black in a test render", "add or strengthen lights, or light_scene"},
	{"clipped", "lighting", serious, "burnt out in a test render", "weaken the lights or lower the exposure"},
	{"no camera", "composition", serious, "has no camera", "light_scene with camera=true"},
	{"outside", "composition", serious, "outside the camera's frame", "aim the camera with kit.aim, or move it back"},
	{"cropped", "composition", minor, "cut by the frame", "move the camera back or shorten its lens"},
	{"small", "composition", warning, "fill little of the frame", "move the camera closer"},
	{
		"missing texture",
		"materials",
		serious,
		"use image files that are missing",
		"correct the path, or bpy.ops.file.find_missing_files",
	},
	{"no material", "materials", warning, "have no material, or an empty slot", "make_material"},
	{"heavy", "performance", warning, "heavy", "lower subdivision or instance counts, or add a Decimate modifier"},
	{"heaviest", "performance", 0, "the heaviest otherwise", ""},
}

func (s Setup) analyzeScene() tool.Tool {
	return tool.Tool{
		ToolSpec: spec("analyze_scene"),
		Plan: tool.Typed(func(a struct{ Focus string }) (tool.Plan, error) {
			chosen := areas
			if a.Focus != "" {
				chosen = []string{a.Focus}
			}
			return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
				found := map[string][]string{}
				err := job.Query(
					blenderlink.Call{
						Function:  "analysis.findings.analyze",
						Arguments: object{"areas": chosen},
						Seconds:   slowKitSeconds,
					},
					&found,
				)
				if err == nil && slices.Contains(chosen, "lighting") {
					err = measureExposure(job, found)
				}
				return tool.Result{Text: describeFindings(chosen, found)}, err
			}}, nil
		}),
	}
}

func measureExposure(job *tool.Job, found map[string][]string) error {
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
		found["black"] = []string{fmt.Sprintf("%.0f%%%s", 100*black, from)}
	}
	if white >= whiteShare {
		found["clipped"] = []string{fmt.Sprintf("%.0f%%%s", 100*white, from)}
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

func describeFindings(chosen []string, found map[string][]string) string {
	var text strings.Builder
	for _, area := range chosen {
		score, lines := 100, ""
		for _, f := range findings {
			if subjects := found[f.kind]; f.area == area && subjects != nil {
				score -= f.cost
				names := nameList{Count: len(subjects), First: subjects[:min(len(subjects), 8)]}
				lines += strings.TrimSuffix(
					fmt.Sprintf("- %s: %s. Fix: %s", f.what, names.within(300), f.fix),
					". Fix: ",
				) + "\n"
			}
		}
		fmt.Fprintf(&text, "%s %d/100\n%s", area, max(score, 0), lines)
	}
	return strings.TrimSpace(text.String())
}
