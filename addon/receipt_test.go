package addon_test

import (
	"fmt"
	"testing"

	. "burin/blenderlink/blendertest"
)

const (
	cube       = "cube = D.objects['Cube']\n"
	excluded   = "c = D.collections.new('Off'); C.scene.collection.children.link(c); c.objects.link(D.objects.new('Away', None)); C.view_layer.layer_collection.children['Off'].exclude = True"
	animated   = cube + "cube.keyframe_insert('location', frame=1); cube.location.x = 5; cube.keyframe_insert('location', frame=20); C.scene.frame_set(1)"
	crowd      = "\nfor i in range(1510): C.scene.collection.objects.link(D.objects.new(f'E{i}', D.meshes.new(f'E{i}')))"
	principled = "D.materials['Material'].node_tree.nodes['Principled BSDF']"
)

var receiptCases = []struct{ prepare, code, want string }{
	{"", "cube.rotation_euler.z = 1; cube.scale.x = 2", "~Object Cube: rotation, scale"},
	{"", "cube.name = 'Box'", "~Object Box: name"},
	{"", "cube['x_mass'] = 3", "~Object Cube: custom properties"},
	{
		"",
		"D.objects.remove(cube); C.scene.collection.objects.link(D.objects.new('Cube', None))",
		"+Object Cube; -Object Cube",
	},
	{"", "D.objects['Light'].parent = cube", "~Object Light: parent"},
	{"", "cube.hide_set(True)", "~Object Cube: visibility"},
	{"", "cube.lock_location[0] = True; cube.use_fake_user = True", "~Object Cube: use_fake_user, lock_location"},
	{"", "cube.modifiers.new('Bevel', 'BEVEL')", "~Object Cube: modifiers"},
	{cube + "cube.modifiers.new('Bevel', 'BEVEL')", "cube.modifiers[0].width = 0.3", "~Object Cube: modifiers"},
	{"", "cube.data.vertices[0].co.z = 4", "~Mesh Cube: geometry"},
	{"", "for m in D.meshes:\n  if m.vertices: m.vertices.foreach_set('co', [0.5] * 24)", "~Mesh Cube: geometry"},
	{"", "for p in cube.data.polygons: p.use_smooth = True", "~Mesh Cube: shading"},
	{"", "cube.data.uv_layers[0].data[0].uv = (0.9, 0.9)", "~Mesh Cube: attributes"},
	{cube + "cube.vertex_groups.new()", "cube.vertex_groups[0].add([0], 1, 'REPLACE')", "~Mesh Cube: weights"},
	{"", principled + ".inputs['Roughness'].default_value = 0.1", "~Material Material: nodes"},
	{"", "D.materials['Material'].node_tree.links.clear()", "~Material Material: nodes"},
	{
		"",
		"cube.data.materials[0] = D.materials.new('Gold')",
		"+Material Gold; ~Object Cube: materials; ~Mesh Cube: materials",
	},
	{"D.materials.new('Unused')", "D.materials[-1].roughness = 0.9", "~Material Unused: roughness"},
	{"D.texts.new('Notes')", "D.texts[0].write('hello')", "~Text Notes: text"},
	{excluded, "for o in D.collections[-1].objects: o.empty_display_size = 4", "~Object Away: empty_display_size"},
	{excluded, "[o.scale.negate() for o in D.objects if o.name[:2] == 'Aw']", "~Object Away: scale"},
	{
		"",
		"c = D.collections.new('Props'); C.scene.collection.children.link(c); c.objects.link(cube)",
		"+Collection Props; ~Object Cube: collections",
	},
	{"", "cube.keyframe_insert('location')", "+Action CubeAction; ~Object Cube: animation, keyframes"},
	{"", "kit.keys(cube, 'location', {1: (0, 0, 0)})", "+Action CubeAction; ~Object Cube: animation, keyframes"},
	{animated, "cube.keyframe_insert('scale')", "~Object Cube: keyframes; ~Action CubeAction: keyframes"},
	{animated, "C.scene.frame_set(10)", "~Scene Scene: frames"},
	{"", "C.scene.world.node_tree.nodes['Background'].inputs[1].default_value = 3", "~World World: nodes"},
	{"", "C.scene.render.resolution_x = 640", "~Scene Scene: render settings"},
	{"", "C.scene.cycles.samples = 7", "~Scene Scene: render settings"},
	{"", "D.lights[0].energy = 5", "~Light Light: energy"},
	{"bpy.ops.object.armature_add()", "C.object.pose.bones[0].location.x = 1", "~Object Armature: pose"},
	{
		"bpy.ops.curve.primitive_bezier_curve_add(); C.object.data.name = 'B'",
		"C.object.data.splines[0].bezier_points[0].co.z = 1",
		"~Curve B: geometry",
	},
	{"", "cube.location.x = 0; cube.data.update(); cube.update_tag(); C.scene.cycles.samples", ""},
	{"", "bpy.ops.object.mode_set(mode='EDIT'); bpy.ops.object.mode_set(mode='OBJECT')", ""},
}

// A small file is reread whole; a large one takes the depsgraph's word and the scans.
func TestReceiptsNameWhatChanged(t *testing.T) {
	for size, filler := range map[string]string{"small": "", "large": crowd} {
		t.Run(size, func(t *testing.T) {
			Each(t, func(t *testing.T, b *Blender) {
				b.User(t, "Fill", filler)

				for _, c := range receiptCases {
					b.User(t, "Prepare", c.prepare)
					receipt := play(t, b, cube+c.code)
					if got := brief(receipt); got != c.want {
						t.Errorf("%s\n got: %s\nwant: %s\n%+v", c.code, got, c.want, receipt.Changed)
					}
					b.Script(t, "while '*Fill' not in steps() and bpy.ops.ed.undo.poll(): bpy.ops.ed.undo()")
				}
			})
		})
	}
}

func TestABulkChangeIsFoundAmongOverReportedObjects(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		b.User(t, "Fill", crowd)
		Equal(t, brief(play(t, b, "kit.add('cube', 'New')")), "+Object New; +Mesh New")
		Equal(t, len(play(t, b, "for o in D.objects[10:20]: o.color = (1, 0, 0, 1)\nkit.add('cube')").Changed), 10)
	})
}

func TestAnEditAndItsUndoLeaveOtherMeshesAlone(t *testing.T) {
	b := Headless(t)
	b.User(t, "Fill",
		"bpy.ops.mesh.primitive_grid_add(x_subdivisions=200, y_subdivisions=200); "+
			"C.object.data.materials.append(D.materials['Material'])")
	play(t, b, moveCube)
	b.Script(t, `reshaped = bpy.app.driver_namespace['reshaped'] = set()
bpy.app.handlers.depsgraph_update_post.append(lambda _, d: reshaped.update(u.id.name for u in d.updates if u.is_updated_geometry))`)
	play(t, b, "kit.add('cube', 'New'); D.materials['Material'].roughness = 0.2")
	_, err := b.Link.Undo(t.Context(), 1, false)
	Must(t, err)
	b.Expect(t, "'Grid' in bpy.app.driver_namespace['reshaped'], 'New' in bpy.app.driver_namespace['reshaped']",
		"(False, True)")
}

func TestWritesThatBlenderDoesNotReportAreFoundInALargeFile(t *testing.T) {
	const label = "for m in D.materials:\n    if m.name != 'Dots Stroke': m.node_tree.nodes.new('ShaderNodeValue')"
	Each(t, func(t *testing.T, b *Blender) {
		b.User(t, "Fill", crowd+"\nfor o in D.objects[3:6]: kit.material('oak', o, name=o.name)")
		for code, want := range map[string]int{"for o in D.objects[10:20]: o.use_fake_user = True": 10, label: 4} {
			Equal(t, len(play(t, b, "def work():\n  "+code+"\nwork()").Changed), want)
		}
		b.User(t, "Move node", "C.object.active_material.node_tree.nodes[0].location.x += 50")
		Equal(t, brief(play(t, b, "C.object.active_material.node_tree; D.lights[0].energy = 1")),
			"~Light Light: energy")
	})
}

func TestReceiptsGiveValuesAndBounds(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		u := begin(t, b.Link, "test")
		dome := u.run(`bpy.ops.mesh.primitive_uv_sphere_add(location=(0, 0, 0.15), rotation=(0, 0, math.radians(45)))
bm = bmesh.new(); bm.from_mesh(C.object.data)
bmesh.ops.delete(bm, geom=[v for v in bm.verts if v.co.z < -1e-4])
bm.to_mesh(C.object.data)`)
		Equal(t, fmt.Sprint(dome.Receipt.Added[0].Bounds), "[[-1 -1 0.15] [1 1 1.15]]")
		u.run(moveCube)
		u.run(moveCube + "\nD.objects['Light'].location.x += 1\nD.objects['Cube'].data.clear_geometry()")
		u.run(
			"D.objects['Light'].location.x -= 1\nD.objects.remove(D.objects['Sphere']); D.meshes.remove(D.meshes['Sphere'])",
		)
		receipt := u.end()
		Equal(t, len(receipt.Added)+len(receipt.Removed), 0)
		Equal(t, len(receipt.Changed), 2)
		Equal(t, fmt.Sprint(receipt.Changed[0].Details), "[{location location [0 0 0] [4 0 0]}]")
		Equal(t, fmt.Sprint(receipt.Changed[1].Details[0]),
			"{geometry geometry map[faces:6 vertices:8] map[faces:0 vertices:0]}")
	})
}
