package addon_test

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

const ctrlZ, ctrlShiftZ = "bpy.ops.ed.undo()", "bpy.ops.ed.redo()"

var turnNumber = regexp.MustCompile(`Burin \d+: `)

func steps(t Failer, b *Blender) string {
	t.Helper()
	return turnNumber.ReplaceAllString(b.Eval(t, "steps()"), "")
}

func TestATurnIsOneStep(t *testing.T) {
	EachAndOfficial(t, func(t *testing.T, b *Blender) {
		before := b.Scene(t)
		u := begin(t, b.Link, "build a\n"+strings.Repeat("椅", 40))
		u.run(moveCube)
		u.run("D.objects['Cube'].modifiers.new('A', 'ARRAY')")
		u.run(addCube)
		receipt := u.end()
		after := b.Scene(t)
		Equal(t, receipt.Steps, 1)
		if len(receipt.Label) > 63 {
			t.Fatalf("the label %q has %d bytes, want at most 63", receipt.Label, len(receipt.Label))
		}
		b.Expect(t, "steps()", "*"+receipt.Label)
		b.Script(t, ctrlZ)
		b.Expect(t, "oracle()", before)
		b.Script(t, ctrlShiftZ)
		b.Expect(t, "oracle()", after)
	})
}

func TestTurnMoveTurnAreThreeSteps(t *testing.T) {
	EachAndOfficial(t, func(t *testing.T, b *Blender) {
		scenes := []string{b.Scene(t)}
		play(t, b, moveCube)
		scenes = append(scenes, b.Scene(t))
		b.User(t, "Move", "D.objects['Light'].location.z = 9")
		scenes = append(scenes, b.Scene(t))
		play(t, b, moveCube)
		Equal(t, steps(t, b), "test | Move | *test")
		for i := 2; i >= 0; i-- {
			b.Script(t, ctrlZ)
			b.Expect(t, "oracle()", scenes[i])
		}
	})
}

func TestAFailedCallLeavesNothingToRedo(t *testing.T) {
	EachAndOfficial(t, func(t *testing.T, b *Blender) {
		u := begin(t, b.Link, "test")
		before := b.Scene(t)
		u.expect(addCube+"\n1/0", blenderlink.Failed)
		b.Expect(t, "oracle()", before)
		Equal(t, steps(t, b), "")

		u.run(moveCube)
		before = b.Scene(t)
		Equal(t, brief(u.expect(addCube+"\n"+moveCube+"\n1/0", blenderlink.Failed).Receipt), "")
		b.Expect(t, "oracle()", before)
		Equal(t, steps(t, b), "*test")
		Equal(t, brief(u.end()), "~Object Cube: location")
	})
}

func TestUnpushedWorkOfOtherScriptsSurvives(t *testing.T) {
	for name, work := range map[string]string{
		"a move": "D.objects['Light'].location.z = 7", "a custom property": "D.objects['Cube']['x_note'] = 5",
	} {
		t.Run(name, func(t *testing.T) {
			EachAndOfficial(t, func(t *testing.T, b *Blender) {
				for _, earlier := range []func(){func() {}, func() { play(t, b, moveCube) }, func() { b.User(t, "Move", moveCube) }} {
					earlier()
					b.Script(t, work+" + D.objects['Cube'].location.x")
					theirs := b.Scene(t)
					u := begin(t, b.Link, "test")
					u.expect(addCube+"\n1/0", blenderlink.Failed)
					b.Expect(t, "oracle()", theirs)
					u.run(addCube)
					Equal(t, len(u.end().Changed), 0)
					b.Script(t, ctrlZ)
					b.Expect(t, "oracle()", theirs)
				}
			})
		})
	}
}

func TestEditsAreRefusedWithoutUndo(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		for _, setting := range []string{"undo_steps = 2", "undo_steps = 32; e.use_global_undo = False"} {
			b.Script(t, "e = C.preferences.edit; e."+setting)
			u := begin(t, b.Link, "test")
			_, err := u.Send(blenderlink.Call{Code: addCube})[0].Wait()
			if _, ok := blenderlink.Refused(err, blenderlink.UndoIsOff); !ok {
				t.Fatalf("got %v", err)
			}
			Equal(t, u.run("print(len(D.objects))").Output, "3\n")
		}
	})
}

func TestCodeThatChangesNothingKeepsTheRedoHistory(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		play(t, b, moveCube)
		b.Script(t, ctrlZ)
		u := begin(t, b.Link, "look")
		u.run("print([o.name for o in D.objects])")
		u.run("def names(): return sorted(D.objects.keys())\nnames()")
		u.run("D.objects['Cube'].location.x = 0")
		u.expect("D.objects['Missing'].location.x = 1", blenderlink.Failed)
		Equal(t, strings.Join(u.run("bpy.ops.object.join()").Cancelled, ""), "object.join")
		receipt := u.end()
		if !receipt.Empty() || receipt.Steps != 0 {
			t.Fatalf("got %+v, want an empty receipt with no step", receipt)
		}
		Equal(t, steps(t, b), "test")
	})
}

const unkeyedPose = animated + "\nC.view_layer.update(); cube.location.x = 3"

func TestAPoseWithoutAKeySurvivesRollbackAndUndo(t *testing.T) {
	EachAndOfficial(t, func(t *testing.T, b *Blender) {
		b.User(t, "Pose", unkeyedPose)
		posed := b.Scene(t)
		u := begin(t, b.Link, "test")
		u.expect(cube+"D.objects.remove(cube); 1/0", blenderlink.Failed)
		b.Expect(t, "oracle()", posed)
		u.run(cube + "cube.keyframe_insert('scale', frame=9); C.scene.frame_set(9)")
		u.end()
		b.Script(t, ctrlZ)
		b.Expect(t, "oracle()", posed)
	})
}

func TestTheUserMayWorkDuringATurn(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		before := b.Scene(t)
		u := begin(t, b.Link, "test")
		u.run(moveCube)
		b.User(t, "Resize", "D.objects['Cube'].scale.z = 3")
		second := u.run(moveCube)
		Equal(t, brief(second.ByOthers), "~Object Cube: scale")
		receipt := u.end()
		after := b.Scene(t)
		Equal(t, brief(receipt), "~Object Cube: location")
		Equal(t, receipt.Steps, 2)
		Equal(t, steps(t, b), "test | Resize | *test")

		_, err := b.Link.Undo(t.Context(), 1, false)
		refusal, ok := blenderlink.Refused(err, blenderlink.OthersEdits)
		if !ok {
			t.Fatalf("got %v, want a refusal because of the user's edits", err)
		}
		Equal(t, strings.Join(refusal.Others, ""), "Resize")
		b.Expect(t, "oracle()", after)
		_, err = b.Link.Undo(t.Context(), 1, true)
		Must(t, err)
		b.Expect(t, "oracle()", before)
		_, err = b.Link.Redo(t.Context(), false)
		Must(t, err)
		b.Expect(t, "oracle()", after)
	})
}

func TestAForcedUndoKeepsUnpushedWorkForRedo(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		before := b.Scene(t)
		play(t, b, addCube)
		b.Script(t, moveCube)
		after := b.Scene(t)
		_, err := b.Link.Undo(t.Context(), 1, false)
		Contains(t, err.Error(), "Cube changed by a script", "--force")
		_, err = b.Link.Undo(t.Context(), 1, true)
		Must(t, err)
		b.Expect(t, "oracle()", before)
		_, err = b.Link.Redo(t.Context(), false)
		Must(t, err)
		b.Expect(t, "oracle()", after)
	})
}

func TestUndoSaysWhenATurnIsOutOfReach(t *testing.T) {
	b := Headless(t)
	_, err := b.Link.Undo(t.Context(), 1, false)
	Contains(t, err.Error(), "no turn to undo")
	play(t, b, addCube)
	b.Script(t, "for i in range(40):\n  "+moveCube+"\n  bpy.ops.ed.undo_push(message='Move')")
	_, err = b.Link.Undo(t.Context(), 1, true)
	Contains(t, err.Error(), "left Blender's undo history", "/restore")
}

func TestAnUndoInBlenderStopsTheTurn(t *testing.T) {
	b := Headless(t)
	u := begin(t, b.Link, "test")
	u.run(addCube)
	b.Script(t, ctrlZ)
	<-u.Context().Done()
	Equal(t, context.Cause(u.Context()), error(blenderlink.EndedByUndo))
	Eventually(t, "the turn shows as undone", func() bool { return b.Link.Status().Undone[u.ID] == "undone" })
}

func TestScriptsCannotDisturbTheStack(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		before := b.Scene(t)
		u := begin(t, b.Link, "test")
		u.run("bpy.ops.mesh.primitive_cube_add('EXEC_DEFAULT', True)\nbpy.ops.ed.undo_push(message='mine')")
		Contains(t, u.expect(moveCube+"\n"+ctrlZ, blenderlink.Failed).Error.Message, "one undo step")
		u.run("bpy.ops.object.mode_set(mode='EDIT')\nbpy.ops.mesh.subdivide()")
		u.run("bpy.ops.object.mode_set(mode='SCULPT')")
		u.run("bpy.ops.object.mode_set(mode='EDIT')\nC.view_layer.objects.active = D.objects['Light']")
		u.end()
		b.Expect(t, "{o.mode for o in D.objects}", "{'OBJECT'}")
		Equal(t, steps(t, b), "*test")
		b.Script(t, ctrlZ)
		b.Expect(t, "oracle()", before)
	})
}

func TestTwoClientsNeverShareAStep(t *testing.T) {
	b := Headless(t)
	first, second := begin(t, b.Link, "first"), begin(t, b.NewLink(t), "second")
	first.run(moveCube)
	Equal(t, brief(second.run("D.objects['Light'].scale.x = 2").Receipt), "~Object Light: scale")
	first.run(moveCube)
	Equal(t, brief(first.end()), "~Object Cube: location")
	Equal(t, brief(second.end()), "~Object Light: scale")
	Equal(t, steps(t, b), "first | second | *first")
}

func TestLoadingAFileEndsTheTurnButNotTheLink(t *testing.T) {
	EachAndOfficial(t, func(t *testing.T, b *Blender) {
		for _, load := range []string{"read_homefile(use_factory_startup=True)", "read_factory_settings()"} {
			u := begin(t, b.Link, "test")
			u.run(addCube)
			code := map[string]string{"source": "bpy.ops.wm." + load}
			Must(t, b.Link.Query(t.Context(), blenderlink.Call{Function: "user.load", Arguments: code, LoadsFile: true},
				nil))
			if outcome, err := u.Send(blenderlink.Call{Code: addCube})[0].Wait(); err == nil {
				Equal(t, outcome.Status, blenderlink.Skipped)
			}
			Equal(t, context.Cause(u.Context()), error(blenderlink.EndedByFile))
			b.Expect(t, "names()", factory)
		}
		u := begin(t, b.Link, "test")
		outcome := u.try(blenderlink.Call{Code: "bpy.ops.wm.read_homefile(use_empty=True)\n" + addCube, Approved: true})
		Equal(t, brief(outcome.Receipt), "+Object Hull; +Mesh Cube")
		_, err := b.Link.Undo(t.Context(), 1, false)
		Must(t, err)
		b.Expect(t, "names()", "")
	})
}
