package session_test

import (
	"regexp"
	"slices"
	"testing"

	"burin/agent"
	"burin/agent/session"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func TestNoCommandAnswersInTheModelsWords(t *testing.T) {
	s := sessionOn(t, Headless(t))
	pattern := `kit\.|[Tt]he user|call again|Inputs:|argument|Receipt:`
	for _, one := range toolset.All(toolset.Setup{}) {
		if one.Name != "render" && one.Name != "revise" { // these are words too
			pattern += "|" + one.Name
		}
	}
	forModel := regexp.MustCompile(pattern)
	for _, c := range []struct {
		shortcut session.Shortcut
		want     string
	}{
		{session.Material("worn oak @Cube"), "Made Worn oak."},
		{session.Material(""), "/material weathered oak"},
		{session.Material("blorp @Cube"), "/material alone lists"},
		{session.Light("foo"), `the style cannot be "foo": use one of studio, outdoor`},
		{session.Light("soft @Nope"), "@ completes names"},
		{session.Deliver(""), "no file was given"},
		{session.Rig("chain @Cube"), "Cube Rig moves Cube with"},
		{session.Rig("@Cube"), "say what to correct"},
		{session.Python("x = 1"), "Nothing changed."},
		{session.Python("input()"), "nobody can answer"},
		{session.Python("kit.add('cube', 'Up', at=(9, 9, 9))"), "floating"},
	} {
		shown := resultOf(t, s, c.shortcut).ForPerson().String()
		Contains(t, shown, c.want)
		if word := forModel.FindString(shown); word != "" {
			t.Errorf("a person reads %q in %q", word, shown)
		}
	}
	s.SetPolicy(tool.ReadOnly)
	Equal(t, resultOf(t, s, session.Light("")).Problem(),
		"not run: it would work on the scene, and Burin is in read-only mode; /approval changes that")
}

func TestEveryMechanicalFixRemovesItsFinding(t *testing.T) {
	s := sessionOn(t, Headless(t))
	for _, c := range []struct{ focus, heading, fault string }{
		{"geometry", "Flipped normals", "D.meshes['Cube'].flip_normals()"},
		{"geometry", "Unapplied scale", "o = kit.add('cube', 'Top', at=(0, 0, 1.5)); o.parent = D.objects['Cube']\n" +
			"o.scale.x = 2; o.parent.scale.y = -3"},
		{"cleanup", "Identical materials", "D.objects['Top'].data.materials.append(D.materials['Material'].copy())"},
		{"cleanup", "Identical meshes", "o = D.objects['Cube'].copy(); o.data = o.data.copy(); C.collection.objects.link(o)"},
		{"cleanup", "Unused empties", "C.collection.objects.link(D.objects.new('Empty', None))"},
		{"render", "The sequencer replaces the render", "e = C.scene.sequence_editor_create()\n" +
			"new = (e.strips if hasattr(e, 'strips') else e.sequences).new_effect\n" +
			"new('Black', 'COLOR', 1, 1, **{'length' if bpy.app.version >= (5, 0) else 'frame_end': 9})"},
		{"render", "Only a region is rendered", "C.scene.render.use_border = True; C.scene.render.border_max_x = 0.1"},
		{"render", "A flat curve removes all contrast", "v = C.scene.view_settings; v.use_curve_mapping = True\n" +
			"v.curve_mapping.curves[3].points[1].location.y = 0; v.curve_mapping.update()"},
		{"render", "No light, and a black world", "D.batch_remove([o for o in D.objects if o.type == 'LIGHT']); C.scene.world = None"},
	} {
		find := func() (tool.Finding, bool) {
			faults := resultOf(t, s, session.Analyze(c.focus)).Report.Faults()
			at := slices.IndexFunc(faults, func(f tool.Finding) bool { return f.Heading == c.heading })
			if at < 0 {
				return tool.Finding{}, false
			}
			return faults[at], true
		}
		runPython(t, s, c.fault)
		finding, found := find()
		if !found {
			t.Fatalf("%s: not found", c.heading)
		}
		if err := s.Fix(t.Context(), finding, func(agent.Event) {}); err != nil {
			t.Fatalf("%s: %v", c.heading, err)
		}
		if left, found := find(); found {
			t.Errorf("after its fix, there is still %s", left)
		}
	}
}
