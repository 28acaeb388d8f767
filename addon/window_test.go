package addon_test

import (
	"flag"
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
	Equal(t, brief(outcome.Receipt), "+Object Hull; +Mesh Cube.001")
	u.end()
	Equal(t, steps(t, b), "Move | *test")

	// F9 would undo back to the user's Move, and so drop the turn.
	b.Expect(t, "bpy.ops.screen.redo_last.poll() and len(C.window_manager.operators) > 0", "False")
}

func TestAScriptCannotLeaveAnOperatorWaitingForTheMouse(t *testing.T) {
	b := Window(t)
	u := begin(t, b.Link, "test")
	Equal(t, brief(u.run("bpy.ops.transform.translate('INVOKE_DEFAULT', value=(1, 0, 0))").Receipt),
		"~Object Cube: location")
	b.Expect(t, "len(getattr(C.window, 'modal_operators', ()))", "0")
}

func TestACallWaitsWhileTheUserRenders(t *testing.T) {
	b := Window(t)
	b.Script(t, `C.scene.render.engine, C.preferences.view.render_display_type = 'CYCLES', 'NONE'
C.scene.cycles.samples, C.scene.cycles.use_adaptive_sampling, C.scene.cycles.use_denoising = 1 << 24, False, False
C.scene.render.resolution_percentage, C.scene.render.threads_mode, C.scene.render.threads = 2, 'FIXED', 1`)
	b.Press(t, "F12")
	Eventually(t, "the render runs", func() bool { return b.Eval(t, "bpy.app.is_job_running('RENDER')") == "True" })
	link := b.NewLink(t)
	pending := begin(t, link, "test").Send(blenderlink.Call{Code: addCube})[0]
	Eventually(t, "the call waits", func() bool { return link.Status().Waiting == "rendering" })
	b.Expect(t, "names()", factory)
	b.Press(t, "Escape")
	outcome, err := pending.Wait()
	Must(t, err)
	Contains(t, brief(outcome.Receipt), "+Object Hull")
}

func TestARealCtrlZKeepsPaintStrokes(t *testing.T) {
	for mode, paint := range map[string]string{
		"VERTEX_PAINT": "sum(sum(c.color) for a in D.meshes['Cube'].color_attributes for c in a.data)",
		"WEIGHT_PAINT": "sum(g.weight for v in D.meshes['Cube'].vertices for g in v.groups)",
	} {
		b := Window(t)
		b.User(t, "Prepare", denseCube)
		b.User(t, "Mode", "bpy.ops.object.mode_set(mode='"+mode+"')")
		b.Script(t, "s = C.tool_settings; s.vertex_paint.brush and setattr(s.vertex_paint.brush, 'blend', 'SUB')")
		blank := b.Eval(t, paint)
		stroke(t, b)
		painted := b.Eval(t, paint)
		if painted == blank {
			t.Fatalf("the stroke painted nothing: the image is still %s", blank)
		}
		play(t, b, addCube,
			"m = D.meshes['Cube']; m.vertices[0].co.z = 9; D.objects['Cube'].vertex_groups.clear()\n"+
				"for a in list(m.color_attributes): m.color_attributes.remove(a)")
		b.Press(t, "ctrl+z")
		Eventually(t, "the turn is undone", func() bool {
			return b.Eval(t, "names(), D.objects['Cube'].mode") == "('"+factory+"', '"+mode+"')"
		})
		b.Expect(t, paint, painted)
	}
}

const denseCube = "bpy.ops.object.mode_set(mode='EDIT'); bpy.ops.mesh.subdivide(number_cuts=12); bpy.ops.object.mode_set(mode='OBJECT'); C.object.scale = (4, 4, 4); bpy.ops.object.transform_apply()"

func stroke(t *testing.T, b *Blender) {
	b.Press(t, "shift")
	b.Xdotool(t, "mousedown", "1", "mousemove", "330", "270", "mousemove", "350", "280", "mouseup", "1")
	Eventually(t, "the stroke is a step", func() bool { return b.Eval(t, "'*Mode' in steps()") == "False" })
}

func TestARealCtrlZKeepsSculptStrokes(t *testing.T) {
	b := Window(t)
	b.User(t, "Prepare", denseCube)
	b.User(t, "Mode", "bpy.ops.object.mode_set(mode='SCULPT')")
	stroke(t, b)
	const shape = "sum(v.co.length for v in D.meshes['Cube'].vertices)"
	sculpted := b.Eval(t, shape)
	play(t, b, addCube, "D.meshes['Cube'].vertices[0].co.z = 9")
	b.Expect(t, "C.mode", "SCULPT")
	b.Press(t, "ctrl+z")
	Eventually(t, "the turn is undone", func() bool {
		return b.Eval(t, "names(), C.mode") == "('"+factory+"', 'SCULPT')"
	})
	b.Expect(t, shape, sculpted)
}

func TestARealCtrlZKeepsAPoseWithoutAKey(t *testing.T) {
	OldestAndNewestWindow(t, func(t *testing.T, b *Blender) {
		b.User(t, "Pose", unkeyedPose)
		posed := b.Scene(t)
		play(t, b, cube+"cube.keyframe_insert('scale', frame=9); C.scene.frame_set(9)")
		play(t, b, addCube)
		b.Press(t, "ctrl+z", "ctrl+z")
		awaitScene(t, b, posed)
	})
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

var soakCycles = flag.Int("cycles", 60, "how many turns the soak test plays, undoes and redoes")

func TestSoakInAWindow(t *testing.T) {
	b := Window(t)
	file := filepath.Join(t.TempDir(), "soak.blend")
	b.User(t, "Key", "D.objects['Camera'].keyframe_insert('scale')")
	b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", file))
	for cycle := range *soakCycles {
		switch cycle % 20 {
		case 7:
			b.User(t, "Mode", "bpy.ops.object.mode_set(mode='EDIT')")
		case 19:
			load := map[string]string{
				"source": fmt.Sprintf("bpy.ops.wm.open_mainfile(filepath=%q, load_ui=False)", file),
			}
			Must(t, b.Link.Query(t.Context(), blenderlink.Call{Function: "user.load", Arguments: load, LoadsFile: true},
				nil))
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

func TestTheUserLoadingAFileInAWindowEndsTheTurn(t *testing.T) {
	OldestAndNewestWindow(t, func(t *testing.T, b *Blender) {
		file := filepath.Join(t.TempDir(), "other.blend")
		b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", file))
		for _, load := range []string{"read_homefile(use_factory_startup=True)", fmt.Sprintf("open_mainfile(filepath=%q)", file), "revert_mainfile()"} {
			u := begin(t, b.Link, "test")
			u.run(addCube)
			b.Script(t, "bpy.app.timers.register(lambda: bpy.ops.wm."+load+" and None)") // outside any call
			<-u.Context().Done()
			b.Expect(t, "names()", factory)
		}
	})
}
