package addon_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

func awaitScene(t *testing.T, b *Blender, want string) {
	t.Helper()
	Eventually(t, "the scene is as expected", func() bool { return b.Scene(t) == want })
}

func TestACallWaitsWhileTheUserDrags(t *testing.T) {
	b := Window(t)
	b.Press(t, "g")
	if b.AtLeast("4.2") {
		Eventually(t, "the drag has begun", func() bool { return b.Eval(t, "len(C.window.modal_operators)") == "1" })
	}
	for x := 320; b.Eval(t, "D.objects['Cube'].location.length > 0") != "True" || x < 380; x += 10 {
		b.Xdotool(t, "mousemove", fmt.Sprint(320+x%200), "260")
	}
	link := b.NewLink(t)
	u := begin(t, link, "test")
	pending := u.Send(blenderlink.Call{Code: addCube})[0]
	Eventually(t, "the call waits", func() bool { return link.Status().Waiting != "" })
	b.Expect(t, "names()", factory)
	b.Xdotool(t, "key", "Return")
	outcome, err := pending.Wait()
	Must(t, err)
	equal(t, brief(outcome.Receipt), "+Object Hull; +Mesh Cube.001")
	u.end()
	equal(t, steps(t, b), "Move | *test")

	// F9 would undo back to the user's Move, and so drop the turn.
	b.Expect(t, "bpy.ops.screen.redo_last.poll() and len(C.window_manager.operators) > 0", "False")
}

func TestARealCtrlZKeepsSculptStrokes(t *testing.T) {
	b := Window(t)
	b.User(t, "Prepare", "bpy.ops.object.mode_set(mode='EDIT'); bpy.ops.mesh.subdivide(number_cuts=12); bpy.ops.object.mode_set(mode='OBJECT'); C.object.scale = (4, 4, 4); bpy.ops.object.transform_apply()")
	b.User(t, "Mode", "bpy.ops.object.mode_set(mode='SCULPT')")
	b.Press(t, "shift")
	b.Xdotool(t, "mousedown", "1", "mousemove", "330", "270", "mousemove", "350", "280", "mouseup", "1")
	Eventually(t, "the stroke is a step", func() bool { return b.Eval(t, "'*Mode' in steps()") == "False" })
	const shape = "sum(v.co.length for v in D.meshes['Cube'].vertices)"
	sculpted := b.Eval(t, shape)
	play(t, b, addCube, "D.meshes['Cube'].vertices[0].co.z = 9")
	b.Expect(t, "C.mode", "SCULPT")
	b.Press(t, "ctrl+z")
	Eventually(t, "the turn is undone", func() bool { return b.Eval(t, "names(), C.mode") == "('"+factory+"', 'SCULPT')" })
	b.Expect(t, shape, sculpted)
}

func TestThePanelUndoesATurn(t *testing.T) {
	b := Window(t)
	before := b.Scene(t)
	play(t, b, addCube)
	u := begin(t, b.NewLink(t), "running")
	u.run("print(1)")
	b.Script(t, "bpy.ops.burin.stop()")
	<-u.Context().Done()
	b.Script(t, "bpy.ops.burin.undo_turn()")
	awaitScene(t, b, before)
}

func TestSoakInAWindow(t *testing.T) { // T4
	b := Window(t)
	file := filepath.Join(t.TempDir(), "soak.blend")
	b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", file))
	for cycle := range 200 {
		switch cycle % 20 {
		case 7:
			b.User(t, "Mode", "bpy.ops.object.mode_set(mode='EDIT')")
		case 19:
			load := map[string]string{"source": fmt.Sprintf("bpy.ops.wm.open_mainfile(filepath=%q, load_ui=False)", file)}
			Must(t, b.Link.Query(t.Context(), blenderlink.Call{Function: "user.load", Arguments: load, LoadsFile: true}, nil))
		}
		before := b.Scene(t)
		play(t, b, "D.objects['Light'].location.x += 1", addCube)
		after := b.Scene(t)
		_, err := b.Link.Undo(t.Context(), 1, false)
		Must(t, err)
		b.Expect(t, "oracle()", before)
		_, err = b.Link.Redo(t.Context(), false)
		Must(t, err)
		b.Expect(t, "oracle()", after)
	}
}

func TestTheUserLoadingAFileInAWindowEndsTheTurn(t *testing.T) { // C5
	for _, b := range []*Blender{OldestWindow(t), Window(t)} {
		file := filepath.Join(t.TempDir(), "other.blend")
		b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", file))
		for _, load := range []string{"read_homefile(use_factory_startup=True)", fmt.Sprintf("open_mainfile(filepath=%q)", file), "revert_mainfile()"} {
			u := begin(t, b.Link, "test")
			u.run(addCube)
			b.Script(t, "bpy.app.timers.register(lambda: bpy.ops.wm."+load+" and None)") // outside any call
			<-u.Context().Done()
			b.Expect(t, "names()", factory)
		}
	}
}

func TestACheckpointLeavesTheFileAloneAndCanBeRestored(t *testing.T) {
	for _, b := range []*Blender{OldestWindow(t), Window(t)} {
		file := filepath.Join(t.TempDir(), "work.blend")
		b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", file))
		b.Settle(t)
		b.User(t, "Edit", moveCube+"\nbpy.ops.object.mode_set(mode='EDIT'); bpy.ops.mesh.subdivide()")
		var saved bool
		Must(t, b.Link.Query(t.Context(), blenderlink.Call{Function: "checkpoints.take", Arguments: map[string]string{"prompt": "test"}}, &saved))
		b.Settle(t)
		b.Expect(t, "D.is_dirty, D.filepath", "(True, '"+file+"')")
		b.User(t, "Ruin", "bpy.ops.object.mode_set(mode='OBJECT'); D.objects.remove(D.objects['Cube'])")

		var all []struct{ ID string }
		Must(t, b.Link.Query(t.Context(), blenderlink.Call{Function: "checkpoints.saved"}, &all))
		restore := blenderlink.Call{Function: "checkpoints.restore", Arguments: map[string]string{"checkpoint": all[0].ID}, LoadsFile: true}
		Must(t, b.Link.Query(t.Context(), restore, nil))
		b.Settle(t)
		b.Expect(t, "C.scene.objects['Cube'].location.x, len(D.meshes['Cube'].vertices), 'work.restored-' in D.filepath", "(2.0, 26, True)")
	}
}

func TestCheckpointsAreSkippedAndPruned(t *testing.T) {
	b := Headless(t)
	take := func() (saved bool) {
		Must(t, b.Link.Query(t.Context(), blenderlink.Call{Function: "checkpoints.take", Arguments: map[string]string{"prompt": "pruned"}}, &saved))
		return saved
	}
	for range 12 {
		play(t, b, moveCube)
		equal(t, take(), true)
		equal(t, take(), false)
	}
	b.Expect(t, "sum(c['prompt'] == 'pruned' for c in kit.checkpoints.saved())", "10")
}
