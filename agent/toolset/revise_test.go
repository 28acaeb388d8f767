package toolset_test

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

const flange = `COUNT = 4  # 3..24
HEIGHT = 0.1
group = D.collections.new("Flange")
C.scene.collection.children.link(group)
plate = kit.add("cylinder", "Plate", (5, 0, 0), (2, 2, 0.1), material="dark oak")
for i in range(COUNT):
    bolt = kit.add("cylinder", "Bolt", (i * 0.2, 0, 0.1), (0.1, 0.1, HEIGHT), parent=plate, material="steel")
    C.collection.objects.unlink(bolt)
    group.objects.link(bolt)
`

const census = `[sorted(c.keys()) for c in (D.objects, D.meshes, D.materials, D.collections, D.node_groups, D.actions)]`

func edits(pairs ...string) (list []args) {
	for i := 0; i < len(pairs); i += 2 {
		list = append(list, args{"old": pairs[i], "new": pairs[i+1]})
	}
	return list
}

func (b *bench) set(name string, values args) tool.Result {
	b.t.Helper()
	return b.call(toolset.Revise, args{"name": name, "values": values})
}

// refuses expects a revision to fail with these words, and to leave the scene as it is.
func (b *bench) refuses(arguments args, words ...string) {
	b.t.Helper()
	before := b.Eval(b.t, "oracle()")
	result := b.try(toolset.Revise, arguments)
	if result.Status == tool.OK || result.Err != nil {
		b.t.Fatalf("%v: %s, %v: %s", arguments, result.Status, result.Err, result.Text)
	}
	Contains(b.t, result.Text, words...)
	b.Expect(b.t, "oracle()", before)
}

func TestARebuildKeepsTheUsersWork(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.call(toolset.ExecuteCode, args{"code": flange, "name": "flange"})
		Contains(t, b.call(toolset.SceneInfo, args{}).Text, `Recipe "flange": COUNT=4 HEIGHT=0.1`)
		first := b.Eval(t, census)
		text := b.set("Flange", args{"COUNT": 6}).Text
		if strings.Contains(text, "~ Object") || strings.Contains(text, "burin_") || strings.Contains(text, "Plate") {
			t.Errorf("the receipt has more than the new bolts:\n%s", text)
		}
		b.call(toolset.ExecuteCode, args{"code": flange, "name": "flange"})
		b.Expect(t, census, first)

		b.python(`o = D.objects
o["Bolt"].name = "Mine"
o["Mine"].location.y = 3
o["Mine"].modifiers.new("Bevel", "BEVEL")
o["Mine"].data.materials[0] = D.materials.new("Gold")
o["Mine"].keyframe_insert("scale", frame=1)
o["Camera"].parent = o["Plate"]
D.objects.remove(o["Bolt.001"])
o["Bolt.002"].hide_set(True)
o["Bolt.003"].select_set(True)
D.collections["Flange"].objects.unlink(o["Bolt.003"])
C.scene.collection.objects.link(o["Bolt.003"])
o["Bolt.003"].select_set(True)`)
		path := strconv.Quote(filepath.Join(t.TempDir(), "flange.blend"))
		b.runner.SetPolicy(tool.AskNothing)
		b.python("bpy.ops.wm.save_as_mainfile(filepath=" + path + ")")
		b.python("bpy.ops.wm.open_mainfile(filepath=" + path + ")")
		b.set("flange", args{"COUNT": 5, "HEIGHT": 0.5})
		b.Expect(t, `sorted(o.name for o in D.objects["Plate"].children)`,
			`['Bolt.002', 'Bolt.003', 'Bolt.004', 'Camera', 'Mine']`)
		b.Expect(t, `((o := D.objects["Mine"]).location.y, round(o.dimensions.z, 2), o.modifiers.keys(),
			o.data.materials.keys(), bool(o.animation_data.action))`, `(3.0, 0.5, ['Bevel'], ['Gold'], True)`)
		b.Expect(t, `(D.objects["Bolt.002"].hide_get(), D.objects["Bolt.003"].select_get(),
			sorted(D.collections["Flange"].objects.keys()))`, `(True, True, ['Bolt.002', 'Bolt.004', 'Mine'])`)
		b.Expect(
			t,
			`[x.name for c in (D.meshes, D.materials, D.node_groups) for x in c if not x.users or "~" in x.name]`,
			"[]",
		)

		b.python(`D.objects["Bolt.004"].data.vertices[0].co.x += 1`)
		b.set("flange", args{"COUNT": 6})
		b.refuses(args{"name": "flange", "values": args{"HEIGHT": 0.3}}, "Bolt.004")
		b.refuses(args{"name": "flange", "values": args{"COUNT": 4}}, "Bolt.004")
		b.runner.Force = true
		b.set("flange", args{"HEIGHT": 0.3})
		b.Expect(t, `round(D.objects["Bolt.004"].dimensions.x, 2)`, "0.1")
	})
}

func TestARebuildsReceiptHasNoNoise(t *testing.T) {
	b := newBench(t, Headless(t))
	text := b.call(toolset.ExecuteCode, args{"name": "anvil", "code": `ROUGH = 0.3
for i in range(9):
    kit.box("Anvil", (i, 0, 0), (i + 0.038, 0.05, 0.01), round=0.0015, material=kit.material("steel", roughness=ROUGH))
t = kit.nodes("Cube")
t.output(t.set_position(t.input(), offset=t.noise().color))`}).Text
	text += b.call(toolset.Revise, args{"values": args{"ROUGH": 0.5}, "edits": edits(".color", ".color * 2")}).Text
	for _, noise := range []string{"no effect", ".location", "WEIGHTED_NORMAL", "UVMap", "Steel.001"} {
		if strings.Contains(text, noise) {
			t.Errorf("the receipts have %q:\n%s", noise, text)
		}
	}
}

func TestARebuildsReceiptHasTheRealNames(t *testing.T) {
	b := newBench(t, Headless(t))
	b.call(toolset.ExecuteCode, args{"code": flange, "name": "flange"})
	text := b.call(toolset.Revise, args{"name": "flange", "edits": edits("dark oak", "walnut")}).Text
	Contains(t, text, "material Dark oak → Walnut")
	b.python(`D.objects["Cube"].data.materials[0] = D.materials["Walnut"]`)
	text = b.call(toolset.Revise, args{"name": "flange", "edits": edits("walnut", "pine")}).Text
	Contains(t, text, "material Walnut → Pine")
}

func TestRevisingTheLatestScript(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.try(toolset.ExecuteCode, args{"code": "D.objects['Cube'].location.x += 1\n" + flange + "oops()"})
		b.python("print(len(D.objects))")
		b.refuses(args{"edits": edits("kit.add", "")}, "more than once", "6| plate")
		b.refuses(args{"edits": edits("Oops( )", "")}, "nowhere", "11| oops()")
		b.call(toolset.Revise, args{"edits": edits("oops()", "")})
		b.User(t, "Move", "D.objects['Cube'].location.y = 7")
		b.try(toolset.ExecuteCode, args{"code": "print(nothing)"})

		const state = `(D.objects["Cube"].location[:2], len(D.collections["Flange"].objects), len(D.meshes))`
		b.refuses(args{"edits": edits("x += 1", "x += 2", "COUNT = 4", "COUNT = six")}, "NameError")
		result := b.call(toolset.Revise, args{"edits": edits("six", "6"), "final": "Six."})
		b.Expect(t, state, "((2.0, 7.0), 6, 8)")
		if result.Final == "" {
			t.Errorf("the turn does not end after:\n%s", result.Text)
		}
		_, err := b.runner.Link.Undo(t.Context(), 1, false)
		Must(t, err)
		b.call(toolset.Revise, args{"values": args{"COUNT": 2}})
		b.Expect(t, state, "((1.0, 7.0), 2, 4)")

		b.User(t, "Move", "D.objects['Cube'].location.x = 9")
		b.refuses(args{"edits": edits("x += 1", "x += 3")}, "Cube", "location")
		b.refuses(args{"values": args{"WIDTH": 2}}, "COUNT = 2")
		b.refuses(args{"name": "nothing"}, "no recipe")
	})
}

func TestARebuildMeetsTheSceneAsTheFirstRunDid(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.call(toolset.ExecuteCode, args{"name": "stack", "code": `N = 2
WIDTH = 0.1
base = C.object
kit.modifier(base, "BEVEL", width=WIDTH)
for i in range(N):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 2 + i))
    C.object.parent = base
    kit.keys(C.object, x={1: 0, 10: WIDTH})
    C.object.shape_key_add(name="Basis")
    C.object.shape_key_add(name="Tall").data[1].co.z += WIDTH
bpy.ops.object.camera_add()
C.scene.camera = C.object`})
		b.python(`D.objects["Cube"].modifiers[0].segments = 5
C.view_layer.objects.active = D.objects["Light"]
C.scene.frame_set(10)`)
		b.set("stack", args{"N": 3, "WIDTH": 0.25})
		b.Expect(t, `([(m.width, m.segments) for m in D.objects["Cube"].modifiers], C.object.name, C.scene.camera.name,
			[o.matrix_world[0][3] for o in D.objects["Cube"].children], len(D.meshes), len(D.actions), len(D.cameras),
			[k.key_blocks[1].data[1].co.z for k in D.shape_keys])`,
			`([(0.25, 5)], 'Light', 'Camera.001', [0.25, 0.25, 0.25], 4, 3, 2, [0.75, 0.75, 0.75])`)
		b.set("stack", args{"N": 1})
		b.Expect(t, `(len(D.objects), len(D.meshes), len(D.actions), len(D.shape_keys))`, "(5, 2, 1, 1)")
	})
}

func TestARebuildOfAScriptThatRemovesOrReshapesWhatWasThere(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.call(toolset.ExecuteCode, args{"name": "hole", "code": `R = 0.5
D.objects.remove(D.objects["Light"])
kit.cut("Cube", kit.add("cube", "Cutter", (0, 0, 0), (R, R, 3)))`})
		b.set("hole", args{"R": 0.2})
		b.set("hole", args{"R": 0.4})
		b.Expect(
			t,
			`(sorted({round(abs(v.co.x), 2) for v in D.objects["Cube"].data.vertices}), D.objects.keys(), len(D.meshes))`,
			`([0.2, 1.0], ['Camera', 'Cube'], 1)`,
		)
		b.call(toolset.Revise, args{"edits": edits(`D.objects.remove(D.objects["Light"])`, "")})
		b.Expect(t, `(sorted(C.scene.objects.keys()), len(D.libraries))`, `(['Camera', 'Cube', 'Light'], 0)`)
	})
}

// No checkpoint holds these meshes: a batch run takes none, and a turn takes none between its calls.
func TestARevisionReshapesAMeshOfTheOpenFileOrOfItsOwnTurn(t *testing.T) {
	b := newBench(t, Headless(t))
	path := strconv.Quote(filepath.Join(t.TempDir(), "crate.blend"))
	b.runner.SetPolicy(tool.AskNothing)
	b.python("bpy.ops.wm.save_as_mainfile(filepath=" + path + ")")
	b.python("bpy.ops.wm.open_mainfile(filepath=" + path + ")")
	turn, err := b.runner.Begin(t.Context(), "test")
	Must(t, err)
	for _, result := range turn.Run([]chat.ToolCall{
		{Name: toolset.ExecuteCode, Arguments: `{"code": "kit.faces('Cube', facing='top').extrude(1)"}`},
		{Name: toolset.Revise, Arguments: `{"edits": [{"old": "(1)", "new": "(2)"}]}`},
		{Name: toolset.ExecuteCode, Arguments: `{"code": "kit.add('cube', 'Lid', (5, 0, 0), 2)"}`},
		{Name: toolset.ExecuteCode, Arguments: `{"code": "kit.faces('Lid', facing='top').extrude(1)"}`},
		{Name: toolset.Revise, Arguments: `{"edits": [{"old": "(1)", "new": "(3)"}]}`},
	}, b.watch) {
		if result.Status != tool.OK {
			t.Errorf("%s: %s", result.Status, result.Text)
		}
	}
	_, err = turn.Close()
	Must(t, err)
	b.Expect(t, "[(len(o.data.polygons), o.dimensions.z) for o in (D.objects['Cube'], D.objects['Lid'])]",
		"[(10, 4.0), (10, 5.0)]")
}

func TestGrainThatTheKitAddsIsNoHandEdit(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.call(
			toolset.ExecuteCode,
			args{"name": "plank", "code": "L = 2\nkit.sweep('Plank', [(0, 0, 0), (1, 1, 0), (L, 0, 0)], .1)"},
		)
		b.python(`kit.material("oak", "Plank")`)
		b.set("plank", args{"L": 3})
		b.set("plank", args{"L": 4})
		b.Expect(
			t,
			`(round((o := D.objects["Plank"]).dimensions.x), o.data.materials.keys(), "grain" in o.data.attributes)`,
			"(4, ['Oak'], True)",
		)
	})
}

func TestARebuildWithLettersAndLightsReportsOnlyWhatDiffers(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.call(toolset.ExecuteCode, args{"name": "sign", "code": `WORD = "AB"
kit.text("Flat", WORD, .5, .1, at=(0, 0, 2))
kit.text("Raised", "C", .5, .1, on="Cube")
kit.add("sphere", "Ball", (0, 0, 4))
kit.material("gold", "Cube")
kit.light("product", "Cube", camera=True)`})
		receipt := b.call("revise", args{"name": "sign", "values": args{"WORD": "BA"}}).Receipt
		for _, entry := range slices.Concat(receipt.Added, receipt.Removed, receipt.Changed) {
			if entry.Name != "Flat" && entry.Name != "sign" {
				t.Errorf("the receipt names %+v", entry)
			}
		}
		b.Expect(t, `D.objects["Flat"].data.body, len(D.fonts)`, "('BA', 1)")
	})
}

func TestAStrangersRecipeIsShownBeforeItRuns(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.call(toolset.ExecuteCode, args{"name": "ball", "code": "R = 1\nkit.add('sphere', 'Ball', (5, 0, 0), R)\n"})
		b.python(`D.texts["ball"].from_string("R = 3\nkit.add('sphere', 'Ball', (5, 0, 0), R)\n")`)
		b.call(toolset.Revise, args{"name": "ball"})
		b.Expect(t, `round(D.objects["Ball"].dimensions.z)`, "3")

		mark := strconv.Quote(t.TempDir())
		b.python(`D.texts["ball"].from_string(D.texts["ball"].as_string() + 'print(` + mark + `)\n')`)
		b.refuses(args{"name": "ball", "values": args{"R": 2}}, "has not run before", "needs approval")
		var shown []string
		b.runner.Ask = func(_ context.Context, question tool.Question) (tool.Answer, error) {
			shown = append(shown, tool.Source(question.Call))
			return tool.Answer{Choice: tool.Once}, nil
		}
		b.set("ball", args{"R": 2})
		b.set("ball", args{"R": 4})
		if len(shown) != 1 || !strings.Contains(shown[0], mark) {
			t.Fatalf("the user saw %q", shown)
		}

		b.runner.Ask = nil
		write := "open(" + strconv.Quote(filepath.Join(t.TempDir(), "a.txt")) + ", 'w')\nprint("
		b.refuses(args{"name": "ball", "edits": edits("print(", write)}, "a.txt", "needs approval")
	})
}

// BenchmarkRebuild reports how much longer a rebuild of 50 parts takes than their script, at the best of each.
func BenchmarkRebuild(b *testing.B) {
	const parts = `SIZE = 0.1
LIFT = 0.0
for i in range(50):
    kit.add("cylinder", "Part", (i, 5, LIFT), SIZE)
`
	for _, value := range []string{"SIZE", "LIFT"} {
		b.Run(value, func(b *testing.B) {
			tools := newBench(b, Headless(b))
			script, rebuild := time.Hour, time.Hour
			for range 5 {
				script = min(script, tools.python(parts).Duration)
				tools.Reset(b)
			}
			tools.call(toolset.ExecuteCode, args{"code": parts, "name": "parts"})
			for step := 1.0; b.Loop(); step++ {
				rebuild = min(rebuild, tools.set("parts", args{value: 0.1 + step/100}).Duration)
			}
			b.ReportMetric(script.Seconds()*1000, "script-ms")
			b.ReportMetric((rebuild-script).Seconds()*1000, "extra-ms")
		})
	}
}
