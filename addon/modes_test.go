package addon_test

import (
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

// Each mode is entered, and then worked in, with the steps that the interface would push.
var modes = []struct{ name, prepare, enter, work string }{
	{"EDIT_MESH", "", "EDIT", "bpy.ops.transform.translate(value=(0, 0, 1))"},
	{"EDIT_CURVE", "bpy.ops.curve.primitive_bezier_curve_add()", "EDIT", "bpy.ops.curve.subdivide()"},
	{"EDIT_ARMATURE", "bpy.ops.object.armature_add()", "EDIT", "C.object.data.edit_bones[0].tail.z = 3"},
	{"POSE", "bpy.ops.object.armature_add()", "POSE", "C.object.pose.bones[0].location.x = 1"},
	{"SCULPT", "", "SCULPT", ""},
	{"PAINT_WEIGHT", "", "WEIGHT_PAINT", ""},
	{"PAINT_VERTEX", "", "VERTEX_PAINT", ""},
	{"PAINT_TEXTURE", "", "TEXTURE_PAINT", ""},
}

// With any animation in the file, the add-on has Blender evaluate from within its undo handler.
const unkeyedLight = "l = D.objects['Light']; l.keyframe_insert('scale'); C.view_layer.update(); l.scale.x = 2\n"

func TestOneUndoFromEveryMode(t *testing.T) {
	for _, mode := range modes {
		t.Run(mode.name, func(t *testing.T) {
			EachAndOfficial(t, func(t *testing.T, b *Blender) {
				b.User(t, "Add", unkeyedLight+mode.prepare)
				b.User(t, "Mode", "bpy.ops.object.mode_set(mode='"+mode.enter+"')")
				if mode.work != "" {
					b.User(t, "Work", mode.work)
				}
				const place = "C.mode, C.object.name"
				before, theirPlace := b.Scene(t), b.Eval(t, place)

				u := begin(t, b.Link, "test")
				u.expect(addCube+"\n1/0", blenderlink.Failed)
				b.Expect(t, "oracle()", before)
				u.run(
					"bpy.ops.mesh.primitive_uv_sphere_add()\nC.object.modifiers.new('A', 'ARRAY')\nbpy.ops.object.modifier_apply(modifier='A')",
				)
				b.Expect(t, place, theirPlace)
				u.run("D.objects['Light'].location.x = 0")
				receipt := u.end()
				Equal(t, brief(receipt), "+Object Sphere; +Mesh Sphere; ~Object Light: location")
				Equal(t, receipt.Steps, 1)
				after := b.Scene(t)

				b.Script(t, ctrlZ)
				Eventually(t, "the mode is back", func() bool { return b.Eval(t, place) == theirPlace })
				b.Expect(t, "oracle()", before)
				_, err := b.Link.Redo(t.Context(), false)
				Must(t, err)
				b.Expect(t, place, theirPlace)
				b.Expect(t, "oracle()", after)
			})
		})
	}
}

func TestEditsInEditModeDuringATurnStayTheUsers(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		b.User(t, "Mode", "bpy.ops.object.mode_set(mode='EDIT')")
		u := begin(t, b.Link, "test")
		u.run(addCube)
		b.User(t, "Subdivide", "bpy.ops.mesh.subdivide()")
		theirs := b.Scene(t)
		Contains(t, brief(u.run("D.objects['Hull'].location.y = 4").ByOthers), "~Mesh Cube: geometry")
		Equal(t, brief(u.end()), "+Object Hull; +Mesh Cube.001")
		b.Script(t, ctrlZ)
		Eventually(t, "the mode is back", func() bool { return b.Eval(t, "C.mode") == "EDIT_MESH" })
		b.Expect(t, "oracle()", theirs)
	})
}
