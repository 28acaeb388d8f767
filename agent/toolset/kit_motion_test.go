package toolset_test

import "testing"

// motionChecks defines what the scripts below measure with.
const motionChecks = `
from bpy_extras.object_utils import world_to_camera_view
cube = D.objects['Cube']
def close(got, wanted, within=2e-3):
    got, wanted = ([one] if isinstance(one, (int, float)) else list(one) for one in (got, wanted))
    assert all(abs(a - b) <= within for a, b in zip(got, wanted, strict=True)), (got, wanted)
def go(frame): C.scene.frame_set(frame)
def place(obj): C.view_layer.update(); return obj.matrix_world.translation.copy()
def tail(rig, bone): C.view_layer.update(); return rig.matrix_world @ rig.pose.bones[bone].tail
def refuses(words, work):
    try: work()
    except ValueError as error: assert words in str(error), error
    else: raise AssertionError('no refusal with ' + words)
def fill(camera, obj):
    points = [world_to_camera_view(C.scene, camera, obj.matrix_world @ Vector(p)) for p in obj.bound_box]
    assert min(p.z for p in points) > 0, points
    return max(abs(value - .5) * 2 for p in points for value in p.xy)
`

func motion(t *testing.T, script string) {
	each(t, func(t *testing.T, b *bench) { b.python(motionChecks + script) })
}

func TestKeysReachWhatPeopleAnimate(t *testing.T) {
	motion(t, `
cube.shape_key_add(name='Basis'); smile = cube.shape_key_add(name='Big Smile'); cube['open'] = 0.0
bevel = cube.modifiers.new('Bevel', 'BEVEL')
t = kit.nodes(cube); t.output(t.set_position(t.input(), offset=(0, 0, t.input('Lift', 0.0))))
cube.rotation_mode = 'QUATERNION'
kit.keys('Cube', z={1: 0, 11: 2}, rz={1: 0, 11: 720}, scale={1: 1, 11: 3}, big_smile={1: 0, 11: 2}, open={1: 0, 11: 1},
         roughness={1: 0, 11: 1}, color={1: '#000000', 11: (1, 0, 0)}, width={1: 0, 11: 1}, lift={1: 0, 11: 4},
         ease='linear')
kit.keys('Light', energy={1: 0, 11: 100}, color={1: 0, 11: '#ffffff'}, visible={1: True, 8: False}, ease='linear')
kit.keys('Camera', 'data.lens', {1: 20, 11: 40}, 'LINEAR'); kit.keys('Camera', 'scale.y', {1: 1, 11: 2})
kit.keys(C.scene.world, strength={1: 0, 11: 2})
close(cube.scale, (1, 1, 1))
go(6); bsdf, light = kit.principled('Material'), D.objects['Light']
close([*cube.location, math.degrees(cube.rotation_euler.z), cube.scale.x, smile.value, cube['open'], bevel.width],
      [0, 0, 1, 360, 2, 1, .5, .5])
close([bsdf.inputs['Roughness'].default_value, *bsdf.inputs['Base Color'].default_value], [.5, .5, 0, 0, 1])
close([light.data.energy, light.data.color.g, light.hide_render, D.objects['Camera'].data.lens], [50, .5, 0, 30])
close(D.objects['Camera'].scale, (1, 1.5, 1)); close(kit.bounds(cube)[0].z, 3, .01)
go(8); assert light.hide_render
refuses('roughness', lambda: kit.keys(light, 'roughness', {1: 0}))
refuses('no ease', lambda: kit.keys(cube, x={1: 0}, ease='wobbly'))
refuses('{frame: value}', lambda: kit.keys(cube, x=3))
`)
}

func TestKeysEaseCycleAndStagger(t *testing.T) {
	motion(t, `
ball = kit.keys(kit.add('sphere', 'Ball'), z={1: 4, 11: 0, 21: 4}, ease=['in', 'out'], cycle=True)
twin = ball.copy(); C.collection.objects.link(twin); kit.keys(twin, x={1: 0, 11: 1}, cycle='offset')
assert len(kit.fcurves(ball)) == 1, 'the original got the keys of its copy'
row = kit.keys([kit.add('cube') for _ in range(3)], move_z={1: 0, 301: 3}, ease='linear', stagger=10)
assert C.scene.frame_end == 250
go(46); close([ball.location.z, twin.location.x], [3, 4.5]); close([one.location.z for one in row], [.45, .35, .25])
kit.keys(ball, y={1: 0, 400: 1}, ease='easeOutBounce', extend=True); assert C.scene.frame_end == 400
cube.location, cube.rotation_euler, cube.scale = (1, 2, 3), (.3, .5, .7), (2, 2, 2)
child = kit.add('cube'); child.parent = cube; start = place(child)
kit.keys(child, z={1: 0, 9: 5}); go(9); close(place(child), (start.x, start.y, 5))
`)
}

func TestPathsAndTurntables(t *testing.T) {
	motion(t, `
kit.follow(cube, [(5, 0, 0), (10, 0, 0), (15, 0, 0)], (1, 11))
go(6); close(place(cube), (10, 0, 0)); close(-cube.matrix_world.col[1].xyz, (1, 0, 0))
go(30); close(place(cube), (15, 0, 0))
camera = D.objects['Camera']
ring = kit.follow(camera, [(9, 0, 2), (0, 9, 2), (-9, 0, 2), (0, -9, 2)], 40, closed=True)
go(51); close(place(camera), (0, 9, 2), .02); close(-camera.matrix_world.col[2].xyz, (-1, 0, 0), .03)
kit.follow(camera, ring, 40, look=cube)
go(3); close((place(camera) - place(cube)).normalized(), camera.matrix_world.col[2].xyz)
go(1)
for axis, wanted in (('z', (3, 4, 0)), ('y', (3, 3, -1)), ((1, 1, 0), (3.5, 3.5, -.7071))):
    go(1); wheel = kit.add('cube', 'Wheel', (3, 3, 0), 4); mark = kit.attach(kit.add('cube', 'Mark', (4, 3, 0), .1), wheel)
    kit.turntable(wheel, 40, axis=axis); close(place(mark), (4, 3, 0))
    go(51); close(place(mark), wanted)
`)
}

func TestCamerasHoldTheirSubject(t *testing.T) {
	motion(t, `
C.scene.frame_end = 30
for options in ({}, {'side': 'front-left top', 'lens': 24}, {'side': 'top', 'ortho': True}, {'at': (0, -30, 2)}):
    camera = kit.camera(cube, **options); C.view_layer.update()
    assert C.scene.camera == camera and .8 < fill(camera, cube) < 1, (options, fill(camera, cube))
kit.keys(cube, at={1: (0, 0, 0), 15: (20, 5, 6), 30: (40, 0, 0)}, rz={1: 0, 30: 90}); go(7)
for follow, least in ((False, 0), (True, .5), ('pan', .3)):
    go(7); camera = kit.camera('Cube', 'front', follow=follow); assert C.scene.frame_current == 7
    for frame in range(1, 31):
        go(frame); assert least < fill(camera, cube) < 1, (follow, frame, fill(camera, cube))
kit.keys(cube, y={30: 9}); go(1); go(30); assert fill(camera, cube) < 1, 'it lost the subject'
runner = kit.add('cube', 'Runner'); rig = kit.bones('Root', [(0, 0, -.5), (0, 0, .5)], skin=runner)
kit.keys(rig, bone=0, x={1: 0, 30: 30}); camera = kit.camera(runner, follow=True)
go(20); low, high = kit.bounds(runner); assert low.x > 9, low
close(world_to_camera_view(C.scene, camera, (low + high) / 2).xy, (.5, .5))
assert kit.camera(cube, name='Camera') == D.objects['Camera']
`)
}

func TestAttachingMovesNothing(t *testing.T) {
	motion(t, `
import random
dice = random.Random(1)
def anywhere(): return [dice.uniform(-3, 3) for _ in range(3)]
rig = kit.bones('Arm', [(0, 0, 0), (0, 0, 2), (0, 2, 2)], 'upper lower'); kit.pose(rig, {'upper': (20, 30, 0)})
parts = [kit.add('cube', 'Part', anywhere(), 1, anywhere()) for _ in range(5)]
for part in parts: part.scale = [dice.uniform(.5, 2)] * 3
places = [place(part) for part in parts]
for _ in range(30):
    index = dice.randrange(5)
    kit.attach(parts[index], *dice.choice([(None,), (rig, 'LOWER'), (rig, True), *((one,) for one in parts[:index])]))
    for part, before in zip(parts, places): close(place(part), before)
kit.pose(rig, {'*': 0})
rig.data.bones['upper'].use_relative_parent = True; kit.pose(rig, {'upper': (30, 0, 0)}); before = place(parts[0])
close(place(kit.attach(parts[0], rig, 'upper')), before); kit.pose(rig, {'*': 0})
hand = kit.attach(kit.add('cube', 'Hand', (0, 2, 2)), rig, bone=True)
kit.pose(rig, {'upper': (0, 0, 90)}); close(place(hand), (-2, 0, 2))
refuses('its own child', lambda: kit.attach(rig, hand))
`)
}

func TestChainsReachAndPose(t *testing.T) {
	motion(t, `
for joints in ([(0, 0, 2), (.2, -.2, 1), (0, 0, 0)], [(1, 1, 1), (2, 1.3, 1.2), (3, 1, 1)], [(0, 0, 2), (0, 0, 1), (0, 0, 0)],
               [(0, 0, 0), (1, 0, 1), (2, 0, 1), (3, 0, 0)]):
    rig = kit.bones(f'Limb {len(D.objects)}', joints); kit.ik(rig, pole='top' if len(joints) > 3 else None)
    for index, joint in enumerate(joints[1:]): close(tail(rig, index), joint, .03)
for side, knee in ((None, (0, -.6, 1.2)), ('+x', (.6, 0, 1.2)), ((0, 5, 1), (0, .6, 1.2))):
    rig = kit.bones(f'Leg {side}', [(0, 0, 2), (0, 0, 1), (0, 0, 0)], 'thigh shin')
    kit.keys(kit.ik(rig, 'shin', pole=side), z={1: 0, 9: .4})
    go(9); close(tail(rig, 1), (0, 0, .4)); close(tail(rig, 0), knee, .01); go(1)
refuses('animated IK target', lambda: kit.pose(rig, {'thigh': (10, 0, 0)}))

worm = kit.add('cylinder', 'Worm', (5, 0, 2), (.3, .3, 4))
rig = kit.bones('Spine', [(5, 0, 0), (5, 0, 4)], 'spine', count=4, skin=worm)
assert C.object == cube and C.selected_objects == [cube], C.selected_objects
kit.bones(rig, [(5, 0, 4), (6, 0, 4)], 'nose', parent='spine4')
rig.rotation_euler.z = 1
kit.pose(worm, {'spine*': 0}, 1); kit.pose(rig, {'spine1': (0, 90, 0)}, 10, aim={'spine3': 'up', 'spine4': (7, 5, 1)})
close(tail(rig, 'spine4'), (5, 0, 4)); assert C.scene.frame_current == 1
go(10); close(tail(rig, 'spine3'), (7, 0, 1)); close(tail(rig, 'spine4'), (7, 1, 1)); assert kit.bounds(worm)[1].z < 2
refuses('cannot move', lambda: kit.pose(rig, at={'spine2': (0, 0, 0)}))

go(1); fan = kit.bones('Fan', [(0, 0, 0), (1, 0, 0)])
kit.keys(fan, bone=0, rz={1: 0, 9: 720}, z={1: 0, 9: 8}, ease='linear'); go(2); close(tail(fan, 0), (0, 1, 1))

go(1); arm = kit.bones('Arm', [(0, 0, 0), (1, .2, 0), (2, 0, 0)], 'upper fore'); kit.ik(arm)
kit.pose(arm, frame=1, at={'fore': (1, 0, 1)}); kit.pose(arm, frame=5, aim={'*': 'down'})
close(tail(arm, 'fore'), (1, 0, 1)); go(5); close(tail(arm, 'fore'), (0, 0, -2.04))
`)
}

func TestCopiesOfKeyedObjectsMoveInTheirOwnPlace(t *testing.T) {
	motion(t, `
ball = kit.keys(kit.add('cube', 'Ball'), at={1: (2, 0, 0), 9: (3, 0, 1)}, rz={1: 0, 9: 90})
moved, turned = kit.copy(ball, at=(0, 5, 0)), kit.copy(ball, at=(0, 5, 0), rot=90, parent=cube)
row, ring, mirrored = kit.repeat(ball, 3, step=(0, 2, 0)), kit.repeat(ball, 4, around=(0, 0, 0)), kit.mirror(ball)
assert not moved.parent and turned.parent == cube, (moved.parent, turned.parent)
for obj, start, end in ((ball, (2, 0, 0), (3, 0, 1)), (moved, (0, 5, 0), (1, 5, 1)), (turned, (0, 5, 0), (0, 6, 1)),
                        (row[2], (2, 4, 0), (3, 4, 1)), (ring[1], (0, 2, 0), (0, 3, 1)), (mirrored, (-2, 0, 0), (-3, 0, 1))):
    go(9); close(place(obj), end); go(1); close(place(obj), start)
go(1); car = kit.add('cube', 'Car'); kit.follow(car, kit.circle(3), 40)
second, opposite = kit.copy(car, at=(3, 0, 2)), kit.mirror(car); go(51)
close([*place(car), *place(second), *place(opposite)], (0, 3, 0, 0, 3, 2, 0, 3, 0), .02)
go(1); close(place(opposite), (-3, 0, 0), .02)
sprout = kit.keys(kit.add('cube', 'Sprout', (2, 0, 0)), scale={1: 0, 9: 1}, z={1: 0, 9: 1})
sprouts = kit.repeat(sprout, 4, around=(0, 0, 0)); go(9); close(place(sprouts[1]), (0, 2, 1))
close(sprouts[1].matrix_world.col[0].xyz, (0, 1, 0))
kit.scatter(moved, kit.add('plane', 'Field', (50, 0, 0), 2), 3); go(1); go(9); close(place(moved).x, 50, 1)
`)
}

func TestPosingARiggedCharacter(t *testing.T) {
	motion(t, `
rig = kit.bones('Figure', [(0, 0, 1), (0, 0, 1.5)], 'chest')
kit.bones(rig, [(.2, 0, 1.5), (.5, .02, 1.5), (.8, 0, 1.5), (.9, 0, 1.5)], 'upper_arm.L forearm.L hand.L', parent='chest')
kit.rig(cube, armature=rig); rig.location, rig.rotation_euler.z, rig.scale = (1, 0, 2), math.pi, (2, 2, 2)
kit.pose(cube, frame=1, at={'hand.l': (0, .5, 3)}); kit.pose(cube, frame=9, aim={'*arm.L': 'up'})
close(tail(rig, 'forearm.L'), (0, .5, 3))
go(9); close(tail(rig, 'forearm.L'), (.6, 0, 4.203))
`)
}
