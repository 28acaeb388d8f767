package addon_test

import (
	"fmt"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

const liftVertex = "m = bmesh.from_edit_mesh(D.meshes['Cube']); m.verts.ensure_lookup_table(); m.verts[0].co.z += 1"

func editTwice(t *testing.T, b *Blender) {
	b.User(t, "Edit Mode", "bpy.ops.object.mode_set(mode='EDIT')")
	b.User(t, "Lift", liftVertex)
	b.User(t, "Lift again", liftVertex)
}

// tryAfterUndo undoes some steps, tries a script, and expects those steps to come back.
func tryAfterUndo(t *testing.T, b *Blender, undos int) {
	t.Helper()
	const state = "oracle(), steps(), C.mode"
	latest := b.Eval(t, state)
	b.Script(t, fmt.Sprintf("for _ in range(%d): bpy.ops.ed.undo()", undos))
	undone := b.Eval(t, state)

	u := begin(t, b.Link, "try")
	call := blenderlink.Revision{Name: "Tried", Code: addCube + "\nD.meshes['Cube'].vertices[1].co.x = 4"}.Call()
	call.Trial = &blenderlink.Look{Function: "user.evaluate", Arguments: map[string]string{"source": "len(D.objects)"}}
	outcome, err := u.Send(call)[0].Wait()
	Must(t, err)
	var objects string
	Must(t, outcome.Decode(&objects))
	Equal(t, objects, "4")
	u.end()

	b.Expect(t, state, undone)
	b.Script(t, fmt.Sprintf("for _ in range(%d): bpy.ops.ed.redo()", undos))
	b.Expect(t, state, latest)
}

func TestATrialKeepsTheStepsOfOtherModesToRedo(t *testing.T) {
	const lastKind = "runtime('undo.steps').Steps.read().top.kind"
	Each(t, func(t *testing.T, b *Blender) {
		play(t, b, moveCube)
		editTwice(t, b)
		tryAfterUndo(t, b, 1)
		tryAfterUndo(t, b, 3)

		b.User(t, "Object Mode", "bpy.ops.object.mode_set(mode='OBJECT')")
		b.User(t, "Sculpt Mode", "bpy.ops.object.mode_set(mode='SCULPT')")
		b.Script(t, "bpy.ops.sculpt.symmetrize('EXEC_DEFAULT', True)")
		b.Expect(t, lastKind, "Sculpt")
		tryAfterUndo(t, b, 2)
		tryAfterUndo(t, b, 1)

		b.User(t, "Object Mode", "bpy.ops.object.mode_set(mode='OBJECT')")
		b.User(t, "New image", "D.images.new('Skin', 4, 4).use_fake_user = True")
		b.Script(t, "with C.temp_override(edit_image=D.images['Skin']):\n"+
			"    bpy.ops.image.invert('EXEC_DEFAULT', True, invert_r=True)")
		b.Expect(t, lastKind, "Image")
		tryAfterUndo(t, b, 1)
		b.Expect(t, "D.images['Skin'].pixels[0]", "1.0")
	})
}

func TestAReadInEditModeLeavesItsEditsToUndo(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		play(t, b, moveCube)
		editTwice(t, b)
		play(t, b, "print(len(D.meshes['Cube'].vertices))")
		b.Script(t, "for _ in range(3): bpy.ops.ed.undo()")
		b.Expect(t, "C.mode, D.meshes['Cube'].vertices[0].co.z", "('OBJECT', 1.0)")
	})
}
