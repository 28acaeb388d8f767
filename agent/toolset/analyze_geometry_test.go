package toolset_test

import (
	"strings"
	"testing"
)

// analysisStage leaves the factory's cube standing on z = 0, and defines ways to build and to break things.
const analysisStage = `cube = D.objects['Cube']; cube.location.z = 1
def edit(change, o=cube):
    bm = bmesh.new(); bm.from_mesh(o.data); bm.faces.ensure_lookup_table(); change(bm); bm.to_mesh(o.data); return o
def box(name, size, at):
    o = D.objects.new(name, D.meshes.new(name)); C.scene.collection.objects.link(o); o.location = at
    return edit(lambda bm: bmesh.ops.scale(bm, vec=size, verts=bmesh.ops.create_cube(bm, size=1)['verts']), o)
def split(bm): bmesh.ops.split_edges(bm, edges=bm.edges)
def hole(bm): bm.faces.remove(bm.faces[0])
def invert(bm): bmesh.ops.reverse_faces(bm, faces=bm.faces)
def add_cube(at, size):
    return lambda bm: bmesh.ops.create_cube(bm, size=size, matrix=Matrix.Translation(at))
def terrain(z):
    bpy.ops.mesh.primitive_grid_add(size=20, x_subdivisions=20, y_subdivisions=20, location=(0, 0, z))
    for v in C.object.data.vertices: v.co.z = max(0, v.co.length - 3) * 0.2 * (1 + math.sin(v.co.x))
def pass_through_nodes(o):
    tree = D.node_groups.new('Nodes', 'GeometryNodeTree')
    if hasattr(tree, 'interface'):
        for side in ('INPUT', 'OUTPUT'): tree.interface.new_socket('G', in_out=side, socket_type='NodeSocketGeometry')
    else:
        for side in (tree.inputs, tree.outputs): side.new('NodeSocketGeometry', 'G')
    smooth = tree.nodes.new('GeometryNodeSetShadeSmooth')
    tree.links.new(tree.nodes.new('NodeGroupInput').outputs[0], smooth.inputs[0])
    tree.links.new(smooth.outputs[0], tree.nodes.new('NodeGroupOutput').inputs[0])
    o.modifiers.new('Smooth', 'NODES').node_group = tree
`

// An analysisCase expects its text in the analysis. Without one, it expects a full score.
type analysisCase struct{ script, want string }

func checkAnalysis(t *testing.T, focus, stage string, cases []analysisCase) {
	each(t, func(t *testing.T, b *bench) {
		for _, c := range cases {
			b.Reset(t)
			b.Script(t, "import math\nfrom mathutils import Matrix\n"+analysisStage+stage+c.script)
			want := c.want
			if want == "" {
				want = focus + " 100/100"
			}
			if text := b.call("analyze_scene", args{"focus": focus}).Text; !strings.Contains(text, want) {
				t.Errorf("%s\n%q is missing from:\n%s", c.script, want, text)
			}
		}
	})
}

func TestGeometryAnalysisTellsWhatIsMeantFromWhatIsBroken(t *testing.T) {
	const room = "room = box('Room', (8, 8, 3), (0, 0, 1.5)); "
	checkAnalysis(t, "geometry", "", []analysisCase{
		{"edit(split)", "100/100\nChecked 1 object for contact; 1 welded mesh for holes and normals."},
		{"edit(add_cube((2, 0, 0), 2)); edit(split)", ""},
		{"edit(hole); edit(split)", "Cube (1 hole, at (0, 0, 2))"},
		{"edit(lambda bm: bm.faces[0].normal_flip()); edit(split)", "flipped normals: Cube (along 4 edges"},
		{"edit(hole); cube.modifiers.new('S', 'SOLIDIFY')", ""},
		{"edit(hole); cube.modifiers.new('A', 'ARRAY').relative_offset_displace.x = 2", "non-manifold edges: Cube"},
		{"cube.data.vertices[0].co.x = math.nan", "geometry"},
		{"cube.scale.z = 0", "95/100"},
		{
			"c = D.collections.new('Kit'); c.objects.link(cube); bpy.ops.object.collection_instance_add(collection='Kit', " +
				"location=(5, 0, 1))",
			"float free: Kit",
		},
		{"edit(hole); pass_through_nodes(cube)", "non-manifold edges: Cube"},
		{"edit(hole); bpy.ops.object.mode_set(mode='EDIT')", "non-manifold edges: Cube"},
		{"box('Other', (2, 2, 2), (1, 0, 1)); pass_through_nodes(cube)", "(50%)"},
		{"edit(invert); edit(add_cube((5, 0, 0.5), 3))", "1 shell inside out"},
		{"edit(invert); edit(add_cube((0, 0, 0), 3))", ""},
		{"bpy.ops.mesh.primitive_monkey_add(location=(5, 0, 0.9))", ""},
		{"terrain(0)", ""},
		{"terrain(0)", "1 sheet, which may be open"},
		{"edit(hole); cube.rotation_euler.x = math.pi", "holes in their underside only: Cube"},
		{"terrain(1)", "Cube and Grid (50%)"},
		{"terrain(-0.05)", "float free: Cube"},
		{"terrain(0); edit(lambda bm: bmesh.ops.triangulate(bm, faces=bm.faces), C.object); " +
			"edit(lambda bm: bm.faces.remove(bm.faces[45]), C.object)", "non-manifold edges: Grid (1 hole"},
		{"terrain(0); edit(invert, C.object)", "floors that face down: Grid"},
		{"cube.scale.x = 2; cube.keyframe_insert('scale')", ""},
		{"edit(hole); edit(invert)", "Cube (1 shell inside out)"},
		{"mouth = box('Mouth', (1, 1, 1), (0, 0, 1)); edit(hole, mouth); edit(invert, mouth)", "80/100\n- have holes"},
		{"terrain(-2)", "float free: Cube"},
		{room, ""},
		{room + "edit(invert, room)", ""},
		{room + "edit(hole, room)", ""},
		{room + "edit(invert, room); cube.location.z = 1.5", "float free: Cube"},
		{room + "edit(invert, room); cube.location.z = 0.4", "Cube and Room (30%)"},
		{"box('Lost', (0.5, 0.5, 0.5), (0, 0, 1))", "Lost and Cube (100%)"},
		{"bpy.ops.object.text_add(location=(5, 0, 3)); C.object.data.extrude = 0.1", "float free: Text"},
	})
}

func TestAnyKindOfLightCounts(t *testing.T) {
	const stage = `D.objects.remove(D.objects['Light'])
shader = cube.active_material.node_tree.nodes['Principled BSDF'].inputs
colour = shader.get('Emission Color') or shader['Emission']
`
	checkAnalysis(t, "lighting", stage, []analysisCase{
		{"colour.default_value = (0.5, 0.3, 0.1, 1); shader['Emission Strength'].default_value = 1", ""},
		{"C.scene.world.node_tree.nodes['Background'].inputs[0].default_value = (0.6, 0.6, 0.6, 1)", ""},
		{"cube.active_material.node_tree.nodes.new('ShaderNodeEmission')", "has no light"},
	})
}

func TestSceneryMayRunOutOfTheFrame(t *testing.T) {
	checkAnalysis(t, "composition", "cube.location.z = 0; ", []analysisCase{
		{"terrain(-1)", ""},
		{"box('Room', (30, 30, 10), (0, 0, 4))", ""},
		{"box('Behind', (1, 1, 1), D.objects['Camera'].location * 2)", "outside the camera's frame: Behind"},
	})
}

func TestOnlyFacesNeedMaterials(t *testing.T) {
	checkAnalysis(t, "materials", "", []analysisCase{
		{"cube.data.materials.append(None)", ""},
		{"cube.data.materials.append(None); cube.data.polygons[0].material_index = 1", "empty slot: Cube"},
		{"cube.data.materials.clear(); pass_through_nodes(cube)", "empty slot: Cube"},
		{"bpy.ops.curve.primitive_bezier_curve_add()", ""},
		{"bpy.ops.object.text_add(); C.object.data.materials.append(cube.active_material)", ""},
		{
			"i = D.images.new('i', 1, 1); i.source = 'FILE'; i.filepath = '/gone.png'; t = cube.active_material.node_tree; " +
				"n = t.nodes.new('ShaderNodeTexImage'); n.image = i; " +
				"t.links.new(n.outputs[0], t.nodes['Principled BSDF'].inputs[0])",
			"60/100",
		},
	})
}

func TestPrintAnalysisMeasuresInMillimetres(t *testing.T) {
	checkAnalysis(t, "print", "C.scene.unit_settings.scale_length = 0.01; ", []analysisCase{
		{"edit(split)", "100/100\n- measured: Cube (20 x 20 x 20 mm, 1 shell, thinnest wall 20 mm)"},
		{"cube.scale.x = -2", "100/100\n- measured: Cube (40 x 20 x 20 mm, 1 shell, thinnest wall 20 mm)"},
		{"C.scene.unit_settings.scale_length = 1", "under 2 mm: Cube (2000 x 2000 x 2000 mm)"},
		{"edit(hole)", "not watertight: Cube (4 open edges)"},
		{"edit(invert)", "flipped normals: Cube (1 shell)"},
		{"edit(hole); cube.modifiers.new('S', 'SOLIDIFY').thickness = 0.05", "walls under 0.8 mm: Cube (0."},
		{"edit(invert); edit(add_cube((0, 0, 0), 2.1))", "walls under 0.8 mm: Cube (0.5 mm)"},
		{"edit(add_cube((1, 0.3, 0.2), 1))", "intersect themselves: Cube"},
		{"edit(add_cube((3, 0, 0), 1))", "separate shells: Cube (2)"},
		{"edit(add_cube((3, 0, 0), 1))", "45 degrees: Cube (100 mm2"},
		{"cube.rotation_euler.x = math.pi / 4", ""},
		{"box('Plate', (10, 10, 0.05), (0, 0, 0))", "walls under 0.8 mm: Plate (0.5 mm)"},
		{"bpy.ops.mesh.primitive_plane_add(size=10)", "left out as floors or backdrops: Plane"},
	})
}
