package toolset_test

import (
	"fmt"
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
			creatures["humanoid"])+"\nkit.rig(body, 'Biped', ik=False)\n"+
			"body.vertex_groups.clear(); body.modifiers.clear()")
		Contains(t, b.call("rig_character", args{"mesh_name": "Body", "armature": "Body Rig"}).Text, "ik_shin.L",
			"ik_forearm.R", "ik_chest")
		b.Script(t, poseIt)

		// Blender's solver would give up on a mesh of this size.
		b.User(t, "Model", "bpy.ops.mesh.primitive_monkey_add(size=0.00002); C.object.name = 'Tiny'")
		Contains(t, b.call("rig_character", args{"mesh_name": "Tiny", "rig_type": "chain"}).Text,
			"Tiny Rig moves Tiny")
		b.Expect(t, "min(sum(g.weight for g in v.groups) for v in D.objects['Tiny'].data.vertices) > 0", "True")
	})
}

// The head is lower than the rump and the tail.
const bull = `box(0, 0, .75, .4, 1.2, .4); ball(0, -.8, .62, .3, .55, .3); box(0, .75, .95, .04, .4, .04)
for s in (1, -1): box(s * .14, .45, .3, .1, .1, .6); box(s * .14, -.45, .3, .1, .1, .6)`

func TestRigFindsTheFront(t *testing.T) {
	cases := []struct{ kind, parts, degrees, want string }{
		{"humanoid", creatures["humanoid"], "0, 0, 90", "faces +X, with +Z up"},
		{"humanoid", creatures["humanoid"], "0, 0, 180", "faces +Y, with +Z up"},
		{"humanoid", creatures["humanoid"], "-90, 0, 0", "faces +Z, with +Y up"},
		{"quadruped", bull, "0, 0, 180", "faces +Y, with +Z up"},
		{"quadruped", bull, "0, 0, -90", "faces -X, with +Z up"},
	}
	each(t, func(t *testing.T, b *bench) {
		for _, c := range cases {
			b.Reset(t)
			b.User(t, "Model", fmt.Sprintf(assemble, c.parts)+fmt.Sprintf(`
body.matrix_basis = Matrix()
body.rotation_euler = [math.radians(a) for a in (%s)]
bpy.ops.object.transform_apply()`, c.degrees))
			Contains(t, b.call("rig_character", args{"mesh_name": "Body", "rig_type": c.kind}).Text, c.want)
		}
	})
}

func TestRigIsNotMisledByWhatSticksOut(t *testing.T) {
	cases := []struct{ kind, parts, check string }{
		{ // a sword and a backpack
			"humanoid", creatures["humanoid"] + "\nbox(.85, -.5, 1.38, .02, 1, .06); box(0, .22, 1.3, .3, .24, .4)",
			"abs(at('hand.L').y) < 0.06 and abs(at('neck').y) < 0.06 and abs(at('chest').y) < 0.1",
		},
		{ // a tail that lies on the ground
			"quadruped", bull + "\nbox(0, .95, .5, .04, .04, .9); box(0, 1.5, .03, .2, 1.1, .06)",
			"abs(at('foot.L').y - 0.45) < 0.06 and abs(at('hand.L').y + 0.45) < 0.06",
		},
		{ // knees that are thicker on the outside must still fold straight ahead
			"humanoid", creatures["humanoid"] + "\nfor s in (1, -1): box(s * .17, 0, .5, .05, .1, .15)",
			"(D.objects['Body Rig pole_shin.L'].matrix_world.translation - at('shin.L')).normalized().y < -0.98",
		},
	}
	each(t, func(t *testing.T, b *bench) {
		for _, c := range cases {
			b.Reset(t)
			b.User(t, "Model", fmt.Sprintf(assemble, c.parts)+"\nbody.matrix_basis = Matrix()")
			told := b.call("rig_character", args{"mesh_name": "Body", "rig_type": c.kind}).Text
			Contains(t, told, "faces -Y")
			b.Script(t, fmt.Sprintf(`rig = D.objects['Body Rig']
def at(bone): return rig.matrix_world @ rig.data.bones[bone].head_local
assert %s, %q`, c.check, told))
		}
	})
}

func TestRigHoldsSplitPartsTogether(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.User(t, "Model", fmt.Sprintf(assemble, bull)+`
bmesh.ops.split_edges(bm, edges=bm.edges); bm.to_mesh(body.data)
root = D.objects.new('Bull', None); C.scene.collection.objects.link(root)
root.rotation_euler.z, root.scale, body.parent = 1, (.01, .02, .01), root
for face in body.data.polygons: face.material_index = face.center.y > 0
for name in 'AB': body.data.materials.append(D.materials.new(name))
bpy.ops.mesh.separate(type='MATERIAL')`)
		Contains(t, b.call("rig_character", args{"mesh_name": "Bull", "rig_type": "quadruped"}).Text, "Body.001")
		b.Script(t, `rig = D.objects['Bull Rig']
for bone in rig.pose.bones: bone.location.x = 0.003 * bone.name.startswith('ik_')
posed, moved = {}, 0
for part in (D.objects['Body'], D.objects['Body.001']):
    for rest, now in zip(part.data.vertices, part.evaluated_get(C.evaluated_depsgraph_get()).data.vertices):
        moved = max(moved, (rest.co - now.co).length)
        gap = (posed.setdefault(rest.co[:], now.co.copy()) - now.co).length
        assert gap < 1e-3, f'torn by {gap} at {rest.co}'
assert moved > 0.02, moved`)
	})
}

func TestRigSolvesWhatIsNotPainted(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.User(t, "Model", fmt.Sprintf(assemble, bull)+"\nbody.vertex_groups.new(name='head').add([0], 0.5, 'ADD')")
		told := b.call("rig_character", args{"mesh_name": "Body", "rig_type": "quadruped"}).Text
		if strings.Contains(told, "without weight") {
			t.Errorf("one painted vertex kept the solver from the others: %s", told)
		}
		b.Expect(t, "[item.weight for item in D.objects['Body'].data.vertices[0].groups]", "[0.5]")
	})
}

func TestRigTakesCorrections(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.User(t, "Model", fmt.Sprintf(assemble, creatures["humanoid"])+"\nbody.matrix_basis = Matrix()")
		Contains(t, b.call("rig_character", args{"mesh_name": "Body"}).Text, "faces -Y", "shin.L (0.1,")
		Contains(
			t,
			b.call("rig_character", args{"mesh_name": "Body", "facing": "+Y"}).Text,
			"faces +Y",
			"shin.L (-0.1,",
		)
		knee := args{"mesh_name": "Body", "joints": args{"left knee": []float64{-0.1, 0.04, 0.4}}}
		Contains(t, b.call("rig_character", knee).Text, "shin.L (-0.1,0.04,0.4)", "shin.R (0.1,", "new IK and weights.")
		b.Expect(t, "len(D.armatures), sum('pole_' in o.name for o in D.objects)", "(1, 5)")
		b.Script(t, poseIt)

		b.User(t, "Paint", "D.objects['Body'].vertex_groups['head'].add([0], 0.25, 'REPLACE')")
		Contains(t, b.call("rig_character", knee).Text, "painted weights of Body stay")
		b.Expect(t, "D.objects['Body'].vertex_groups['head'].weight(0)", "0.25")

		for want, wrong := range map[string]args{
			"use +x, -x":               {"facing": "north"},
			"there is no joint 'wing'": {"joints": args{"wing": []int{0, 0, 0}}},
			"three numbers":            {"joints": args{"head": []int{0, 0}}},
		} {
			wrong["mesh_name"] = "Body"
			Contains(t, b.try("rig_character", wrong).Text, want)
		}
	})
}
