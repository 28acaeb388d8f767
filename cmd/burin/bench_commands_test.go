package main_test

import (
	"fmt"
	"testing"
	"time"

	mock "burin/agent/provider/providertest"
)

func BenchmarkEveryCommand(b *testing.B) {
	onEachScene(b, func(b *testing.B, all *interfaces) {
		edit := func() { all.prompt(moveCube) }
		undone := func() {
			edit()
			all.chat.ready()
			all.burin(0, "undo")
			all.chat.shows("Receipt: undone")
		}
		cli, slash := all.cli, all.slash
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
			all.report(b, "ms-chat", all.afresh(edit), slash("/revert", "Receipt: reverted"))
		})
		all.measureRecipeCommands(b)
		all.measureTurnCommands(b)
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
		all.measureFirstEdit(b, all.path("in.blend"))
		b.Run("restore", func(b *testing.B) {
			all.report(b, "ms-chat", all.afresh(edit), func() {
				slash("/restore", "Restore which checkpoint?")()
				all.chat.press("Enter")
				all.chat.spinUntil("Restored as")
			})
		})
		b.Run("launch", func(b *testing.B) {
			copies := 0
			all.report(b, "ms-cli", func() {
				copies++
				all.write(fmt.Sprint(copies, ".blend"), all.read("in.blend"))
			}, func() { all.burin(0, "launch", fmt.Sprint(copies, ".blend")) })
		})
	})
}

// finished is what the screen shows once an editing turn has ended.
const finished = "One undo step"

func (all *interfaces) measureRecipeCommands(b *testing.B) {
	all.mcp.call(buildCubes.Name, buildCubes.Arguments)
	b.Run("tweak", func(b *testing.B) {
		all.report(b, "ms-chat", all.afresh(nothing), func() {
			all.slash("/tweak Posts", "Tweak Posts")()
			all.chat.press("Right", "Enter")
			all.chat.spinUntil(finished)
		})
	})
	saved := 0
	b.Run("save", func(b *testing.B) {
		const general = "```python\nHEIGHT = 1.0\nfor o in C.selected_objects: o.location.z += HEIGHT\n```"
		all.blender.User(b, "Select", "for o in C.view_layer.objects.selected[:]: o.select_set(False)\n"+
			"D.objects['Cube'].select_set(True)")
		all.report(b, "ms-chat", all.afresh(func() {
			saved++
			all.prompt(moveCube)
			all.model.Add(mock.Reply{Text: general})
		}), func() { all.slash(fmt.Sprint("/save lift", saved), "Run it with")() })
	})
	b.Run("do", func(b *testing.B) {
		all.report(b, "ms-cli", nothing, all.cli("do", "lift1", "HEIGHT=0.1"))
		all.report(b, "ms-chat", all.afresh(nothing), all.slash("/lift1 HEIGHT=0.1", finished))
	})
}

func (all *interfaces) measureTurnCommands(b *testing.B) {
	edit := func() { all.prompt(moveCube) }
	b.Run("py", func(b *testing.B) {
		all.report(b, "ms-chat", all.afresh(nothing), all.slash("/py D.objects['Cube'].location.z += 0.01", finished))
	})
	b.Run("export-script", func(b *testing.B) {
		scripts := 0
		all.report(b, "ms-chat", all.afresh(edit), func() {
			scripts++
			all.slash("/export "+all.path(fmt.Sprint(scripts, ".py")), "Wrote 1 turn")()
		})
	})
	b.Run("compare", func(b *testing.B) {
		all.report(b, "ms-chat", all.afresh(edit), func() {
			all.slash("/compare", "before the turn")()
			all.chat.press("Escape")
			all.chat.shows("!before the turn")
			all.chat.ready()
		})
	})
	b.Run("revert-deletion", func(b *testing.B) {
		remove := mock.Code("delete", "D.objects.remove(D.objects['Light'])")
		all.report(b, "ms-cli", all.cli("call", remove.Name, remove.Arguments), all.cli("revert"))
	})
}

// measureFirstEdit times the edit that takes a file's first checkpoint and snapshots.
func (all *interfaces) measureFirstEdit(b *testing.B, file string) {
	const modelsRound = 3 * time.Second
	open := func() { all.blender.Script(b, fmt.Sprintf("bpy.ops.wm.open_mainfile(filepath=%q)", file)) }
	edit := func() { all.mcp.call(moveCube.Name, moveCube.Arguments) }
	b.Run("first-edit", func(b *testing.B) { all.report(b, "ms-mcp", open, edit) })
	b.Run("first-edit-after-a-look", func(b *testing.B) {
		all.report(b, "ms-mcp", func() {
			open()
			all.mcp.call("get_scene_info", "{}")
			time.Sleep(modelsRound)
		}, edit)
	})
}
