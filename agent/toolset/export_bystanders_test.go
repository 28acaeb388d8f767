package toolset_test

import (
	"path/filepath"
	"testing"

	. "burin/blenderlink/blendertest"
)

// Each part of Prop is shaped or placed by an object that is not exported.
const propAmongOthers = `
def part(name, at): return kit.add('cube', name, at, 1)
parts = [part(name, (0, 0, 0)) for name in ('Follower', 'Driven', 'Cut')]
follower, by_driver, cut = parts
leader, crane = part('Leader', (1, 0, 0)), part('Crane', (4, 0, 0))
leader.parent = crane; follower.constraints.new('COPY_LOCATION').target = leader
driver = by_driver.driver_add('location', 1).driver; driver.type = 'SUM'
source = driver.variables.new().targets[0]; source.id, source.data_path = part('Dial', (0, 7, 0)), 'location[1]'
cutters = D.collections.new('Cutters'); cutters.objects.link(part('Cutter', (0, 0, 3.5))); cut.location.z = 3
boolean = cut.modifiers.new('Cut', 'BOOLEAN'); boolean.operand_type, boolean.collection = 'COLLECTION', cutters
D.objects['Cutter'].scale = 2, 2, 1
prop = D.collections.new('Prop'); C.scene.collection.children.link(prop)
for obj in parts: prop.objects.link(obj)
`

func TestAnExportKeepsWhatShapesIt(t *testing.T) {
	b, path := newBench(t, Headless(t)), filepath.Join(t.TempDir(), "prop.obj")
	b.python(propAmongOthers)
	Contains(t, b.export(args{"path": path, "objects": []string{"Prop"}}).Text, "6 x 8 x 3.5 m")
}

// The worker's choice is asked for in this Blender, since an export for each case would take seconds.
func TestOnlyBystandersAreDroppedFromAnExport(t *testing.T) {
	const cases = `
bystanders = kit_module('exporting.bystanders')
def stays(arrange, handlers=()):
    prop, other = (D.objects.new(name, D.meshes.new(name)) for name in ('Prop', 'Other'))
    for obj in prop, other: C.scene.collection.objects.link(obj)
    arrange(prop, other)
    on_frames = bpy.app.handlers.frame_change_post
    burins, on_frames[:] = on_frames[:], handlers  # the second Blender has none of Burin's
    try: bystanders.remove([prop])
    finally: on_frames[:] = burins
    found = 'Other' in D.objects
    D.batch_remove([obj for obj in D.objects if obj.type == 'MESH'])
    return found
def drive(owner, path, target=None, expression='var'):
    driver = owner.driver_add(path).driver; driver.expression = expression
    source = driver.variables.new().targets[0]
    source.id_type = 'SCENE' if target == C.scene else 'OBJECT'
    source.id, source.data_path = target, 'name'
def in_material(prop, other):
    prop.data.materials.append(kit.material('red plastic'))
    prop.data.materials[0].node_tree.nodes.new('ShaderNodeTexCoord').object = other
def on_vertices(prop, other): other.parent, prop.instance_type = prop, 'VERTS'
def on_shape_key(prop, other): drive(prop.shape_key_add(), 'value', other)
assert not stays(lambda prop, other: None)
assert not stays(lambda prop, other: setattr(other, 'parent', prop))
assert not stays(lambda prop, other: drive(other, 'pass_index', expression='len("a")'))
assert stays(lambda prop, other: None, handlers=[print])
assert stays(in_material) and stays(on_vertices) and stays(on_shape_key)
assert stays(lambda prop, other: other.modifiers.new('Wall', 'COLLISION'))
assert stays(lambda prop, other: drive(prop, 'pass_index', C.scene))
assert stays(lambda prop, other: drive(prop, 'pass_index', expression='len(bpy.data.objects)'))
assert stays(lambda prop, other: drive(C.scene, 'use_gravity', other))`
	each(t, func(t *testing.T, b *bench) { b.Script(t, cases) })
}
