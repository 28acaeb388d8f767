package toolset_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"burin/agent/tool"
	. "burin/blenderlink/blendertest"
)

func TestReceiptsSayWhatMatters(t *testing.T) {
	const (
		cube   = "cube = D.objects['Cube']\n"
		shader = "tree = D.materials['Material'].node_tree; shader = kit.principled('Material')\n"
		bolts  = "for i in range(410): C.collection.objects.link(o := D.objects.new('Bolt', D.meshes[0])); o.scale /= 20\n"
		cut    = cube + "m = cube.modifiers.new('Cut', 'BOOLEAN'); m.object = kit.add('cube', 'Cutter', at=%s, size=%g)"
		rig    = "bpy.ops.object.armature_add(); rig = C.object; rig.name = 'Rig'"
	)
	cases := []struct {
		prepare, code string
		want, not     []string
	}{
		{
			code: "for i in range(30): kit.add('cube', f'Bolt.{i:03}', (i / 9, 3, 1), 0.1)\n" +
				"kit.add('cube', 'Plinth', (2, 3, 0.5), (5, 1, 1))",
			want: []string{
				"+ object Plinth: 6 faces; x -0.5..4.5",
				"+ 30 objects: Bolt.000",
				"together x -0.05..3.272",
			},
			not: []string{"floating"},
		},
		{
			code: bolts + "kit.add('cube', 'Bolt.500', (2, 3, 0.5), (5, 1, 1)); kit.add('cube', 'Tag', (0, 0, 1), 0.01)",
			want: []string{"+ object Bolt.500: 6 faces; x -0.5..4.5", "+ object Tag: 6 faces", "398 of them together"},
		},
		{
			prepare: "for i in range(20): C.collection.objects.link(D.objects.new('Bolt', None))",
			code:    "D.batch_remove(D.objects)", want: []string{"- 23 objects: Camera, Cube, Light, Bolt …"},
		},
		{
			code: "kit.add('cube', 'Seat', (5, 0, 3)); kit.add('cube', 'Back', (5, 0, 4)); kit.add('cube', 'Hat', (0, 0, 1.5))",
			want: []string{"? floating, in touch with neither the ground nor the rest: Back, Seat\n"},
		},
		{code: cube + "cube.rotation_euler.z = math.pi / 2", want: []string{"rotation (0, 0, 0)° → (0, 0, 90)°"}},
		{
			prepare: "u = C.scene.unit_settings; u.scale_length, u.length_unit = 0.001, 'CENTIMETERS'",
			code:    cube + "cube.location.x = 250", want: []string{"→ (25, 0, 0) cm"},
		},
		{
			prepare: rig,
			code:    "c = C.object.pose.bones[0].constraints.new('IK'); c.target, c.chain_count = D.objects['Cube'], 2",
			want:    []string{"constraints[IK] added: IK", "target=Cube", "chain_count=2"},
		},
		{
			prepare: rig + "; rig.location.x = 3",
			code: cube + "cube.parent, cube.parent_type, cube.parent_bone = C.object, 'BONE', 'Bone'\n" +
				"cube.matrix_parent_inverse = C.object.matrix_world.inverted()",
			want: []string{"Rig", "parent_bone"}, not: []string{"matrix"},
		},
		{
			code: "C.view_layer.layer_collection.children[0].hide_viewport = True",
			want: []string{"~ collection Collection: hidden false → true"}, not: []string{"scene"},
		},
		{code: fmt.Sprintf(cut, "(5, 0, 0)", 1.0), want: []string{"? object Cube: the boolean Cut changes nothing"}},
		{code: fmt.Sprintf(cut, "(0, 0, 0)", 9.0), want: []string{"the boolean Cut leaves no faces"}},
		{
			code: fmt.Sprintf(cut, "(3, 0, 0)", 5.0),
			want: []string{"added: BOOLEAN", "object=Cutter"},
			not:  []string{"?"},
		},
		{
			prepare: shader + "tree.links.new(tree.nodes.new('ShaderNodeValue').outputs[0], shader.inputs['Roughness'])",
			code:    shader + "shader.inputs['Roughness'].default_value = 0.1",
			want:    []string{"Principled BSDF.Roughness is linked, so its new value has no effect"},
		},
		{
			code: shader + "a, b = (tree.nodes.new('ShaderNodeMath') for _ in 'ab')\n" +
				"tree.links.new(a.outputs[0], b.inputs[0]); tree.links.new(b.outputs[0], a.inputs[0])",
			want: []string{"is invalid"},
		},
		{
			code: "bpy.ops.export_scene.gltf(filepath=" + fmt.Sprintf("%q)", filepath.Join(t.TempDir(), "cube.glb")),
			want: []string{"cube.glb"}, not: []string{"INFO", "Draco", "deleted"},
		},
	}
	each(t, func(t *testing.T, b *bench) {
		b.runner.SetPolicy(tool.AskNothing)
		for _, c := range cases {
			b.Reset(t)
			b.User(
				t,
				"Prepare",
				"import numpy; vars(numpy).setdefault('bool', bool)\n"+c.prepare,
			) // the exporter of 3.4 needs the old name
			text := b.python(c.code).Text
			Contains(t, text, c.want...)
			for _, unwanted := range c.not {
				if strings.Contains(text, unwanted) {
					t.Errorf("%q is in:\n%s", unwanted, text)
				}
			}
		}
	})
}

func BenchmarkFaultsOfAHundredObjects(b *testing.B) {
	bench := newBench(b, Headless(b))
	bench.python("for i in range(100): kit.add('cube', f'Part{i}', (i % 10 + 2, i // 10, i % 3 + 0.5))")
	const annotate = `import time
summary = kit_module('entry').host.ChangeSummary('Object', 'added', ())
changes = {runtime('common.datablocks').uid(o): summary for o in D.objects}
start = time.perf_counter(); kit_module('analysis.notes').annotate(changes)
bpy.app.driver_namespace['ms'] = (time.perf_counter() - start) * 1000`
	var milliseconds float64
	for b.Loop() {
		bench.Script(b, annotate)
		_, _ = fmt.Sscan(bench.Eval(b, "bpy.app.driver_namespace['ms']"), &milliseconds)
	}
	b.ReportMetric(milliseconds, "ms")
}

func TestNodesAddedByAnyScriptAreLaidOut(t *testing.T) {
	const add = `
for i in range(5):
    tree.links.new(tree.nodes.new('ShaderNodeMath').outputs[0], kit.principled(owner).inputs[i + 1])`
	const places = "[tuple(n.location) for n in D.materials[%q].node_tree.nodes]"
	each(t, func(t *testing.T, b *bench) {
		theirs := b.Eval(t, fmt.Sprintf(places, "Material"))
		text := b.python("owner = D.materials['Material']; tree = owner.node_tree" + add).Text
		b.Expect(t, fmt.Sprintf(places, "Material")+"[:2]", theirs)
		b.Expect(t, "len(set("+fmt.Sprintf(places, "Material")+"))", "7")
		text += b.python("owner = D.materials.new('New'); owner.use_nodes = True; tree = owner.node_tree" + add).Text
		b.Expect(t, "len(set("+fmt.Sprintf(places, "New")+"))", "7")
		text += b.python("D.objects['Cube'].scale.x = 2").Text
		if history := b.Eval(
			t,
			"steps()",
		); strings.Contains(text+history, "location") ||
			strings.Count(history, "|") != 2 {
			t.Fatalf("the layout shows in the receipts or the steps:\n%s\n%s", text, history)
		}
	})
}
