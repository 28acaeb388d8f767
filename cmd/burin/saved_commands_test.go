package main_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

func TestATurnIsSavedAndRunsOnTheSelection(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	Must(t, os.MkdirAll(u.path("film/.agents/skills/props"), 0o700))
	b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", u.path("film/shot.blend")))
	p := u.chat(120, 40)
	p.ready()
	p.send("/py D.objects['Light'].location.z += 2")
	p.shows("Light")
	p.ready()
	p.send("/save undo")
	p.shows("/undo is built in")

	u.model.Add(
		mock.Reply{Text: "```python\nD.objects['Light'].location.z += 2\n```"},
		mock.Reply{Text: "Here:\n```python\nHEIGHT = 2.0\nfor o in C.selected_objects: o.location.z += HEIGHT\n" +
			"print('lifted by', HEIGHT)\n```"},
	)
	p.send("/save lift --project")
	p.shows("Run it with /lift HEIGHT=2", "selection instead of Light")
	Contains(t, string(u.model.Latest().Raw), "it still names Light")
	p.ready()
	p.press("/lif")
	p.shows("[KEY=VALUE…]")
	p.press("Tab")
	p.send("height=5")
	p.shows("/lift height=5", "Cube")
	p.ready()
	b.Expect(t, "D.objects['Cube'].location.z", "5.0")

	p.send("/export --turns last " + u.path("last.py"))
	p.shows("Wrote 1 turn")
	if text := u.read("last.py"); !strings.Contains(text, "HEIGHT = 5.0") || strings.Contains(text, "['Light']") {
		t.Fatalf("want only the last turn:\n%s", text)
	}

	u.says(0, argv("do"), "lift", "lift.py")
	u.says(1, argv("do", "lift", "width=1"), "HEIGHT=2")
	u.says(2, argv("do", "lift", "5"), "KEY=VALUE")
	u.says(0, argv("do", "lift", "HEIGHT=3", "--file", u.path("film/shot.blend"), "--save-as", u.path("out.blend")),
		"Cube", "lifted by 3.0", "Saved")
	u.write("film/.burin/commands/lift.py", "D.objects['Cube'].location.z = 9")
	u.says(1, argv("do", "lift"), "needs your trust")
	b.Expect(t, "D.objects['Cube'].location.z", "5.0")

	u.write("film/.agents/skills/props/SKILL.md", "---\ndescription: Rules for props\n---\nUse few triangles.")
	read := argv("call", "get_rna_info", `{"name": "skill:props"}`)
	u.says(1, read, "needs your trust")
	u.model.Add(mock.Reply{Text: "Noted."})
	p.send("hello")
	p.shows("Let the model use the skills", "Use few triangles.")
	p.answer("y")
	p.shows("Noted.")
	if sent := string(
		u.model.Latest().Raw,
	); !strings.Contains(sent, "props: Rules") ||
		strings.Contains(sent, "Use few") {
		t.Fatalf("want the description alone:\n%s", sent)
	}
	u.says(0, read, "Use few triangles.")
}
