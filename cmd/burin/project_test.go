package main_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

func TestTheChatAsksOnceAboutAProjectsInstructions(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	Must(t, os.Mkdir(u.path("film"), 0o700))
	u.write("film/AGENTS.md", "Name things in Welsh, or else.")
	b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", u.path("film/shot.blend")))
	u.model.Add(
		mock.Reply{Text: "First."},
		mock.Reply{Text: "Refused."},
		mock.Reply{Text: "Second."},
		mock.Reply{Text: "Third."},
	)

	u.says(0, argv("run", "hello"), "AGENTS.md needs your trust", "--yes")
	if sent := string(u.model.Latest().Raw); strings.Contains(sent, "Welsh") {
		t.Fatalf("the file was sent unasked:\n%s", sent)
	}

	p := u.chat(120, 30)
	p.ready()
	p.send("hello")
	p.shows("Let the model follow")
	p.answer("n")
	p.shows("declined", "Refused.")
	p.ready()
	u.write("film/AGENTS.md", "Name things in Welsh.\x1b]0;title\a\n")
	p.send("again")
	p.shows("Let the model follow", "Name things in Welsh.")
	p.answer("y")
	p.shows("Second.")

	u.says(0, argv("run", "hello"), "Loaded")
	Contains(t, string(u.model.Latest().Raw), "Welsh")
}
