package session_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/session"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func TestSavedCommandsAndTheTextEditor(t *testing.T) {
	b := Headless(t)
	runner := &tool.Runner{Link: b.Link, Tools: toolset.All(toolset.Setup{})}
	runner.SetPolicy(tool.AskNothing)
	s := session.New(&agent.Agent{Runner: runner, Store: history.Store{Root: t.TempDir()}, SettingsDir: t.TempDir()})
	decline := session.ConfirmFunc(func(session.Question) (bool, error) { return false, nil })
	save := func(name string) session.CommandSaved {
		saved, err := s.SaveCommand(t.Context(), decline, session.SaveOptions{Name: name})
		Must(t, err)
		return saved
	}

	about := func(name string) string {
		all := s.SavedCommands()
		return all[slices.IndexFunc(all, func(c session.SavedCommand) bool { return c.Name == name })].Description
	}

	t.Run("numbers become arguments", func(t *testing.T) {
		runPython(t, s, `é = "é"; kit.repeat(kit.add("cube", "Post", size=.5), 3, step=(-1, 0, 0))`)
		saved := save("posts")
		Equal(t, fmt.Sprint(saved.Values, saved.Named), "[SIZE=0.5 COUNT=3 STEP=-1,0,0 é=é] []")
		Must(t, s.RunCommand(t.Context(), "Posts", []string{"count=5", "STEP=0, 2, 0"}, func(agent.Event) {}))
		b.Expect(t, `sum(o.name.startswith("Post") for o in D.objects)`, "8")
		b.Expect(t, `round(max(o.location.y for o in D.objects))`, "8")
	})

	t.Run("a declined replacement keeps the file", func(t *testing.T) {
		runPython(t, s, "D.objects['Cube'].location.z = 2")
		Equal(t, save("posts").Path, "")
		text, err := os.ReadFile(s.SavedCommands()[0].Path)
		Must(t, err)
		Contains(t, string(text), "COUNT = 3")
	})

	t.Run("particular objects are told from those that the turn makes", func(t *testing.T) {
		for i, test := range [][2]string{
			{`kit.place(kit.add("cube", "Lid"), on="Cube"); D.objects["Lid"].scale.x = 2`, "Cube"},
			{"for name in ['Light', 'Camera']:\n  D.objects[name].location.x += 1", "Camera Light"},
			{"for i in range(2): kit.add('cube', f'Leg_{i}')\nD.objects['Leg_1'].scale.x = 2", ""},
			{"N = 'Cap'\nkit.add('cone', N)", ""},
			{"for n, x in [('Ear', 1), ('Eye', 2)]: kit.add('cone', n)\nD.objects['Eye'].scale.x = 2", ""},
			{"kit.copy('Cap', 'Cap_2')", "Cap"},
			{"D.materials.new('Cap'); D.objects['Cap'].scale.x = 3", "Cap"},
			{"D.objects.remove(D.objects.get('Lid'))", "Lid"},
		} {
			runPython(t, s, test[0])
			Equal(t, strings.Join(save(fmt.Sprint("case", i)).Named, " "), test[1])
		}
	})

	do := func(calls ...chat.ToolCall) { Must(t, s.Do(t.Context(), "build", calls, func(agent.Event) {})) }
	t.Run("a revised script is saved once, as it ended", func(t *testing.T) {
		for i, name := range []string{"", `"name": "tower", `} {
			do(
				chat.ToolCall{
					ID: "a", Name: toolset.ExecuteCode,
					Arguments: `{` + name + `"code": "H = 1\nkit.add('cube', 'Tower', size=H)"}`,
				},
				chat.ToolCall{ID: "b", Name: toolset.Revise, Arguments: `{` + name + `"values": {"H": 4}}`},
			)
			Equal(t, fmt.Sprint(save(fmt.Sprint("tower", i)).Values), "[H=4]")
		}
		do(chat.ToolCall{ID: "c", Name: toolset.Revise, Arguments: `{"name": "tower", "values": {"H": 5}}`})
		Equal(t, fmt.Sprint(save("taller").Values), "[H=5]")
		Equal(t, about("taller"), "Build tower")
		runPython(t, s, "W = 1; kit.add('cube', 'Wall', size=W)")
		do(chat.ToolCall{ID: "d", Name: toolset.Revise, Arguments: `{"values": {"W": 2}}`})
		Equal(t, fmt.Sprint(save("wall").Values), "[W=2]")
		Contains(t, about("wall"), "'Wall'")
	})

	t.Run("a tool's step acts on the selection", func(t *testing.T) {
		const text = `# burin: tool make_material {"description": "gold", "objects": "$selection"}`
		Must(t, os.WriteFile(save("gild").Path, []byte(text), 0o600))
		b.Script(t, "for o in D.objects: o.select_set(o.name == 'Post')")
		Must(t, s.RunCommand(t.Context(), "gild", nil, func(agent.Event) {}))
		b.Expect(t, "D.objects['Post'].active_material.name.lower()", "gold")
	})

	run := func(name string, pairs ...string) error {
		return s.RunCommand(t.Context(), name, pairs, func(agent.Event) {})
	}
	t.Run("a second run finds its own objects, and all steps take arguments", func(t *testing.T) {
		const text = `N = 2
SIZE = 1
for i in range(N): kit.add("cube", f"Pin_{i}", size=SIZE)
# burin: tool make_material {"description": "gold", "roughness": 0.25, "objects": ["Pin_0"]}
# burin: next
N = 2
SIZE = 5
rack = D.objects.get("Rack") or kit.add("cube", "Rack")
D.objects[f"Pin_{N - 1}"].location.z += SIZE`
		Must(t, os.WriteFile(save("pins").Path, []byte(text), 0o600))
		Contains(t, fmt.Sprint(run("pins", "x=1")), "N=2 SIZE=1 DESCRIPTION=gold ROUGHNESS=0.25 SIZE_2=5")
		Contains(t, fmt.Sprint(run("pins", "roughness=rough")), `"roughness" is wrong`)
		Must(t, run("pins"))
		Must(t, run("pins", "n=3", "size_2=7", "description=copper"))
		const pins = `"; ".join(f"{o.name} {o.location.z:.0f} {getattr(o.active_material, 'name', '-')}" ` +
			`for o in D.objects if o.name.startswith(("Pin_", "Pin ", "Rack")))`
		b.Expect(t, pins, "Pin (2)_0 0 Copper; Pin (2)_1 0 -; Pin (2)_2 7 -; Pin_0 0 Gold.001; Pin_1 5 -; Rack 0 -")
	})

	t.Run("a call's code runs in the Text Editor", func(t *testing.T) {
		for name, code := range map[string]string{
			"Plain": "C.scene.collection.objects.link(D.objects.new('Plain', None)); Vector((math.pi, 0, 0))",
			"Kit":   "from __future__ import annotations\nfrom kit import add\nkit.group('Kit', add('cube'))",
			"Exits": "import sys\nkit.add('cube', '''Ex\nits'''.replace('\\n', ''))\nsys.exit()",
		} {
			_, err := s.ShowCode(t.Context(), name, code, 1)
			Must(t, err)
			b.Script(
				t,
				fmt.Sprintf("with C.temp_override(edit_text=D.texts['%s.py']): bpy.ops.text.run_script()", name),
			)
			b.Expect(t, fmt.Sprintf("%q in D.objects", name), "True")
		}
	})
}
