package addon_test

import (
	"testing"

	. "burin/blenderlink/blendertest"
)

// everything adds one of each modifier, constraint, node, object and datablock that this Blender will make.
const everything = `
import contextlib
def options(rna): return [item.identifier for item in rna.enum_items]
def attempt(make, *args, **named):
    with contextlib.suppress(RuntimeError, TypeError, AttributeError): return make(*args, **named)
cube = D.objects['Cube']
for kind in options(bpy.types.Modifier.bl_rna.properties['type']):
    holder = D.objects.new(kind, cube.data.copy()); C.scene.collection.objects.link(holder)
    if modifier := attempt(holder.modifiers.new, kind, kind): modifier.show_viewport = False
for kind in options(bpy.types.Constraint.bl_rna.properties['type']):
    attempt(D.objects['Light'].constraints.new, kind)
for tree_type in ('ShaderNodeTree', 'GeometryNodeTree', 'CompositorNodeTree'):
    tree = D.node_groups.new(tree_type, tree_type)
    for name in dir(bpy.types):
        if 'Node' in name and issubclass(getattr(bpy.types, name), bpy.types.Node): attempt(tree.nodes.new, name)
for kind in options(bpy.ops.object.add.get_rna_type().properties['type']):
    attempt(bpy.ops.object.add, type=kind)
for add in ('curve.primitive_nurbs_path_add', 'surface.primitive_nurbs_surface_sphere_add', 'object.metaball_add', 'object.text_add',
            'object.armature_add', 'object.gpencil_add', 'object.grease_pencil_add', 'object.curves_random_add', 'object.effector_add'):
    module, name = add.split('.')
    attempt(getattr(getattr(bpy.ops, module), name), **({'type': 'STROKE'} if 'pencil' in add else {}))
C.view_layer.objects.active = cube
bpy.ops.rigidbody.object_add()
cube.shape_key_add(); cube.shape_key_add().keyframe_insert('value')
cube.driver_add('scale', 0).driver.variables.new()
cube.keyframe_insert('location'); kit.fcurves(cube)[0].modifiers.new('NOISE')
cube.animation_data.nla_tracks.new().strips.new('S', 1, cube.animation_data.action)
for kind in options(D.textures.bl_rna.functions['new'].parameters['type']): attempt(D.textures.new, kind, kind)
editor = C.scene.sequence_editor_create()
C.scene.timeline_markers.new('M'); D.masks.new('M').layers.new().splines.new(); D.palettes.new('P').colors.new()
missing = D.images.new('Missing', 2, 2); missing.source = 'FILE'; missing.filepath = '//missing.png'
cube['nan'] = float('nan'); cube['nested'] = {'a': [1, 2], 'b': [{'c': cube.data}]}
`

// Receipts walk RNA generically, so every type must be safe to read and read the same twice.
func TestEveryKindOfDataCanBeTracked(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		u := begin(t, b.Link, "test")
		if added := len(u.run(everything).Receipt.Added); added <= 120 {
			t.Fatalf("the receipt lists %d added datablocks, want more than 120", added)
		}
		u.expect("D.objects['Camera'].location.x = 1\n1/0", "failed")
		Equal(t, brief(u.run("def nothing(): pass\nnothing()").Receipt), "")
		Equal(t, u.end().Steps, 1)
	})
}

func TestGeometryNodesInputsAreTracked(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		b.User(t, "Prepare", `bpy.ops.node.new_geometry_nodes_modifier(); tree = C.object.modifiers[0].node_group
tree.interface.new_socket('Size', socket_type='NodeSocketFloat') if hasattr(tree, 'interface') else tree.inputs.new('NodeSocketFloat', 'Size')`)
		code := "m = C.object.modifiers[0]; m[m.keys().__iter__().__next__()] = 2.0"
		if b.AtLeast("5.2") {
			code = "C.object.modifiers[0].properties.inputs.Socket_2.value = 2.0"
		}
		Equal(t, brief(play(t, b, code)), "~Object Cube: modifiers")
	})
}
