package addon_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

// expectTakenBack checks that an edit is named, that it is rolled back if it fails, and that undo and redo cover it.
// State is a Python expression for what the edit changes.
func expectTakenBack(t *testing.T, b *Blender, code, state, named string) *blenderlink.Receipt {
	t.Helper()
	before := b.Eval(t, state)
	u := begin(t, b.Link, "test")
	if left := u.expect(code+"\n1/0", blenderlink.Failed).Receipt; !left.Empty() {
		t.Fatalf("%s\nafter the rollback, the receipt says: %+v", code, left)
	}
	b.Expect(t, state, before)
	u.run(code)
	receipt := u.end()
	Contains(t, brief(receipt), named)
	after := b.Eval(t, state)
	if after == before || receipt.Steps != 1 {
		t.Fatalf("%s\nmade %d steps, and took %s from %s to %s", code, receipt.Steps, state, before, after)
	}
	b.Script(t, ctrlZ)
	b.Expect(t, state, before)
	b.Script(t, ctrlShiftZ)
	b.Expect(t, state, after)
	b.Script(t, ctrlZ)
	return receipt
}

func TestAWriteIsSeenHoweverItIsSpelled(t *testing.T) {
	spellings := []string{
		"place = cube.location; place += Vector((1, 0, 0))",
		"places = [cube.location]; places[0] += Vector((1, 0, 0))",
		"cube.location.negate()",
		"flip = cube.location.negate; flip()",
		"cube.matrix_basis[0][3] = 7",
		"cube.matrix_basis.col[3][0] = 7",
		"setattr(cube, 'location', (7, 0, 0))",
		"cube.__setattr__('location', (7, 0, 0))",
		"import operator; operator.setitem(cube.location, 0, 7)",
		"import functools; functools.partial(setattr, cube, 'location')((7, 0, 0))",
		"list(map(setattr, [cube], ['location'], [(7, 0, 0)]))",
		"for cube.location.x in (7,): pass",
		"exec('cube.location.x = 7')",
		"exec(compile('cube.location.x = 7', 'other', 'exec'))",
		"eval('cube.location.negate()')",
		"D.objects.foreach_set('location', [7] * 9)",
		"len = cube.location.negate; len()",
		"class A:\n  def __move(self): cube.location.x = 7\n  def go(self): self.__move()\nA().go()",
	}
	Each(t, func(t *testing.T, b *Blender) {
		b.User(t, "Place", moveCube)
		for _, code := range spellings {
			expectTakenBack(t, b, cube+code, "D.objects['Cube'].location[:]", "~Object Cube: location")
		}
	})
}

func TestAMethodThatWritesOnlyIfAskedIsSeenThen(t *testing.T) {
	b := Headless(t)
	b.User(t, "Add", "m = D.meshes['Cube']; m.edges.add(1); m.edges[12].vertices = m.edges[0].vertices")
	Equal(t, play(t, b, "D.meshes['Cube'].update()").Steps, 0)
	expectTakenBack(t, b, "D.meshes['Cube'].update(calc_edges=True)", "len(D.meshes['Cube'].edges)", "Mesh Cube")
}

func TestEditsThatBlenderDoesNotReportAreLikeAnyOther(t *testing.T) {
	const bones = `bpy.ops.object.armature_add(); C.object.data.name = 'Rig'; bpy.ops.object.mode_set(mode='EDIT')
C.object.data.edit_bones.new('Arm').tail.x = 1; bpy.ops.object.mode_set(mode='OBJECT')`
	const hidden = `c = D.collections.new('Off'); C.scene.collection.children.link(c)
for i in range(250): c.objects.link(D.objects.new(f'Away{i}', D.meshes.new('M')))
C.view_layer.layer_collection.children['Off'].exclude = True`
	Each(t, func(t *testing.T, b *Blender) {
		stroke := "D.grease_pencils[0].layers[0].frames[0].strokes"
		pencil, draw := "bpy.ops.object.gpencil_add(type='STROKE')", stroke+".new().points.add(3)"
		if b.AtLeast("4.3") {
			drawing := "D.objects['Stroke'].data.layers[-1].frames[0].drawing"
			stroke = drawing + ".strokes"
			pencil, draw = "bpy.ops.object.grease_pencil_add(type='STROKE')", drawing+".add_strokes([3])"
		}
		const skin = "D.meshes['Cube'].skin_vertices[0].data[0]"
		writeUV := "layer.data[0].uv.x = 7"
		if b.AtLeast("3.5") {
			writeUV = "layer.uv[0].vector.x = 7"
		}
		cases := []struct {
			prepare, code, state, named string
			changed                     int
		}{
			{pencil, draw, "len(" + stroke + ")", ": layers", 1},
			{"", stroke + "[0].cyclic = True", stroke + "[0].cyclic", ": layers", 1},
			{
				bones,
				"bpy.ops.object.mode_set(mode='EDIT'); e = C.object.data.edit_bones; e['Arm'].parent = e['Bone']",
				"D.armatures['Rig'].bones['Arm'].parent is None", "~Armature Rig: bones", 1,
			},
			{
				"D.meshes['Cube'].uv_layers.new(name='B')", "D.meshes['Cube'].uv_layers['B'].active_render = True",
				"D.meshes['Cube'].uv_layers['B'].active_render", "~Mesh Cube: uv_layers", 1,
			},
			{
				"",
				"layer = D.meshes['Cube'].uv_layers[0]; " + writeUV,
				"D.meshes['Cube'].uv_layers[0].data[0].uv.x",
				"~Mesh Cube",
				1,
			},
			{
				"D.objects['Cube'].modifiers.new('S', 'SKIN')",
				skin + ".radius = (1, 1)",
				skin + ".radius[:]",
				"~Mesh Cube: skin",
				1,
			},
			{"", "C.scene.cursor.location.x = 3", "C.scene.cursor.location.x", "~Scene Scene: cursor", 1},
			{"", "C.tool_settings.use_snap = True", "C.tool_settings.use_snap", "~Scene Scene: tool_settings", 1},
			{
				hidden, "def work():\n  for o in D.collections[-1].objects: o.modifiers.new('B', 'BEVEL')\nwork()",
				"sum(len(o.modifiers) for o in D.objects)", "~Object Away249: modifiers", 250,
			},
			{
				"for i in range(200): D.materials.new('Z')", "for m in D.materials[-200:]: m.asset_mark()",
				"sum(bool(m.asset_data) for m in D.materials)", "~Material Z.199", 200,
			},
		}
		for _, c := range cases {
			if strings.HasSuffix(c.state, "cyclic") && !b.AtLeast("4.3") {
				continue
			}
			b.User(t, "Prepare", c.prepare)
			Equal(t, len(expectTakenBack(t, b, c.code, c.state, c.named).Changed), c.changed)
		}
	})
}

func TestWhatCannotBeDescribedIsStillNamed(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		receipt := play(t, b, "D.objects['Cube'].modifiers.clear()")
		Equal(t, fmt.Sprint(receipt.Changed[0].Details, receipt.Steps), "[{touched touched <nil> clear}] 1")
		receipt = play(t, b, "bpy.ops.object.location_clear()")
		Equal(t, fmt.Sprint(receipt.Unexplained, receipt.Steps), "[bpy.ops.object.location_clear] 1")
		receipt = play(t, b, "kit.node('Material', 'ShaderNodeValue'); exec(compile('pass', 'other', 'exec'))")
		Equal(t, fmt.Sprint(receipt.Incomplete, receipt.Unexplained), "false []")
		begin(t, b.Link, "test").expect("C.space_data.shading.show_xray = True; 1/0", blenderlink.Failed)
		b.Expect(t, "C.space_data.shading.show_xray", "False")
		receipt = play(t, b, "C.space_data.shading.show_xray = True")
		Equal(t, receipt.Outside[0].Detail, "View3DShading.show_xray")
		Equal(t, receipt.Steps, 0)
	})
}

var readingScripts = []string{
	"def names(): return sorted(D.objects.keys())\nprint(names())",
	"n = 0\nfor o in D.objects:\n  n += 1\nrows = {}; rows['n'] = n; rows['n'] += 1",
	"class Row:\n  def __init__(self, o): self.place = o.location.copy(); self.place.x += 1\n[Row(o) for o in D.objects]",
	"import json, collections, re, numpy; json.dumps(collections.Counter(re.sub('a', '', o.type) for o in D.objects))",
	"o = D.objects['Cube'].evaluated_get(C.evaluated_depsgraph_get()); m = o.to_mesh(); m.transform(o.matrix_world)",
	"bm = bmesh.new(); bm.from_mesh(D.meshes[0]); bmesh.ops.triangulate(bm, faces=bm.faces); bm.verts.new(); bm.free()",
	"from bpy_extras.object_utils import world_to_camera_view as see; see(C.scene, C.scene.camera, Vector())",
	"print(kit.bounds('Cube'), kit.fcurves('Cube'), bpy.ops.object.join.poll(), D.objects['Cube'].children)",
	"with C.temp_override(**C.copy()): C.scene.ray_cast(C.evaluated_depsgraph_get(), (0, 0, 9), (0, 0, -1))",
	"try: import not_installed\nexcept ImportError: pass",
	"import os, pathlib; print(list(map(str, pathlib.Path(bpy.app.binary_path).parts)), os.path.exists(D.filepath))",
}

func TestAScriptThatOnlyReadsKeepsTheRedoHistory(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		b.User(t, "First", moveCube)
		b.User(t, "Second", moveCube)
		b.Script(t, ctrlZ)
		for _, code := range readingScripts {
			if receipt := play(t, b, code); !receipt.Empty() || steps(t, b) != "*First | Second" {
				t.Fatalf("%s\nleft the steps %q and the receipt %+v", code, steps(t, b), receipt)
			}
		}
		// The step under a first write must not share its vertices with the script.
		before := b.Scene(t)
		output := begin(t, b.Link, "test").run("print('once'); v = D.meshes['Cube'].vertices[0]; v.co.z = 5").Output
		Equal(t, output, "once\n")
		b.Expect(t, "D.meshes['Cube'].vertices[0].co.z", "5.0")
		b.Script(t, ctrlZ)
		b.Expect(t, "oracle()", before)
	})
}

func TestAScriptReadsTheSameInEveryMode(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		for _, mode := range []string{"EDIT", "SCULPT", "VERTEX_PAINT"} {
			b.User(t, "Mode", "bpy.ops.object.mode_set(mode='"+mode+"')")
			u := begin(t, b.Link, "test")
			Equal(t, u.run("print(len(C.object.data.uv_layers.active.data), C.mode)").Output, "24 OBJECT\n")
			Equal(t, u.end().Steps, 0)
			b.Expect(t, "C.object.mode", mode)
		}
	})
}

func TestLinkedDataIsPutBackOrSaidToRemain(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		library := filepath.Join(t.TempDir(), "set.blend")
		b.User(t, "Link", fmt.Sprintf(`prop = D.objects.new('Prop', D.meshes['Cube'].copy())
D.libraries.write(%[1]q, {prop}); D.objects.remove(prop)
with D.libraries.load(%[1]q, link=True) as (_, wanted): wanted.objects = ['Prop']
C.scene.collection.objects.link(wanted.objects[0])`, library))
		receipt := expectTakenBack(t, b, "D.objects['Prop'].location.x = 4", "D.objects['Prop'].location.x",
			"~Object Prop")
		Equal(t, receipt.Outside[0].Kind+" "+receipt.Outside[0].Detail, "linked Prop from set.blend")

		u := begin(t, b.Link, "test")
		left := u.expect("D.objects['Prop'].modifiers.new('B', 'BEVEL'); 1/0", blenderlink.Failed).Receipt
		Equal(t, brief(left), "~Object Prop: modifiers")
		left = u.expect("D.objects.remove(D.objects['Prop']); 1/0", blenderlink.Failed).Receipt
		back := b.Eval(t, "'Prop' in C.scene.objects and not getattr(D.objects['Prop'], 'is_missing', False)") == "True"
		Equal(t, brief(left), map[bool]string{true: "", false: "-Object Prop"}[back])
	})
}

func TestAnUndoStackInAnUnknownFormRefusesEdits(t *testing.T) {
	b := Headless(t)
	const module = "import re; steps = runtime('undo.steps'); "
	b.Script(t, module+"steps.known, steps._STEP = steps._STEP, re.compile('another form')")
	defer b.Script(t, module+"steps._STEP = steps.known")
	_, err := begin(t, b.Link, "test").Send(blenderlink.Call{Code: addCube})[0].Wait()
	Contains(t, fmt.Sprint(err), "update Burin")
	b.Expect(t, "names()", factory)
}

func TestOneUndoWhileSculptingWithDyntopo(t *testing.T) {
	OldestAndNewestWindow(t, func(t *testing.T, b *Blender) {
		b.User(t, "Prepare", "uv = D.meshes['Cube'].uv_layers; uv.remove(uv[0])") // Dyntopo does not return beside UVs
		b.User(t, "Mode", "bpy.ops.object.mode_set(mode='SCULPT')")
		b.Script(t, "bpy.ops.sculpt.dynamic_topology_toggle()")
		stroke(t, b)
		const state = "names(), C.mode, C.object.use_dynamic_topology_sculpting"
		const vertices = "bpy.ops.ed.flush_edits() and len(D.meshes['Cube'].vertices)"
		const sculpting = "('" + factory + "', 'SCULPT', True)"
		play(t, b, "print(1)")
		sculpted := b.Eval(t, vertices)
		u := begin(t, b.Link, "failing")
		u.expect(addCube+"\n1/0", blenderlink.Failed)
		u.end()
		b.Expect(t, state, sculpting)
		play(t, b, addCube, "print(1)", "D.objects['Light'].location.x = 0")
		_, err := b.Link.Undo(t.Context(), 1, false)
		Must(t, err)
		b.Expect(t, state, sculpting)
		Equal(t, play(t, b, addCube, "D.objects['Light'].location.x = 0").Steps, 1)
		b.Press(t, "ctrl+z")
		Eventually(t, "the turn is undone", func() bool { return b.Eval(t, state) == sculpting })
		b.Expect(t, vertices, sculpted)
	})
}
