package toolset

import (
	"slices"

	"burin/agent/tool"
)

const renderCheck = "analysis.render.check"

var renderArea = area{
	name:     "render",
	function: renderCheck,
	more:     confirmByRendering,
	checks: []check{
		{"objects", "object", "%s for clipping, render visibility, holdouts and blocking the camera"},
		{"lights", "light", "%s"},
		{"layers", "view layer", "%s"},
		{"scenes", "", "the world, exposure, border, compositor and sequencer"},
		{"test renders", "", "a test render"},
	},
	kinds: slices.Concat(
		[]findingKind{{"no camera", serious, "has no camera", "light_scene with camera=true"}},
		[]findingKind{{"no light", serious, "has no light, and a black world", "light_scene"}},
		certainCauses,
		possibleCauses,
		exposureKinds,
		[]findingKind{{
			"blank", serious, "no surface shows in a test render of",
			"look for transparent materials, shadow catchers, and modifiers that act only in renders",
		}},
	),
}

// certainCauses spoil the picture, whatever a test render shows.
var certainCauses = []findingKind{
	{
		"sequencer", serious, "the sequencer's strips replace the render",
		"scene.render.use_sequencer = False",
	},
	{
		"compositor", serious, "the compositor's output does not get the render",
		"link Render Layers to its output, or scene.render.use_compositing = False",
	},
	{"compositor darkens", serious, "compositor nodes turn the picture black", "mute them, or reset their values"},
	{"border", warning, "only a border region is rendered", "scene.render.use_border = False"},
	{"layer off", serious, "view layers are switched off", "set the named property of the view layer to True"},
	{"all hidden", serious, "all in view is hidden from the render", "clear the named switch"},
	{"inside", serious, "the camera is inside", "move the camera out of it"},
	{"behind", serious, "blocks the camera's whole view", "move it or the camera, or set its visible_camera to False"},
	{"light off", serious, "lights give no light in the render", "change the named setting"},
	{"light enclosed", serious, "lights are shut in an object", "move the light out of it"},
	{"flat curve", serious, "a flat curve removes all contrast", "view_settings.use_curve_mapping = False"},
}

// possibleCauses can be meant, or spoil only a part of the picture.
var possibleCauses = []findingKind{
	{"clip end", serious, "beyond the camera's clip_end", "raise camera.data.clip_end past them"},
	{"clip start", serious, "nearer than the camera's clip_start", "lower camera.data.clip_start"},
	{"empty view", serious, "has nothing in view", "aim it with kit.aim"},
	{"hidden object", warning, "in the viewport but not in the render", "clear the named switch"},
	{"holdout", warning, "cut out of the picture", "change the named setting, unless that is meant"},
	{"no shader", warning, "materials with no shader, which are black", "link a shader to the material's output"},
	{"world volume", serious, "the world's volume swallows sun and sky", "unlink Volume on the world's output"},
	{"exposure", serious, "extreme colour settings", "set the exposure to 0, and gamma and film_exposure to 1"},
	{"false colour", warning, "shows False Color", "choose another view transform"},
	{"override", warning, "one material replaces all others", "view_layer.material_override = None"},
	{"composited", 0, "the picture then passes through compositor nodes", ""},
}

// Above this many objects a test render takes seconds, so the settings alone are checked.
const maxTestRenderedObjects = 2000

// confirmByRendering catches what no setting shows, such as weak lights, and clears an exposure that suits its lights.
func confirmByRendering(job *tool.Job, found *report) error {
	// Blender refuses to render without a camera or a view layer.
	if found.has("no camera") || found.has("layer off") || found.Checked["objects"] > maxTestRenderedObjects {
		return nil
	}
	seen, err := testRender(job)
	if err != nil {
		return err
	}
	found.Checked["test renders"] = 1
	if seen.isSound() {
		found.remove("exposure")
		found.remove("world volume")
	}
	if !found.has("no light") && !found.explainsExposure() {
		seen.addTo(found)
	}
	if seen.isEmpty && !found.explainsAbsence() {
		found.add("blank", seen.of)
	}
	return nil
}

func (r *report) has(kind string) bool {
	return slices.ContainsFunc(r.Findings, func(f finding) bool { return f.Kind == kind })
}

func (r *report) remove(kind string) {
	r.Findings = slices.DeleteFunc(r.Findings, func(f finding) bool { return f.Kind == kind })
}

// explainsExposure says whether a black or white picture has a cause that a change of the lights' power would not cure.
func (r *report) explainsExposure() bool {
	return r.hasAny(
		"inside", "behind", "light off", "light enclosed", "flat curve", "world volume", "exposure", "no shader",
	)
}

// explainsAbsence says whether a picture without surfaces has a known cause.
func (r *report) explainsAbsence() bool {
	return r.hasAny("all hidden", "hidden object", "empty view", "clip end", "clip start", "holdout", "border")
}

func (r *report) hasAny(kinds ...string) bool { return slices.ContainsFunc(kinds, r.has) }
