package toolset_test

import "testing"

// keyedChecks makes an object with each kind of motion, and records where its corners and its child are over time.
const keyedChecks = `
def in_strip(obj):
    data = kit.keys(obj, at={1: (1, 2, 3), 9: (4, 2, 5)}, rz={1: 10, 9: 80}).animation_data
    data.nla_tracks.new().strips.new('Walk', 1, data.action); data.action = None
def driven(obj): obj.driver_add('location', 0).driver.expression = 'frame'
def tumbling(obj):
    obj.rotation_mode = 'QUATERNION'
    kit.keys(obj, 'rotation_quaternion', {1: (1, 0, 0, 0), 9: (.5, .5, .5, .5)})
def by_hand(obj):
    for frame in (1, 9): obj.location.z = frame; obj.keyframe_insert('location', frame=frame)
MOTIONS = {
    'slides': lambda obj: kit.keys(obj, at={1: (1, 2, 3), 9: (4, 2, 5)}), 'by hand': by_hand, 'driven': driven,
    'spins': lambda obj: kit.keys(obj, z={1: 3, 9: 5}, rz={1: 10, 9: 730}), 'tumbling': tumbling, 'strip': in_strip,
    'rolls': lambda obj: kit.keys(obj, x={1: 3, 9: 5}, rx={1: 10, 9: 200}),
    'grows': lambda obj: kit.keys(obj, scale={1: 2, 9: 3}),
    'follows': lambda obj: kit.follow(obj, [(0, 0, 2), (3, 1, 2), (5, 5, 3)], 9),
}
def moving(kind):
    D.batch_remove([obj for obj in D.objects if obj != cube]); go(3)
    obj = kit.add('cube', kind, (3, 4, 5), rot=30); obj.scale = 2, 2, 2
    kit.add('cube', 'Child', (0, 0, 1), .3, parent=obj); MOTIONS[kind](obj)
    return obj
def film(obj):
    frames = []
    for frame in (1, 6, 9, 3):
        go(frame); frames += [one.matrix_world @ v.co for one in (obj, *obj.children) for v in one.data.vertices]
    return frames
def same(obj, wanted, what):
    worst = max((a - b).length for a, b in zip(film(obj), wanted, strict=True))
    assert worst < 2e-3, (obj.name, what, worst)
`

func TestHelpersTakeAnObjectsMotionAlong(t *testing.T) {
	motion(t, keyedChecks+`
for kind in MOTIONS:
    for work in (lambda: kit.place(obj, on=cube), lambda: kit.place(obj, at=(9, 9), on=0, facing='+x'),
                 lambda: kit.around([obj], cube, angle=70)):
        obj = moving(kind); before, start = film(obj), obj.matrix_world.copy()
        work(); change = kit.placement.space.world(obj) @ start.inverted()
        assert change.translation.length > .1, kind
        same(obj, [change @ point for point in before], 'placed')
    obj = kit.place(moving(kind), at=(5, 5), on=1); go(9); go(3); close(kit.bounds(obj)[0].z, 1)
    assert sum(one.type == 'CURVE' for one in D.objects) == (kind == 'follows')
    assert bool(obj.parent) == (kind in ('strip', 'driven')), kind

    obj = moving(kind); before = film(obj)
    same(kit.apply(obj), before, 'applied'); close(obj.scale, (1, 1, 1))
    holder = kit.group('Holder', obj, at=(1, 1, 1), rot=(20, 0, 50)); before = film(obj)
    same(kit.attach(obj, None), before, 'detached'); assert obj.parent != holder

    obj = moving(kind); before = film(obj); low = kit.bounds(obj)[0].z
    kit.origin(obj, 'bottom'); after = film(obj); close(place(obj).z, low)
    for a, b in list(zip(after, before))[0 if kind in ('slides', 'by hand', 'driven', 'follows') else -16:]: close(a, b)

    if kind != 'follows':
        obj = moving(kind); go(9); end = place(obj); go(3); kit.aim(obj, cube)
        go(9); close(place(obj), end); go(3); close(place(obj).normalized(), obj.matrix_world.col[2].xyz.normalized())

obj = moving('slides'); twin = obj.copy(); C.collection.objects.link(twin); kit.rest(obj)
go(9); close(place(twin), (4, 2, 5))
holder = kit.group('Holder', obj, rot=40); holder.scale *= 3; before = film(obj)
kit.origin(kit.apply(holder), (7, 7, 7)); same(obj, before, 'its parent applied')
eye = kit.attach(kit.placement.space.new_empty('Eye', (1, 2, 3)), holder); eye.constraints.new('TRACK_TO').target = cube
close(place(kit.place(eye, at=(5, 6, 2))), (5, 6, 2))
ball = kit.add('sphere', segments=160); kit.rest(ball); ball.data.vertices[0].co.z = -2; close(kit.rest(ball).location.z, 2)
refuses('before you set keys', lambda: kit.apply(moving('rolls'), 'rotation'))
refuses('scale of 0', lambda: kit.origin(kit.keys(moving('slides'), scale={3: 0, 9: 1})))
half = kit.faces(kit.add('cube', 'Half', (.5, 0, 0)), facing='left').delete()
kit.mirror(kit.keys(half, rz={3: 0, 9: 90})); close(kit.bounds(half)[0], (-1, -.5, -.5))
go(9); close(kit.bounds(half)[0], (0, -1.5, -.5))
`)
}
