package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

const runsOfEach = 3

// interfaces is one Blender, with a filled scene, behind MCP, the command line and the chat.
type interfaces struct {
	*user
	blender *Blender
	mcp     *mcpClient
	chat    *pane
	marks   int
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
		all.chat.shows("a new conversation", "!Done with", "!did", "!Reverted")
		prepare()
		all.chat.ready()
	}
}

// report leaves out what Blender still does for the run before, such as its undo push.
func (all *interfaces) report(b *testing.B, unit string, prepare, work func()) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(runsOfEach, func() {
		prepare()
		all.blender.Script(b, "pass")
	}, work), unit)
}

var moveCube = mock.Code("edit", "D.objects['Cube'].location.z += 0.01")

func BenchmarkEveryTool(b *testing.B) {
	onEachScene(b, func(b *testing.B, all *interfaces) {
		model := all.write("triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
		for _, call := range []mock.Call{
			moveCube,
			{Name: "revise", Arguments: `{"edits":[{"old":"+=","new":"+= 0.01 +"}]}`},
			{Name: "export_asset", Arguments: fmt.Sprintf(`{"path":%q,"objects":["Cube"]}`, all.path("cube.glb"))},
			{Name: "get_scene_info", Arguments: `{}`},
			{Name: "get_object_info", Arguments: `{"object_name":"Cube"}`},
			{Name: "get_rna_info", Arguments: `{"name":"depth of field"}`},
			{Name: "get_viewport_screenshot", Arguments: `{"view":"camera"}`},
			{Name: "render", Arguments: `{"size":64}`},
			{Name: "analyze_scene", Arguments: `{}`},
			{Name: "make_material", Arguments: `{"description":"oak","objects":["Cube"]}`},
			{Name: "light_scene", Arguments: `{"style":"studio"}`},
			{Name: "search_assets", Arguments: `{"query":"oak"}`},
			{Name: "import_asset", Arguments: fmt.Sprintf(`{"path":%q}`, model)},
			{Name: "rig_character", Arguments: `{"mesh_name":"Cube","rig_type":"chain"}`},
		} {
			b.Run(call.Name, func(b *testing.B) {
				prepare := nothing
				if call.Name == "rig_character" { // a mesh takes only one rig
					prepare = func() { all.burin(0, "undo") }
				}
				if call.Name == "export_asset" { // replacing a file would ask
					prepare = func() { Must(b, os.Remove(all.path("cube.glb"))) }
				}
				all.mcp.call(call.Name, call.Arguments)
				all.report(b, "ms-mcp", prepare, func() { all.mcp.call(call.Name, call.Arguments) })
				all.report(b, "ms-cli", prepare, func() { all.burin(0, "call", call.Name, call.Arguments) })
				all.report(b, "ms-chat", all.afresh(prepare), func() { all.prompt(call) })
			})
		}
	})
}

func BenchmarkEveryCommand(b *testing.B) {
	onEachScene(b, func(b *testing.B, all *interfaces) {
		edit := func() { all.prompt(moveCube) }
		undone := func() {
			edit()
			all.chat.ready()
			all.burin(0, "undo")
			all.chat.shows("Receipt: undone")
		}
		cli := func(args ...string) func() { return func() { all.burin(0, args...) } }
		slash := func(command, answer string) func() {
			return func() {
				all.chat.send(command)
				all.chat.spinUntil(answer)
			}
		}
		b.Run("undo", func(b *testing.B) {
			all.report(b, "ms-mcp", all.afresh(edit), func() { all.mcp.call("undo", "{}") })
			all.report(b, "ms-cli", all.afresh(edit), cli("undo"))
			all.report(b, "ms-chat", all.afresh(edit), slash("/undo", "Undid"))
		})
		b.Run("redo", func(b *testing.B) {
			all.report(b, "ms-mcp", all.afresh(undone), func() { all.mcp.call("undo", `{"redo":true}`) })
			all.report(b, "ms-cli", all.afresh(undone), cli("redo"))
			all.report(b, "ms-chat", all.afresh(undone), slash("/redo", "Redid"))
		})
		b.Run("revert", func(b *testing.B) {
			all.report(b, "ms-mcp", all.afresh(edit), func() { all.mcp.call("undo", `{"revert":1}`) })
			all.report(b, "ms-cli", all.afresh(edit), cli("revert"))
			all.report(b, "ms-chat", all.afresh(edit), slash("/revert", "Reverted"))
		})
		script := all.write(
			"move.py",
			"# burin: turn \"move\"\n# burin: code \"move\"\nD.objects['Cube'].location.x += 1\n",
		)
		all.blender.Script(b, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q, copy=True)", all.path("in.blend")))
		for _, command := range []struct {
			name          string
			prepare, work func()
		}{
			{"run", func() { all.model.Add(calls(moveCube), done) }, cli("run", "go")},
			{"replay", nothing, cli("replay", script)},
			{"batch", nothing, cli("call", moveCube.Name, moveCube.Arguments, "--file", "in.blend", "--save-as", "out.blend", "--yes")},
			{"stop", nothing, cli("stop")},
			{"doctor", nothing, cli("doctor")},
			{"history", nothing, cli("history")},
			{"stats", nothing, cli("stats")},
			{"version", nothing, cli("version")},
		} {
			b.Run(command.name, func(b *testing.B) { all.report(b, "ms-cli", command.prepare, command.work) })
		}
		b.Run("launch", func(b *testing.B) {
			copies := 0
			all.report(b, "ms-cli", func() {
				copies++
				all.write(fmt.Sprint(copies, ".blend"), all.read("in.blend"))
			}, func() { all.burin(0, "launch", fmt.Sprint(copies, ".blend")) })
		})
	})
}
