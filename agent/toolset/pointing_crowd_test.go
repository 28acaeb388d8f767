package toolset_test

import (
	"testing"

	. "burin/blenderlink/blendertest"
)

// Turned, stretched and mirrored boxes, some of them hidden, under loops from several points of view.
const raysAgree = `
import math, random
from mathutils import Vector
rays, outlines = kit_module('pointing.rays'), kit_module('pointing.outlines')
dice = random.Random(1)
def three(low, high): return [dice.uniform(low, high) for _ in 'xyz']
for i in range(600):
    box = D.objects.new('Box', D.meshes['Cube']); C.scene.collection.objects.link(box)
    box.location, box.rotation_euler, box.scale = three(-40, 40), three(0, 6), three(-3, 3)
for box in C.scene.objects[:50]: box.hide_set(True)
hits = 0
for perspective in True, False, True, False:
    eye = Vector(three(-60, 60)); forward = -eye.normalized(); turn = forward.to_track_quat('-Z', 'Y')
    points = [(turn @ Vector((9 + 5 * math.cos(i / 5), 5 * math.sin(i / 5), 0)))[:] for i in range(31)]
    view = {'eye': eye[:], 'forward': forward[:], 'perspective': perspective}
    outline = outlines.Outline({'points': points, 'view': view})
    caster = rays.caster_for(outline)
    assert caster is not rays.into_scene
    for spot in outline.along(40) + outline.inside()[::8]:
        got, want = (cast(*outline.ray(spot), 1e9) for cast in (caster, rays.into_scene))
        assert (got and got.object) == (want and want.object), (got, want)
        if got:
            hits += 1
            assert (got.point - want.point).length < .01 and (got.normal - want.normal).length < .01, (got, want)
assert hits > 50, hits
bpy.ops.curve.primitive_bezier_circle_add(location=points[0])
assert rays.caster_for(outline) is rays.into_scene`

func TestAStrokeInACrowdMeetsWhatBlendersOwnRaysDo(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) { b.Script(t, raysAgree) })
}
