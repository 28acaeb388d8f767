package toolset_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	. "burin/blenderlink/blendertest"
)

// Creatures of boxes and balls.
var creatures = map[string]string{
	"humanoid": `box(0, 0, 1.15, .36, .2, .6); box(0, 0, 1.5, .08, .08, .14); ball(0, 0, 1.68, .22, .22, .26)
for s in (1, -1): box(s * .1, 0, .45, .13, .13, .9); box(s * .1, -.08, .03, .12, .26, .06); box(s * .52, 0, 1.38, .7, .1, .1)`,
	"quadruped": `box(0, 0, .75, .4, 1.2, .4); ball(0, .8, 1.05, .25, .5, .3); box(0, -.8, .85, .05, .45, .05)
for s in (1, -1): box(s * .14, .45, .3, .1, .1, .6); box(s * .14, -.45, .3, .1, .1, .6)`,
	"bird": `ball(0, 0, .5, .3, .7, .3); ball(0, -.4, .68, .16, .26, .16); box(0, .45, .5, .2, .3, .02)
for s in (1, -1): box(s * .5, 0, .55, .8, .25, .03); box(s * .07, .05, .2, .03, .03, .4)`,
	"fish":  "ball(0, 0, 0, 1.4, .25, .5); box(-.85, 0, 0, .4, .02, .45)",
	"chain": "box(0, 0, 0, 2, .1, .1)",
}

const assemble = `parts = []
def box(*n): parts.append(kit.add('cube', 'Body', n[:3], n[3:]))
def ball(*n): parts.append(kit.add('sphere', 'Body', n[:3], n[3:], segments=12))
%s
bpy.ops.object.select_all(action='DESELECT')
for part in parts: part.select_set(True)
C.view_layer.objects.active = body = parts[0]; bpy.ops.object.join(); bpy.ops.object.transform_apply()
bm = bmesh.new(); bm.from_mesh(body.data); bmesh.ops.subdivide_edges(bm, edges=bm.edges, cuts=3, use_grid_fill=True); bm.to_mesh(body.data)
body.location, body.rotation_euler, body.scale = (30, -8, 5), (0.4, 0.3, 2), (2, 2.5, 2.2)`

const poseIt = `body, rig = D.objects['Body'], D.objects['Body Rig']
def shape(): return [body.matrix_world @ v.co for v in body.evaluated_get(C.evaluated_depsgraph_get()).data.vertices]
rest = [body.matrix_world @ v.co for v in body.data.vertices]
assert max((a - b).length for a, b in zip(rest, shape())) < 0.02, 'the rig moved the mesh'
low, high = (Vector(body.bound_box[i]) for i in (0, 6))
for bone in rig.data.bones:
    for end in (bone.head_local, bone.tail_local):
        p = body.matrix_world.inverted() @ rig.matrix_world @ end
        assert all(low[i] - 1e-3 <= p[i] <= high[i] + 1e-3 for i in range(3)), f'{bone.name} sticks out'
        assert body.closest_point_on_mesh(p)[1] and (body.closest_point_on_mesh(p)[1] - p).length < 0.22, f'{bone.name} is far from the body'
assert all(sum(g.weight for g in v.groups) > 0 for v in body.data.vertices), 'a vertex has no weight'
chains = [(bone, c) for bone in rig.pose.bones for c in bone.constraints]
assert chains
for bone, ik in chains:
    target = rig.pose.bones[ik.subtarget]; root = bone.parent_recursive[ik.chain_count - 2].head if ik.chain_count > 1 else bone.head
    reach = root - bone.tail
    target.matrix = Matrix.Translation(reach * 0.25 + reach.orthogonal().normalized() * reach.length * 0.3) @ target.matrix
    moved = [(a - b).length for a, b in zip(rest, shape())]
    assert max(moved) > reach.length * 0.15 and min(moved) < 0.02, f'{bone.name} does not pose: {max(moved)}'
    assert ik.chain_count == 1 or (bone.tail - target.head).length < reach.length * 0.1, f'{bone.name} misses its target'
    target.location = (0, 0, 0); C.view_layer.update()`

func TestRigsFitAndPose(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		for kind, parts := range creatures {
			b.Reset(t)
			b.User(t, "Model", fmt.Sprintf(assemble, parts))
			Contains(t, b.call("rig_character", args{"mesh_name": "Body", "rig_type": kind}).Text, "ik_")
			b.Script(t, "# "+kind+"\n"+poseIt)
			if end := map[string]string{"quadruped": "y", "fish": "x"}[kind]; end != "" {
				b.Expect(
					t,
					"(D.objects['Body'].matrix_world.inverted() @ (r := D.objects['Body Rig']).matrix_world @ r.data.bones['head'].head_local)."+end+" > 0.3",
					"True",
				)
			}
		}
		b.Reset(t)
		b.User(t, "Model", fmt.Sprintf(assemble,
			creatures["humanoid"])+"\nkit.rig(body, ik=False); body.vertex_groups.clear(); body.modifiers.clear()")
		Contains(t, b.call("rig_character", args{"mesh_name": "Body", "armature": "Body Rig"}).Text, "ik_shin.L",
			"ik_forearm.R", "ik_chest")
		b.Script(t, poseIt)

		// Blender's solver gives up on a mesh this small.
		b.User(t, "Model", "bpy.ops.mesh.primitive_monkey_add(size=0.00002); C.object.name = 'Tiny'")
		Contains(t, b.call("rig_character", args{"mesh_name": "Tiny", "rig_type": "chain"}).Text,
			"follow the nearest bones")
		b.Expect(t, "min(sum(g.weight for g in v.groups) for v in D.objects['Tiny'].data.vertices) > 0", "True")
	})
}

func TestKitHelpers(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		text := b.python(`ball = kit.add('sphere', 'Ball', (0, 0, 9), 0.5, material='Material'); kit.rest(ball, 'Cube')
kit.rest(kit.add('cone', 'Cone', (5, 0, 9), (1, 1, 2)))
kit.aim('Camera', ball)
kit.keys('Light', 'location', {1: (0, 0, 0), 11: (10, 0, 0)}, 'LINEAR'); C.scene.frame_set(3)
print(round(D.objects['Light'].location.x, 3), round(D.objects['Camera'].matrix_world.col[2].xyz.angle(D.objects['Camera'].location - ball.location), 2))`).Text
		Contains(t, text, "2.0 0.0", "z 1..1.5", "x 4.5..5.5, y -0.5..0.5, z 0..2")
	})
}

func TestKitHelpersTakeNamesAndChangeNoMoreThanTheyMust(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.User(t, "Prepare", "D.objects['Cube'].rotation_euler.z = 7; D.objects['Light'].keyframe_insert('scale')")
		result := b.python(`import kit
from kit import rest
rest('Cube', 3); kit.aim('Camera', 'Cube')
print(kit.bounds('Cube')[0].z, kit.bounds(['Cube'])[1].z, len(kit.fcurves('Light')), kit.principled('Material').type)`)
		changed := result.Receipt.Changed
		Contains(t, fmt.Sprint(result.Text, len(changed), changed[0].What, changed[1].What),
			"3.0 5.0 3 BSDF_PRINCIPLED", "2 [rotation] [location]")
		b.Expect(t, "'kit' in __import__('sys').modules", "False")
	})
}

func Benchmark500Primitives(b *testing.B) {
	tools := newBench(b, Headless(b))
	seconds := func(add string) float64 {
		tools.Reset(b)
		text := tools.python(
			"import time; start = time.perf_counter()\nfor i in range(500): " + add + "\nC.view_layer.update(); print(time.perf_counter() - start)",
		).Text
		elapsed, _ := strconv.ParseFloat(strings.Fields(text)[0], 64)
		return elapsed
	}
	for b.Loop() {
		b.ReportMetric(
			seconds("bpy.ops.mesh.primitive_cube_add(location=(i, 0, 0))")/seconds("kit.add('cube', at=(i, 0, 0))"),
			"x-faster",
		)
	}
}
