package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

// Each figure is the median of a few runs. Work that takes longer than slowRun runs once, or large scenes would take
// half an hour.
const (
	runsOfEach = 3
	slowRun    = time.Second
)

// interfaces is one Blender, with a filled scene, behind MCP, the command line and the chat.
type interfaces struct {
	*user
	blender   *Blender
	mcp       *mcpClient
	chat      *pane
	marks     int
	revisions int
}

func onEachScene(b *testing.B, measure func(*testing.B, *interfaces)) {
	for _, scene := range slices.Delete(slices.Clone(Scenes), 1, 2) {
		b.Run(scene.Name, func(b *testing.B) {
			blender := Headless(b)
			blender.User(b, "Fill", scene.Code+"\nC.scene.render.engine = 'CYCLES'; C.scene.cycles.samples = 1")
			u := newUser(b, blender)
			u.model.Pages["/assets"] = catalogue(2000)
			u.env = append(
				u.env,
				"BURIN_CONTEXT_TOKENS=10000000",
				"POLYHAVEN_API_URL="+strings.TrimSuffix(u.model.URL, "/v1"),
			)
			all := &interfaces{user: u, blender: blender, mcp: startMCP(b, u.command("mcp")), chat: u.chat(160, 50)}
			all.chat.ready()
			measure(b, all)
		})
	}
}

func catalogue(size int) string {
	entries := mock.Object{}
	for i := range size {
		entries[fmt.Sprint("asset_", i)] = mock.Object{
			"name": fmt.Sprint("Asset ", i),
			"tags": []string{"oak", "wood", "floor"},
		}
	}
	data, _ := json.Marshal(entries)
	return string(data)
}

// prompt runs from typing to the answer on tmux's screen, with a model that takes no time.
func (all *interfaces) prompt(call mock.Call) {
	all.marks++
	answer := fmt.Sprint("Done with ", all.marks, ".")
	all.model.Forget()
	all.model.Add(calls(call), mock.Reply{Text: answer})
	all.chat.send("go")
	all.chat.spinUntil(answer)
	if requests := len(all.model.Requests()); requests != 2 {
		all.t.Fatalf("the turn took %d requests", requests)
	}
}

// afresh starts a new conversation first, so that nothing on the screen or in a request is from the run before.
func (all *interfaces) afresh(prepare func()) func() {
	return func() {
		all.chat.send("/new")
		all.chat.shows("a new conversation", "!Done with", "!did", "!reverted", "!Restored as", "!"+finished)
		prepare()
		all.chat.ready()
	}
}

// report leaves out what Blender still does for the run before, such as its undo push.
func (all *interfaces) report(b *testing.B, unit string, prepare, work func()) {
	b.ReportMetric(0, "ns/op")
	var times []time.Duration
	for len(times) == 0 || (len(times) < runsOfEach && times[0] < slowRun) {
		prepare()
		all.blender.Script(b, "pass")
		started := time.Now()
		work()
		times = append(times, time.Since(started))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, unit)
}

func (all *interfaces) cli(args ...string) func() { return func() { all.burin(0, args...) } }

// slash runs from typing a command to its answer on the screen.
func (all *interfaces) slash(command, answer string) func() {
	return func() {
		all.chat.send(command)
		all.chat.spinUntil(answer)
	}
}

// newPosts gives each run a number of posts that differs from the one before.
func (all *interfaces) newPosts() int {
	all.revisions++
	return 3 + all.revisions%2
}

var moveCube = mock.Code("edit", "D.objects['Cube'].location.z += 0.01")

const cubesRecipe = `COUNT = 2  # 1..9
for i in range(COUNT): kit.add('cube', f'Post {i}', (i, -3, 0), 0.5)`

var buildCubes = mock.Call{
	Name:      "execute_blender_code",
	Arguments: fmt.Sprintf(`{"name":"Posts","code":%q}`, cubesRecipe),
}

func BenchmarkEveryTool(b *testing.B) {
	onEachScene(b, func(b *testing.B, all *interfaces) {
		model := all.write("triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
		undo := all.cli("undo")
		removeFile := func() { Must(b, os.Remove(all.path("cube.glb"))) }
		for _, tool := range []struct {
			name, arguments string
			prepare         func()
		}{
			{moveCube.Name, moveCube.Arguments, nothing},
			{"revise", `{"edits":[{"old":"+=","new":"+= 0.01 +"}]}`, nothing},
			// Replacing a file would ask.
			{"export_asset", fmt.Sprintf(`{"path":%q,"objects":["Cube"]}`, all.path("cube.glb")), removeFile},
			{"get_scene_info", `{}`, nothing},
			{"get_object_info", `{"object_name":"Cube"}`, nothing},
			{"get_rna_info", `{"name":"depth of field"}`, nothing},
			{"get_viewport_screenshot", `{"view":"camera"}`, nothing},
			{"render", `{"size":64}`, nothing},
			{"analyze_scene", `{}`, nothing},
			{"make_material", `{"description":"oak","objects":["Cube"]}`, nothing},
			{"light_scene", `{"style":"studio"}`, nothing},
			{"search_assets", `{"query":"oak"}`, nothing},
			{"import_asset", fmt.Sprintf(`{"path":%q}`, model), nothing},
			// A mesh takes only one rig.
			{"rig_character", `{"mesh_name":"Cube","rig_type":"chain"}`, undo},
		} {
			b.Run(tool.name, func(b *testing.B) {
				call := mock.Call{Name: tool.name, Arguments: tool.arguments}
				all.mcp.call(call.Name, call.Arguments)
				all.report(b, "ms-mcp", tool.prepare, func() { all.mcp.call(call.Name, call.Arguments) })
				all.report(b, "ms-cli", tool.prepare, all.cli("call", call.Name, call.Arguments))
				all.report(b, "ms-chat", all.afresh(tool.prepare), func() { all.prompt(call) })
			})
		}
	})
}

// furnish gives get_object_info and the analyses something of each kind to look at.
const furnish = `
cube = D.objects['Cube']
kit.material('oak', cube).name = 'Oak'
kit.keys(cube, x={1: 0, 24: 1}); cube.animation_data.action.name = 'Slide'
D.node_groups.new('Scatter', 'GeometryNodeTree').use_fake_user = True
D.images.new('Paint', 1024, 1024).use_fake_user = True
kit.bones('Rig', [(0, -5, 0), (0, -5, 1), (0, -5, 2)], 'a b', skin=kit.add('cylinder', 'Arm', (0, -5, 1)))`

// The interfaces add the same to each use of a tool, so its other uses are timed through MCP alone.
func BenchmarkEveryUseOfATool(b *testing.B) {
	onEachScene(b, func(b *testing.B, all *interfaces) {
		all.blender.User(b, "Furnish", furnish)
		all.mcp.call(moveCube.Name, moveCube.Arguments)
		all.mcp.call("get_viewport_screenshot", `{"max_size":32}`) // the first picture also looks for a GPU
		measure := func(name string, prepare func(), tool, arguments string) {
			b.Run(
				name,
				func(b *testing.B) { all.report(b, "ms-mcp", prepare, func() { all.mcp.call(tool, arguments) }) },
			)
		}
		largest := all.blender.Eval(
			b,
			"max((o for o in D.objects if o.type == 'MESH'), key=lambda o: len(o.data.vertices)).name",
		)
		measure("info-largest", nothing, "get_object_info", fmt.Sprintf(`{"object_name":%q}`, largest))
		for _, subject := range strings.Fields("material:Oak nodes:Scatter action:Slide image:Paint world compositor render") {
			kind, _, _ := strings.Cut(subject, ":")
			measure("info-"+kind, nothing, "get_object_info", fmt.Sprintf(`{"object_name":%q}`, subject))
		}
		const focuses = "geometry lighting composition materials performance render cleanup animation rig print"
		for focus := range strings.FieldsSeq(focuses) {
			measure("analyze-"+focus, nothing, "analyze_scene", fmt.Sprintf(`{"focus":%q}`, focus))
		}
		measure("sheet", nothing, "get_viewport_screenshot", `{"view":"sheet"}`)
		for _, format := range []string{"fbx", "stl"} {
			path := all.path("cube." + format)
			remove := func() { Must(b, os.RemoveAll(path)) }
			measure("export-"+format, remove, "export_asset", fmt.Sprintf(`{"path":%q,"objects":["Arm"]}`, path))
		}
		measure("import-fbx", nothing, "import_asset", fmt.Sprintf(`{"path":%q}`, all.path("cube.fbx")))

		all.mcp.call(buildCubes.Name, buildCubes.Arguments)
		measure("recipe-new", all.cli("undo"), buildCubes.Name, buildCubes.Arguments)
		b.Run("recipe-values", func(b *testing.B) {
			all.report(b, "ms-mcp", nothing, func() {
				all.mcp.call("revise", fmt.Sprintf(`{"name":"Posts","values":{"COUNT":%d}}`, all.newPosts()))
			})
		})
		measure(
			"two-variants",
			nothing,
			"revise",
			`{"name":"Posts","variants":[{"values":{"COUNT":1}},{"values":{"COUNT":5}}]}`,
		)

		strokes := 0
		measure("pointing", func() {
			strokes++
			all.blender.User(b, "Draw", fmt.Sprintf(drawLoop, strokes))
		}, "get_scene_info", `{}`)
	})
}

// drawLoop replaces the annotations by one loop over the middle of the scene. A script can do so from Blender 5.0 on.
const drawLoop = `
import math
C.scene.annotation = D.annotations.new('Notes')
points = C.scene.annotation.layers.new('Note').frames.new(1).strokes.new().points
points.add(30)
for i, point in enumerate(points): point.co = (2 * math.cos(i / 5), 2 * math.sin(i / 5), 1 + %d / 100)`
