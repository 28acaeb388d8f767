package toolset

import (
	"encoding/json"
	"slices"
	"strings"

	"burin/agent/chat"
	"burin/agent/tool"
)

// advice words a kind of finding for a person. The remedy is also what a drafted prompt asks of the model.
type advice struct{ heading, remedy string }

var adviceByKind = map[string]advice{
	"floating":     {"Floating", "Move them until they rest on something."},
	"sunk":         {"Sunk into each other", "Move them apart, unless that is meant."},
	"non-manifold": {"Holes or non-manifold edges", "Merge doubled vertices and fill the holes."},
	"open below":   {"Open underneath", "Fill the holes if they can be seen."},
	"cracked":      {"Hairline cracks", "Merge the vertices along the cracks."},
	"flipped":      {"Flipped normals", "Turn all inward faces outward."},
	"floor down":   {"A floor that faces down", "Turn its faces upward."},
	"scaled":       {"Unapplied scale", "Apply the scale."},

	"unlit":     {"No light", "Add studio lights."},
	"no light":  {"No light, and a black world", "Add studio lights."},
	"black":     {"Black in a test render", "Add lights or make them stronger."},
	"clipped":   {"Burnt out in a test render", "Weaken the lights or lower the exposure."},
	"no camera": {"No camera", "Add a camera that frames the subject."},
	"outside":   {"Outside the camera's frame", "Aim the camera at them, or move it back."},
	"cropped":   {"Cut by the frame", "Move the camera back or shorten its lens."},
	"small":     {"Small in the frame", "Move the camera closer."},

	"missing texture": {"Missing image files", "Find the files and correct their paths."},
	"missing spare":   {"Missing images in unused nodes", "Delete those nodes."},
	"no material":     {"No material, or an empty slot", "Give them a material that suits them."},
	"heavy":           {"Heavy", "Lower the subdivision or the number of instances, or decimate them."},
	"heaviest":        {heading: "Most faces"},

	"sequencer":          {"The sequencer replaces the render", "Switch the sequencer off for renders."},
	"compositor":         {"The compositor drops the render", "Link Render Layers to the compositor's output."},
	"compositor darkens": {"Compositor nodes turn the picture black", "Mute them or reset their values."},
	"border":             {"Only a region is rendered", "Switch Render Region off."},
	"layer off":          {"View layers are off", "Switch them on for rendering."},
	"all hidden":         {"All in view is hidden from the render", "Show it in renders."},
	"inside":             {"The camera is inside an object", "Move the camera out of it."},
	"behind":             {"The camera's view is blocked", "Move the camera or what is in its way."},
	"light off":          {"Lights that give no light", "Switch them on for the render."},
	"light enclosed":     {"Lights shut in an object", "Move them out of it."},
	"no shader":          {"Materials with no shader", "Link a shader to their output."},
	"blank":              {"No surface shows in a test render", "Find what makes them invisible in renders."},
	"flat curve":         {"A flat curve removes all contrast", "Switch Use Curves off in Color Management."},
	"clip end":           {"Too far for the camera", "Raise the camera's Clip End past them."},
	"clip start":         {"Too near for the camera", "Lower the camera's Clip Start."},
	"empty view":         {"Nothing in view", "Aim the camera at the subject."},
	"hidden object":      {"In the viewport but not in the render", "Show them in renders, unless that is meant."},
	"holdout":            {"Cut out of the picture", "Let them show in the render, unless that is meant."},
	"world volume":       {"The world's volume swallows sun and sky", "Unlink Volume from the world's output."},
	"exposure":           {"Extreme colour settings", "Reset the exposure and the gamma."},
	"false colour":       {"False Color is on", "Choose another view transform."},
	"override":           {"One material replaces all others", "Clear the view layer's Material Override."},

	"missing":        {"Missing files", "Find the files and correct their paths."},
	"missing data":   {"No longer in their library", "Link them again under their new names."},
	"same materials": {"Identical materials", "Merge them."},
	"same meshes":    {"Identical meshes", "Let their objects share one mesh."},
	"empty":          {"Unused empties", "Delete them."},
	"default name":   {"Default names", "Name them for what they are."},

	"floor":      {"Through the floor", "Raise their keys there, or flatten handles that overshoot."},
	"through":    {"Passing through each other", "Change the path or the timing, unless that is meant."},
	"leaves":     {"Leaving the camera's view", "Widen or aim the camera, unless that is meant."},
	"never seen": {"Never in the camera's view", "Aim the camera at them, unless that is meant."},
	"cut":        {"Partly out of the camera's view", "Move the camera back or shorten its lens."},

	"unbound":      {"Bound to no armature", "Bind them to their armature."},
	"unweighted":   {"Vertices that no bone moves", "Give them the weights of their neighbours."},
	"tearing":      {"Seams that tear", "Give the vertices on both sides the same weights."},
	"stray":        {"Vertices that follow a distant bone", "Give them the weights of their neighbours."},
	"bone outside": {"Bones outside the mesh", "Move them inside, and weight the mesh again."},

	"open":         {"Not watertight", "Fill the holes, or give a sheet some thickness."},
	"branching":    {"Edges of three or more faces", "Delete the inner faces, or remesh."},
	"intersecting": {"Self-intersections", "Unite the overlapping parts, or remesh."},
	"thin":         {"Walls under 0.8 mm", "Thicken them, or scale the object up."},
	"shells":       {"Separate shells", "Unite them, unless they are meant to be apart."},
	"overhang":     {"Overhangs past 45 degrees", "Turn the object, or print with supports."},
	"size":         {"Over 300 mm or under 2 mm", "Scale them, or set the scene's units to millimetres."},
}

// fixScripts hold the remedies that take no judgement. NAMES stands for the list of the findings' subjects.
var fixScripts = map[string]string{
	"flipped":        `kit.clean("normals")`,
	"floor down":     "for mesh in {D.objects[name].data for name in NAMES}:\n    mesh.flip_normals()",
	"scaled":         "for name in NAMES:\n    kit.apply(name, \"scale\")",
	"same materials": `kit.clean("materials")`,
	"same meshes":    `kit.clean("meshes")`,
	"empty":          `kit.clean("empties")`,
	"sequencer":      "C.scene.render.use_sequencer = False",
	"border":         "C.scene.render.use_border = False",
	"flat curve":     "C.scene.view_settings.use_curve_mapping = False",
}

// review is what describe tells the model, for a person.
func (a area) review(found report) tool.Review {
	review := tool.Review{Area: capitalised(a.name), Score: a.score(found), Checked: a.describeChecks(found)}
	for _, k := range a.kinds {
		var entries, subjects []string
		for _, f := range found.Findings {
			if f.Kind == k.kind {
				entries, subjects = append(entries, f.String()), append(subjects, f.Subjects...)
			}
		}
		if entries == nil {
			continue
		}
		told, isFault := adviceByKind[k.kind]
		if !isFault {
			told.heading = capitalised(k.what)
		}
		review.Findings = append(review.Findings, tool.Finding{
			Heading:  told.heading,
			Subjects: listEntries(entries),
			Serious:  k.cost == serious,
			Advice:   told.remedy,
			Fix:      mechanicalFix(k.kind, subjects),
		})
	}
	return review
}

func mechanicalFix(kind string, subjects []string) *chat.ToolCall {
	if kind == "unlit" || kind == "no light" {
		return &chat.ToolCall{Name: "light_scene", Arguments: `{"style":"studio"}`}
	}
	script, known := fixScripts[kind]
	if !known {
		return nil
	}
	names, _ := json.Marshal(slices.Compact(subjects)) // Python reads a JSON list of strings alike
	purpose := strings.TrimSuffix(adviceByKind[kind].remedy, ".")
	code := "# " + purpose + "\n" + strings.Replace(script, "NAMES", string(names), 1)
	arguments, _ := json.Marshal(object{"code": code})
	return &chat.ToolCall{Name: ExecuteCode, Arguments: string(arguments)}
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
