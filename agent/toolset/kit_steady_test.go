package toolset_test

import (
	"testing"

	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func TestMakersAndOperationsGiveTheSameMeshEachTime(t *testing.T) {
	motion(t, `
def cube(): return kit.box('A', (0, 0, 0), (.38, .5, .1), round=.015)
def ball(): return kit.add('sphere', segments=16)
def rod(): return kit.lathe('A', .04, between=((.1, .1, -1), (.2, .2, 1)), segments=12)
def top(): return kit.faces(kit.add('cylinder', segments=12), facing='top')
def applied(obj): kit.modifier(obj, 'bevel', width=.02, segments=3); kit.apply(obj, 'modifiers'); return obj
makers = {shape: lambda shape=shape: kit.add(shape, size=(1, .7, .3), round=.03, segments=12)
          for shape in ('cube', 'plane', 'cylinder', 'cone')} | dict(
    torus=lambda: kit.add('torus', segments=12),
    box=cube,
    lathe=lambda: kit.lathe('A', [(0, 0), (1, 0, .2), (1, 2)], wall=.1, segments=12),
    sweep=lambda: kit.sweep('A', kit.helix(1, 1, 1), .1, taper=0),
    loft=lambda: kit.loft('A', [(0, kit.rect(1, 2)), (1, .5), (2, 0)]),
    extrude=lambda: kit.extrude('A', kit.star(5, 1), .3, holes=[kit.circle(.2, segments=8)], bevel=.02),
    mesh=lambda: kit.mesh('A', [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)],
                          [(0, 1, 2), (0, 1, 3), (1, 2, 3), (0, 2, 3)]),
    text=lambda: kit.text('A', 'a', .2, .02, on=ball()),
    engrave=lambda: kit.text('A', 'L', .2, -.02, on=ball()),
    blob=lambda: kit.blob('A', [((0, 0, 0), 1), ((1, 0, 0), .6)], detail=.4),
    cut=lambda: kit.cut(cube(), rod()),
    join=lambda: kit.join(cube(), rod()),
    intersect=lambda: kit.intersect(ball(), rod()),
    inset=lambda: top().inset(.1).extrude(.2, scale=.5).object,
    each=lambda: kit.faces(ball()).inset(.01, each=True).extrude(.02, each=True).object,
    slab=lambda: kit.faces(kit.add('plane')).extrude(.2).object,
    bevel=lambda: top().bevel(.05).object,
    bevel_all=lambda: kit.faces(kit.add('cube', size=(1, .7, .3))).bevel(.05).object,
    mirror=lambda: kit.mirror(cube(), 'x'),
    apply=lambda: applied(kit.add('cube', size=(1, .7, .3))),
    scatter=lambda: kit.scatter(rod(), ball(), 4)[-1],
    repeat=lambda: kit.repeat(rod(), 3, around=(1, 1, 0))[-1],
)
def state(obj):
    mesh = obj.data
    return dict(
        place=[row[:] for row in obj.matrix_basis], points=[one.co[:] for one in mesh.vertices],
        edges=[(one.vertices[:], one.use_edge_sharp) for one in mesh.edges],
        faces=[(one.vertices[:], one.use_smooth) for one in mesh.polygons],
        uvs=[one.uv[:] for one in mesh.uv_layers[0].data], normals=kit.modelling.normals.shown(obj))
unsteady, ballast = set(), []
for name, make in makers.items():
    states = []
    for run in range(3):
        ballast.append(bmesh.new()); bmesh.ops.create_cube(ballast[-1])  # the order may depend on addresses
        states.append(state(make())); D.batch_remove(D.objects[:])
    unsteady |= {(name, part) for other in states for part in other if other[part] != states[0][part]}
assert not unsteady, sorted(unsteady)
assert not [one.name for mesh in D.meshes for one in mesh.attributes if one.name.startswith('burin')]
`)
}

func TestBooleansKeepTheShading(t *testing.T) {
	motion(t, `
def worst_tilt(obj, middle):
    numbers, mesh, tilts = kit.modelling.normals.shown(obj), obj.data, []
    for face in mesh.polygons:
        outward = [obj.matrix_world @ mesh.vertices[index].co - middle for index in face.vertices]
        if all(way.length > .98 for way in outward) and face.normal.dot(outward[0]) > .9:
            normals = [Vector(numbers[3 * index:3 * index + 3]) for index in face.loop_indices]
            tilts += [math.degrees(normal.angle(way)) for normal, way in zip(normals, outward)]
    assert len(tilts) > 1000, len(tilts)
    return max(tilts)
ball = kit.add('sphere', size=2, at=(5, 0, 0))
kit.text('Name', 'A', .5, -.1, on=ball); kit.cut(ball, kit.add('cube', at=(6, 0, .2), size=.4, rot=20))
assert worst_tilt(ball, ball.location) < 1.5, worst_tilt(ball, ball.location)
twin = kit.mirror(ball, 'x'); assert worst_tilt(twin, twin.location) < 1.5, worst_tilt(twin, twin.location)
kit.faces(ball, facing='top').extrude(-.1); assert worst_tilt(ball, ball.location) < 1.5
plate = kit.cut(kit.add('cube'), kit.add('cylinder', size=(.3, .3, 2)))
assert not plate.data.has_custom_normals
`)
}

func TestStarsHelicesAndMeshes(t *testing.T) {
	motion(t, solidChecks+`
solid(kit.extrude('Star', kit.star(4, 2, 1), 1), 8 * .5**.5, (-2, -2, 0), (2, 2, 1))
for shape, mean in (('rib', 2 / pi), ('flute', 1 - 2 / pi), ('wave', .5)):
    solid(kit.extrude('Knob', kit.star(12, 1, .8, shape), 1), pi * (.8 + .2 * mean)**2)
small = kit.star(12, 7, shape='gear'); large = kit.star(24, 13, shape='gear')
solid(kit.extrude('Gear', large, 1), pi * 11.9**2)
def turned(points, angle): return [Matrix.Rotation(math.radians(angle), 2) @ Vector(point) for point in points]
for angle in (0, 7, 19):
    other = [(x + 18.03, y) for x, y in turned(large, 7.5 - angle / 2)]
    assert not any(kit.modelling.profiles.encloses(other, *point) for point in turned(small, angle)), angle
solid(kit.sweep('Spring', kit.helix(1, 1, 2), .1), .01 * pi * 4 * pi, (-1.1, -1.1, -.1), (1.1, 1.1, 1.1))
for plane, axis in (('xy', (0, 0, 1)), ('xz', (0, 1, 0)), ('yz', (1, 0, 0))):
    path = [Vector(point) for point in kit.helix(1, 3, 2, end=2, plane=plane)]
    assert path[0].cross(path[1]).dot(axis) > 0, (plane, 'is left-handed')
    close(path[-1], path[0] * 2 + Vector(axis) * 3)
corners, faces = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], [(0, 1, 2), (0, 1, 3), (1, 2, 3), (0, 2, 3)]
solid(kit.mesh('Spike', corners, faces, at=(1, 1, 1)), 1 / 6, (1, 1, 1), (2, 2, 2))
refuses('from 0 to 3', lambda: kit.mesh('A', corners, [(0, 1, 4)]))
refuses('inner radius', lambda: kit.star(5, 1, 2)); refuses('at most', lambda: kit.helix(1, 1, 1e9))
`)
}

func TestHingesHoldUnderIKAndByHand(t *testing.T) {
	motion(t, `
rig = kit.bones('Arm', [(0, 0, -.1), (0, 0, 0), (0, 0, 1), (0, 0, 4), (3, 0, 4)], 'base swivel lower upper')
part = kit.attach(kit.add('cube', at=(1, .2, 4), rot=30), rig, bone='upper'); before = kit.bounds(part)
kit.hinge(rig, 'swivel', 'z'); kit.hinge(rig, 'lower upper', 'y', (-60, 80))
handle, bones = kit.ik(rig, 'upper'), rig.pose.bones
close(kit.bounds(part)[0], before[0], .01)
for point in ((2, 2, 5), (4, 0, 1.5), (1, -3, 3)):
    kit.pose(rig, at={'upper': point}); C.view_layer.update()
    elbow, tip = (rig.matrix_world @ end for end in (bones['upper'].head, bones['upper'].tail))
    close(tip, point, .02); close([elbow.xy.cross(tip.xy), bones['lower'].head.xy.length], (0, 0), .01)
for axis, wanted, reached in (('x', 50, 30), ('x', -50, -10), ('-x', 50, 10), ('y', 50, 30), ((1, 1, 0), 0, 0)):
    flap = kit.hinge(kit.bones('Flap' + str(len(D.objects)), [(0, 0, 0), (0, 0, 1)]), 0, axis, (-10, 30))
    kit.pose(flap, {0: (0, wanted, 0) if axis == 'y' else (wanted, 0, 20)} if reached else {0: (0, 0, 40)})
    C.view_layer.update(); tail = flap.pose.bones[0].tail
    close([tail.x if axis == 'y' else -tail.y], [math.sin(math.radians(reached))], .06)
leg = kit.bones('Leg', [(0, 0, 2), (0, 0, 1), (0, 0, 0)], 'thigh shin'); kit.ik(leg)
kit.hinge(leg, 'thigh', 'x'); kit.hinge(leg, 'shin', 'x', (0, 150))
kit.pose(leg, at={'shin': (0, 0, .6)}); C.view_layer.update()
close(leg.matrix_world @ leg.pose.bones['shin'].head, (0, -.51**.5, 1.3), .02)
assert not [obj.name for obj in D.objects if 'pole' in obj.name]
refuses('slanted', lambda: kit.hinge(leg, 'shin', (1, 0, 1)))
refuses('from rest', lambda: kit.hinge(leg, 'shin', 'x', (10, 20)))
`)
}

func TestLampsAndCamerasAreAimed(t *testing.T) {
	motion(t, `
def looks(obj): return -obj.matrix_world.col[2].xyz
strip = kit.lamp('Strip', 'area', (0, -3, 4), cube, 5, (.1, .4), '#ff0000', 60)
close([*looks(strip), *strip.data.color], (0, .6, -.8, 1, 0, 0))
close([strip.data.energy, strip.data.size_y, math.degrees(strip.data.spread)], (5, .4, 60))
near, far = (kit.lamp('Spot', 'spot', (x, 0, 0), (0, 0, 0)).data.energy for x in (1, 2)); close([far / near], [4])
refuses('use area', lambda: kit.lamp('A', 'tube'))
eye = kit.camera(cube, at=(0, -8, 7), aim=(0, 0, 1), lens=85, fstop=2); C.view_layer.update()
close([*eye.location, *looks(eye), eye.data.lens, eye.data.dof.focus_distance], (0, -8, 7, 0, .8, -.6, 85, 10))
`)
}

func TestAScriptLeavesNoSpareMaterialsOrNodes(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.call(toolset.ExecuteCode, args{"code": `
assert len({kit.material('steel', roughness=.3) for _ in range(3)}) == 1
assert len({kit.material(kit.material('steel'), color=color) for color in ('red', 'blue')}) == 2
for made in (kit.material('marble', 'Cube'), kit.material(name='Blank')):
    t = kit.nodes(made); t.output(t.principled(roughness=t.noise()))
    assert len(t.nodes) == 3, t.nodes.keys()
assert D.node_groups.keys() == ['Material pattern (brushed)'], D.node_groups.keys()
def preset(words, **more): return kit.material(words, **more).node_tree.nodes['Preset']
scuffs = [preset(words, wear=.5).inputs['Scuffs'].default_value for words in ('steel', 'worn iron', 'rusty worn steel')]
assert scuffs == [1, 1, 0], scuffs
assert 'planks' in preset('pine planks').node_tree.name and not kit.looks.presets.unknown_words('cast iron')
red, green, blue, _ = kit.material('amber glass').diffuse_color; assert red > green > blue`})
		b.call(toolset.ExecuteCode, args{"code": `assert kit.material('steel', roughness=.3).name != 'Steel'
t = kit.nodes('Steel'); t.output(t.emission()); assert 'Preset' in t.nodes`})
	})
}

func TestRandomStartsAlikeInEachScript(t *testing.T) {
	b := newBench(t, Headless(t))
	for _, start := range []string{"", "import random\n"} {
		Contains(t, b.call(toolset.ExecuteCode, args{"code": start + "print(random.random())"}).Text, "0.84442185")
	}
}
