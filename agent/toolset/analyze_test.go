package toolset_test

import (
	"strings"
	"testing"
)

func TestEachFindingHasACauseAndACure(t *testing.T) {
	const (
		sound = `cube = D.objects['Cube']; cube.location.z = 1
def copy(*at):
    o = cube.copy(); o.name = 'Part'; o.data = cube.data.copy(); o.location = at; C.scene.collection.objects.link(o); return o
def edit(change):
    bm = bmesh.new(); bm.from_mesh(cube.data); change(bm); bm.to_mesh(cube.data)
bpy.ops.mesh.primitive_plane_add(size=30); C.object.data.materials.append(cube.active_material)
`
		dark = "D.objects.remove(D.objects['Light']); C.scene.world = None"
	)
	each(t, func(t *testing.T, b *bench) {
		b.Script(
			t,
			sound+"copy(0.2, 0, 3).rotation_euler.z = 0.5; D.objects['Camera'].location *= 1.8; D.objects['Camera'].location.z += 1.5",
		)
		b.leavesNoTrace(func() {
			if text := b.call("analyze_scene", nil).Text; strings.Count(text, "100/100") != 5 {
				t.Fatalf("a sound scene has findings:\n%s", text)
			}
		})
		for _, c := range [][3]string{
			{"geometry", "copy(0, 0, 3.1)", "80/100\n- float free: Part (lowest z 2.1)"},
			{"geometry", "bpy.ops.mesh.primitive_uv_sphere_add(location=(1.8, 1.8, 2.8))", "float free: Sphere"},
			{"geometry", "copy(0.5, 0, 1)", "(75%)"},
			{"geometry", "cube.location.z = 0", "Cube and Plane (50%)"},
			{"geometry", "edit(lambda bm: bm.faces.remove(list(bm.faces)[0]))", "non-manifold edges: Cube (1 hole"},
			{"geometry", "edit(lambda bm: list(bm.faces)[0].normal_flip())", "flipped normals: Cube"},
			{"geometry", "edit(lambda bm: bmesh.ops.reverse_faces(bm, faces=bm.faces))", "flipped normals: Cube"},
			{"geometry", "cube.scale.x = 2", "95/100\n- have unapplied scale: Cube"},
			{"lighting", dark, "40/100\n- has no light: Scene. Fix: light_scene\n- black in a test render: 100%"},
			{"lighting", "D.lights[0].energy = 1e7", "burnt out"},
			{"composition", "D.objects.remove(D.objects['Camera'])", "has no camera"},
			{"composition", "C.scene.camera = cube", "has no camera"},
			{"lighting", "D.objects.remove(D.objects['Camera']); " + dark, "black in a test render: 100% of the surfaces"},
			{"composition", "copy(20, -20, 1)", "outside the camera's frame: Part"},
			{"composition", "cube.scale.z = 4", "cut by the frame: Cube"},
			{"composition", "cube.scale *= 0.1", "fill little of the frame: Cube"},
			{"materials", "cube.data.materials.clear()", "no material, or an empty slot: Cube"},
			{"materials", "i = D.images.new('i', 1, 1); i.source = 'FILE'; i.filepath = '/gone.png'; kit.node(cube.active_material, 'ShaderNodeTexImage', image=i)", "(/gone.png)"},
			{"performance", "cube.modifiers.new('A', 'ARRAY').count = 42000", "heavy: Cube (252000 faces)"},
		} {
			b.Reset(t)
			b.Script(t, sound+c[1])
			if text := b.call("analyze_scene", args{"focus": c[0]}).Text; !strings.Contains(text, c[2]) {
				t.Errorf("%s\n%q is missing from:\n%s", c[1], c[2], text)
			}
		}
	})
}
