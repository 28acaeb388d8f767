package blendertest

import "fmt"

// Scene is Python that fills the factory scene.
type Scene struct{ Name, Code string }

// Scenes are the sizes that benchmarks cover.
var Scenes = []Scene{
	{"factory", ""},
	{"1000-objects", Crowd(1000)},
	{"10000-objects", Crowd(10000)},
	{
		"million-vertices",
		"bpy.ops.mesh.primitive_grid_add(x_subdivisions=1000, y_subdivisions=1000, location=(0, 0, -1))",
	},
}

// Crowd adds this many cubes that stand side by side, each with a mesh of its own.
func Crowd(objects int) string {
	return fmt.Sprintf(`
for i in range(%d):
    o = D.objects.new(f'Tree.{i:05}', D.meshes['Cube'].copy()); o.location = (i %% 100 * 2 + 2, i // 100 * 2, 0)
    C.scene.collection.objects.link(o)`, objects)
}

// ProductionScenes are heavy in the ways that real projects are. Each leaves the factory's cube as it is.
var ProductionScenes = []Scene{
	{"long-action", `
rig = D.objects.new('Rig', None); C.scene.collection.objects.link(rig)
for i in range(650):
    rig[f'p{i}'] = 0.0; rig.keyframe_insert(f'["p{i}"]', frame=1)
keys = [float(n) for frame in range(2000) for n in (frame, frame % 7)]
for curve in kit.fcurves(rig):
    curve.keyframe_points.add(1999); curve.keyframe_points.foreach_set('co', keys); curve.update()`},
	{"500000-instances", `
field = D.objects.new('Field', D.meshes.new('Field')); C.scene.collection.objects.link(field)
field.data.from_pydata([(i % 1000, i // 1000, -1) for i in range(500000)], [], [])
bpy.context.view_layer.objects.active = field; bpy.ops.node.new_geometry_nodes_modifier()
tree = field.modifiers[0].node_group
first, last = (next(n for n in tree.nodes if n.type == kind) for kind in ('GROUP_INPUT', 'GROUP_OUTPUT'))
scatter, blade = tree.nodes.new('GeometryNodeInstanceOnPoints'), tree.nodes.new('GeometryNodeMeshCube')
tree.links.new(first.outputs[0], scatter.inputs[0]); tree.links.new(blade.outputs[0], scatter.inputs['Instance'])
tree.links.new(scatter.outputs[0], last.inputs[0])`},
	{"eight-unsaved-4k-images", `
for i in range(8):
    image = D.images.new(f'Paint{i}', 4096, 4096); image.pixels[0] = 1
    D.materials['Material'].node_tree.nodes.new('ShaderNodeTexImage').image = image`},
	{"linked-libraries", `
for library in range(10):
    props = D.collections.new(f'Set{library}'); path = f'{bpy.app.tempdir}set{library}.blend'
    for i in range(100):
        prop = D.objects.new('Prop', D.meshes['Cube'].copy()); prop.data.materials[0] = D.materials['Material'].copy()
        props.objects.link(prop)
    D.libraries.write(path, {props})
    D.batch_remove([props, *(b for o in props.objects for b in (o, o.data, o.data.materials[0]))])
    with D.libraries.load(path, link=True) as (_, wanted): wanted.collections = [f'Set{library}']
    C.scene.collection.children.link(wanted.collections[0])`},
	{"large-node-tree", `
tree = D.materials['Material'].node_tree
last = tree.nodes.new('ShaderNodeValue')
for i in range(1500):
    node = tree.nodes.new('ShaderNodeMath'); tree.links.new(last.outputs[0], node.inputs[0]); last = node`},
}
