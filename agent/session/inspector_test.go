package session_test

import (
	"fmt"
	"strings"
	"testing"

	"burin/agent"
	"burin/agent/history"
	"burin/agent/session"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func sessionOn(t *testing.T, b *Blender) *session.Session {
	runner := &tool.Runner{Link: b.Link, Tools: toolset.All(toolset.Setup{Renders: t.TempDir()})}
	runner.SetPolicy(tool.AskNothing)
	return session.New(&agent.Agent{Runner: runner, Store: history.Store{Root: t.TempDir()}})
}

// resultOf returns the result also of a call that fails.
func resultOf(t *testing.T, s *session.Session, shortcut session.Shortcut) (result *tool.Result) {
	err := s.RunShortcut(t.Context(), shortcut, func(event agent.Event) {
		if update, ok := event.(tool.Update); ok {
			result = update.Result
		}
	})
	if result == nil {
		t.Fatal(err)
	}
	return result
}

func TestTheTreeNestsAndSelectingKeepsRedoAndTheMode(t *testing.T) {
	b := Headless(t)
	s := sessionOn(t, b)
	runPython(t, s, "D.objects['Light'].parent = D.objects['Cube']\n"+
		"far = D.objects.new('Far', None); far.parent = D.objects['Cube']\n"+
		"C.scene.collection.objects.link(far); far.hide_set(True)")
	tree := func(folded ...string) (text string) {
		outline, err := s.Outline(t.Context(), 10, folded)
		Must(t, err)
		for _, row := range outline.Rows {
			text += fmt.Sprintf("%d%s<%s ", row.Depth, row.Name, row.Parent)
		}
		return text
	}
	Equal(t, tree(), "0Collection< 1Camera< 1Cube< 2Light< 0Far<Cube ")
	Equal(t, tree("object:Cube"), "0Collection< 1Camera< 1Cube< 0Far<Cube ")
	choose := func(name string) string {
		remark, err := s.Select(t.Context(), name)
		Must(t, err)
		return remark
	}
	const chosen = "' '.join([C.active_object.name, C.mode, *sorted(o.name for o in C.selected_objects)])"

	runPython(t, s, "D.materials.new('Later')")
	_, err := s.Undo(t.Context(), session.UndoOptions{})
	Must(t, err)
	Equal(t, choose("Camera"), "")
	Contains(t, choose("Far"), "hidden")
	b.Expect(t, chosen, "Camera OBJECT Camera")
	_, err = s.Redo(t.Context(), session.UndoOptions{})
	Must(t, err)
	b.Expect(t, "'Later' in D.materials", "True")

	choose("Light")
	Equal(t, resultOf(t, s, session.Python("D.materials.new('Half'); 1/0")).Status, tool.Failed)
	b.Expect(t, chosen, "Light OBJECT Light")

	choose("Cube")
	b.User(t, "Edit", "bpy.ops.object.mode_set(mode='EDIT')")
	Contains(t, choose("Camera"), "Cube stays active, in Edit Mode")
	b.Expect(t, chosen, "Cube EDIT_MESH Camera Cube")
}

func TestFindingsAndErrorsAreForAPersonAndFixesWork(t *testing.T) {
	s := sessionOn(t, Headless(t))
	runPython(t, s, `cube = D.objects['Cube']; cube.name = 'a "b" \\ 椅'; cube.scale.x = 2
kit.add('cube', 'Turned', at=(9, 0, 6)).data.flip_normals()
D.objects.remove(D.objects['Camera'])`)
	checked := resultOf(t, s, session.Analyze("geometry"))
	Contains(t, checked.Text, "Fix: move them into contact, as with kit.rest")
	Equal(t, len(checked.Report.Faults()), 3)
	for _, fault := range checked.Report.Faults()[1:] {
		Must(t, s.Fix(t.Context(), fault, func(agent.Event) {}))
	}
	left := resultOf(t, s, session.Analyze("geometry")).Report.Faults()
	if len(left) != 1 || left[0].Fix != nil || !strings.HasPrefix(left[0].Prompt(), "Floating: Turned") {
		t.Fatalf("want only the floating cube, got %v", left)
	}

	failed := resultOf(t, s, session.Render(""))
	Contains(t, failed.Text, "light_scene")
	Equal(t, failed.Report.Text, "the scene has no camera: add one, or let /light studio camera do it")
	stored, err := s.StoredEvents()()
	Must(t, err)
	var last *tool.Result
	for _, event := range stored {
		if update, ok := event.(tool.Update); ok {
			last = update.Result
		}
	}
	Equal(t, last.ForPerson().Text, failed.Report.Text)
}
