package addon_test

import (
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

const pressTab = `bpy.ops.object.editmode_toggle()
bpy.ops.ed.undo_push(message=bpy.ops.object.editmode_toggle.get_rna_type().name)`

func TestUndoAsksAboutAChangeOfModeOnlyIfItHoldsAnEdit(t *testing.T) {
	const newMesh = "bpy.ops.mesh.primitive_uv_sphere_add()"
	const subdivide = "bpy.ops.mesh.subdivide(); bpy.ops.ed.undo_push(message='Subdivide')"
	Each(t, func(t *testing.T, b *Blender) {
		for _, c := range []struct {
			name, turn    string
			before, after []string
			asks          bool
		}{
			{"leaving Edit Mode", moveCube, []string{pressTab}, []string{pressTab}, false},
			{"a look at a new mesh", newMesh, nil, []string{pressTab, pressTab}, false},
			{"an edit inside", moveCube, nil, []string{pressTab, subdivide, pressTab}, true},
			{"a script's edit", moveCube, nil, []string{"D.objects['Light'].location.z = 7", pressTab, pressTab}, true},
		} {
			b.Reset(t)
			b.User(t, "Select", "pass") // a headless Blender has no undo stack until its first push
			for _, code := range c.before {
				b.Script(t, code)
			}
			play(t, b, c.turn)
			for _, code := range c.after {
				b.Script(t, code)
			}
			_, err := b.Link.Undo(t.Context(), 1, false)
			if _, asks := blenderlink.Refused(err, blenderlink.OthersEdits); asks != c.asks || (!asks && err != nil) {
				t.Fatalf("after %s, with the steps %s, undo gave %#v", c.name, steps(t, b), err)
			}
			if !c.asks {
				b.Expect(t, "names(), D.objects['Cube'].location.length", "('Camera Cube Light', 0.0)")
			}
		}
	})
}

func TestANewStepEndsTheOfferToRedo(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		for _, edit := range []func(){func() { play(t, b, addCube) }, func() { b.User(t, "Move", moveCube) }} {
			play(t, b, moveCube)
			_, err := b.Link.Undo(t.Context(), 1, false)
			Must(t, err)
			Eventually(t, "the turn can be redone", func() bool { return len(b.Link.Status().Redoable) == 1 })
			edit()
			Eventually(t, "nothing can be redone", func() bool { return len(b.Link.Status().Redoable) == 0 })
		}
	})
}
