package toolset_test

import "testing"

// operateChecks starts from an empty scene and defines what the tests below assert with.
const operateChecks = `
import bmesh, random
from mathutils import Vector
D.batch_remove(list(D.objects))
def cube(name="", at=(0, 0, 0), size=1, **more):
    return kit.add("cube", name, at=at, size=size, **more)
def close(got, want, within=1e-3):
    pairs = [(got, want)] if isinstance(want, (int, float)) else zip(got, want, strict=True)
    assert all(abs(a - b) < within for a, b in pairs), (got, want)
def spans(obj, low, high):
    got = kit.bounds([obj, *obj.children_recursive] if obj.data else obj)
    close([*got[0], *got[1]], [*low, *high])
def volume(obj):
    draft = bmesh.new()
    draft.from_object(obj, C.evaluated_depsgraph_get())
    draft.transform(obj.matrix_world)
    assert all(edge.is_manifold and edge.is_contiguous for edge in draft.edges), obj.name + " is torn"
    return draft.calc_volume(signed=True)
def refused(words, call, *arguments, **named):
    try:
        call(*arguments, **named)
    except ValueError as error:
        assert words in str(error), error
    else:
        raise AssertionError("no error about " + words)
def lettering():
    obj = D.objects.new("Word", D.curves.new("Word", "FONT"))
    obj.data.body, obj.data.extrude = "BO", .1
    C.collection.objects.link(obj)
    return obj
`

func operate(t *testing.T, script string) {
	each(t, func(_ *testing.T, b *bench) { b.python(operateChecks + script) })
}

func TestBooleansCheckTheirResultAndLeaveNoCutters(t *testing.T) {
	operate(t, `
wall = cube("Wall", (5, 0, 0), (4, 1, 2))
wall.vertex_groups.new(name="Pin").add(range(8), 1, "REPLACE")
twin = kit.repeat(wall, 2, step=(0, 3, 0))[1]
red = D.materials.new("Red")
kit.cut("Wall", kit.repeat(cube("Hole", (4, 0, 0), (.5, 2, .5), material=red), 3, step=(.4, 0, 0)))
close(volume(wall), 8 - 1.3 * .5)
close(volume(twin), 8)
assert len(D.objects) == 2 and not wall.modifiers, D.objects.keys()
assert {wall.data.materials[face.material_index] for face in wall.data.polygons} == {None, red}
assert sum(bool(vertex.groups) for vertex in wall.data.vertices) >= 8 and wall.vertex_groups.keys() == ["Pin"]
assert len(wall.data.uv_layers) == 1, wall.data.uv_layers.keys()
refused("takes nothing", kit.cut, wall, cube("Miss", (50, 0, 0)))
refused("nothing would be left", kit.cut, wall, cube("All", size=99))
close(volume(wall), 8 - 1.3 * .5)
close(volume(kit.join(cube(), cube(at=(.5, 0, 0)))), 1.5)
close(volume(kit.intersect(cube(), cube(at=(.75, 0, 0)))), .25)
word = lettering()
assert kit.cut(word, cube(at=(0, 0, .5), size=(9, 9, 1))) == word and word.type == "MESH"
close(volume(kit.cut(cube(at=(0, 0, -.5), size=(4, 4, 1)), lettering())), 16 - volume(word))
row = cube()
kit.modifier(row, "array", count=2, relative_offset_displace=(2, 0, 0))
close(volume(kit.cut(row, cube(at=(2.5, 0, 0), size=(1, 2, 2)))), 1.5)
row.shape_key_add()
refused("shape keys", kit.cut, row, cube())
assert not [block for blocks in (D.objects, D.meshes, D.materials) for block in blocks if "Operand" in block.name]
`)
}

func TestFaceEditsKeepUVsShapeKeysAndSelection(t *testing.T) {
	operate(t, `
box = cube("Box")
box.scale, box.rotation_euler.x = (2, 1, 4), math.pi / 2
box.shape_key_add(name="Basis")
lifted = box.shape_key_add(name="Lifted")
lifted.value = 0
for point in lifted.data:
    point.co.x += 1
top = kit.faces(box, facing="Top").inset(.25).extrude(-.5).material(D.materials.new("Felt"))
close(volume(box), 8 - 1.5 * 3.5 * .5)
assert [face.index for face in box.data.polygons if face.material_index] == top.indices
for face in box.data.polygons:
    a, b, c = (box.data.uv_layers[0].data[loop].uv for loop in face.loop_indices[:3])
    assert abs((b - a).cross(c - a)) > 1e-5, (face.index, a, b, c)
assert len(kit.faces(box, facing="-z").bevel(.05).extrude((0, 0, -1))) == 1
close(kit.bounds(box)[0].z, -1.5)
for basis, point in zip(*(key.data for key in box.data.shape_keys.key_blocks)):
    close(point.co - basis.co, (1, 0, 0))
refused("kit.faces again", top.inset, .1)
refused("where test", kit.faces, box, where=lambda face: face.z > 9)

block = C.view_layer.objects.active = cube("Block")
bpy.ops.object.mode_set(mode="EDIT")
bpy.ops.mesh.select_all(action="DESELECT")
next(face for face in bmesh.from_edit_mesh(block.data).faces if face.normal.x > .9).select_set(True)
kit.faces(block, selected=True).inset(.1).extrude(1).bevel(.02)
kit.faces(block, near=(-3, 0, 0)).extrude(1, scale=.5)
assert block.mode == "EDIT"
bpy.ops.object.mode_set(mode="OBJECT")
close([face.center.x for face in block.data.polygons if face.select], [1.5])
spans(block, (-1.5, -.5, -.5), (1.5, .5, .5))
for depth in (.5, -.5):
    close(volume(kit.faces(kit.add("plane")).extrude(depth).object), .5)
close(volume(kit.faces(cube()).extrude(1, each=True).object), 7)
close(volume(kit.faces(cube(), facing=["+x", "top"]).extrude(1).object), 4)
assert len(kit.faces(cube(), facing=["+x", "-x"]).delete().data.polygons) == 4
`)
}

func TestCopiesMirrorRepeatAndScatter(t *testing.T) {
	operate(t, `
leg = cube("Leg", (1, 2, .5), (.2, .2, 1))
legs = kit.mirror(leg, "XY")
assert len(legs) == 3 and all(min(one.scale) > 0 and volume(one) > 0 for one in legs), legs
table = kit.group("Table", leg, legs, cube("Top", (0, 0, 1.05), (3, 5, .1)))
spans(table, (-1.5, -2.5, 0), (1.5, 2.5, 1.1))
other = kit.copy(table, at=(10, 0, 0), rot=90)
spans(other, (7.5, -1.5, 0), (12.5, 1.5, 1.1))
spans(kit.mirror(other, about=1), (-10.5, -1.5, 0), (-5.5, 1.5, 1.1))
pipe = kit.mirror(kit.sweep("Pipe.L", [(1, 0, 0), (2, 0, 1), (3, 1, 1)], section=.1))
assert pipe.name == "Pipe.R" and min(pipe.scale) > 0 and kit.bounds(pipe)[1].x < 0, (pipe.name, pipe.scale)
half = kit.faces(cube(at=(.5, 0, 0)), facing="left").delete()
kit.modifier(half, "Subdivision Surface", levels=0)
assert kit.mirror(half) == half and half.modifiers[0].type == "MIRROR"
close(volume(half), 2)
close(kit.modifier(half, "simple deform", angle=90, axis="z").angle, math.pi / 2)
refused("thickness", kit.modifier, half, "solidify", thicknes=1)
close(kit.repeat(cube(), (3, 2), step=(2, 5, 0))[-1].location, (4, 5, 0))
close(kit.repeat(cube(at=(2, 0, 0)), 4, around=(0, 0, 0), step=(0, 0, 1))[3].location, (0, -2, 3))
close(kit.repeat(cube(), 5, along=[(1, 0), (3, 0), (3, 2)])[3].location, (3, 1, .5))
bpy.ops.curve.primitive_bezier_circle_add(radius=3)
C.object.data.bevel_depth = .5
close([post.location.xy.length for post in kit.repeat(cube(), 6, along=C.object)], [3] * 6, .02)
C.object.location.x, C.object.data.use_fill_caps = 9, True
hoop = kit.mirror(C.object)
assert hoop.type == "CURVE" and min(hoop.scale) > 0, (hoop.type, hoop.scale)
close(volume(kit.apply(hoop, "modifiers")), volume(kit.apply(C.object, "modifiers")), .01)
close(kit.repeat(cube(), 4, along=kit.circle(3))[3].location, (0, -3, .5))
refused("curve=True", kit.repeat, leg, 3, along=pipe)
close(kit.repeat(cube(), 3, along=kit.spline([(0, 0, 0), (1, 1, 1), (2, 0, 0)]))[1].location, (1, 1, 1.5))
refused("copies", kit.repeat, leg, 10**6, step=1)
ground = cube("Ground", (0, 0, 2), (10, 10, 1))
rocks = kit.scatter([cube(size=.2), cube(size=.3)], ground, 30, spacing=.8, where=lambda point: point.x > 0)
close([kit.bounds(rock)[0].z for rock in rocks], [2.5] * 30)
assert min(rock.location.x for rock in rocks) > 0
assert min((a.location - b.location).length for a in rocks for b in rocks if a != b) >= .8
refused("fit", kit.scatter, cube(), ground, 50, spacing=5)
`)
}

func TestPlacementGoesByShapeWhateverTheOrigin(t *testing.T) {
	operate(t, `
chance = random.Random(1)
table, wall = cube("Table", (3, 0, .5), (2, 2, 1)), cube("Wall", (0, 5, 1), (20, .2, 4))
for _ in range(8):
    thing = kit.origin(cube(at=(-4, 0, 7), size=.4), [chance.uniform(-9, 9) for _ in "xyz"])
    cube(at=(0, 0, 0), size=.1).parent = thing
    thing.children[0].location = Vector((-4, 0, 6.75)) - thing.location
    spans(kit.place(thing, on="Table"), (2.8, -.2, 1), (3.2, .2, 1.5))
    spans(kit.place(thing, beside=table, side="left", gap=.5), (1.1, -.2, 0), (1.5, .2, .5))
    close(kit.gap(thing, table), .5)
    spans(kit.place(thing, against=wall, on=2), (1.1, 4.5, 2), (1.5, 4.9, 2.5))
    thing.rotation_euler, thing.scale = [chance.uniform(-3, 3) for _ in "xyz"], (2, 2, 2)
    before = kit.bounds(thing, thing.children)
    spans(kit.apply(thing), *before)
    close([*thing.scale, *thing.rotation_euler], (1, 1, 1, 0, 0, 0))
crate = kit.faces(cube(at=(9, 9, .5)), facing="up").inset(.1).extrude(-.8).object
spans(kit.place(cube(size=.2), inside=crate), (8.9, 8.9, .2), (9.1, 9.1, .4))
close(kit.origin(crate, "bottom left").location, (8.5, 9, 0))
chairs = kit.around([cube(size=.5) for _ in range(4)], table, gap=.25)
close(chairs[1].location, (4.5, 0, 0))
close(chairs[1].matrix_world.to_3x3() @ Vector((0, -1, 0)), (-1, 0, 0))
close(kit.place(cube(at=(3, -5, 0)), facing=table).matrix_world.col[1].xyz, (0, -1, 0))
close(kit.gap(cube(size=(9, .1, .1)), cube(at=(0, 0, 1), size=(.1, 9, .1))), .9)
word = kit.place(lettering(), on=table)
close(kit.bounds(word)[0].z, 1)
before = kit.bounds(word)
spans(kit.origin(word, "center"), *before)
refused("no direction", kit.place, word, beside=table, side="north")
`)
}

func TestACutGoesThroughTheSliversOfAnEarlierJoin(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(`import bmesh
pipe = kit.sweep("Pipe", [(0, 0, .01), (0, 0, .22), (.21, 0, .22)], .057, round=.152)
flange = [(.079, 0), (.079, .002), (.11, .002), (.11, .02), (.066, .02, .003), (.06, .048), (.054, .052)]
kit.join(pipe, kit.lathe("Flange", flange))
kit.cut(pipe, kit.sweep("Bore", [(0, 0, -.01), (0, 0, .22), (.23, 0, .22)], .05, round=.152))
mesh = bmesh.new(); mesh.from_mesh(pipe.data)
assert all(edge.is_manifold for edge in mesh.edges)`)
	})
}
