package main_test

import (
	"strings"
	"testing"

	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

func TestRevertingARowsTurnMarksItTellsTheModelAndLeavesItOutOfAnExport(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	u.model.Add(calls(addHull), done)
	p := u.chat(120, 50)
	p.ready()
	p.send("build a ship")
	p.shows("All done.", "One undo step")
	p.send("/py D.objects['Cube'].location.x = 3")
	p.shows("→ (3, 0, 0)")
	p.ready()

	p.send("/search build a ship")
	p.press("r")
	p.shows("Receipt: reverted", `Revert: build a ship`)
	b.Expect(t, "names(), D.objects['Cube'].location.x", "('Camera Cube Light', 3.0)")
	p.press("C-z")
	p.shows("Receipt: undone", "!Receipt: reverted")
	p.send("/revert 2")
	p.shows("Receipt: reverted")

	p.send("/export " + u.path("ship.py"))
	p.shows("ship.py", "1 turn")
	if script := u.read("ship.py"); strings.Contains(script, "Hull") || !strings.Contains(script, "location.x = 3") {
		t.Fatalf("want only the move, got:\n%s", script)
	}
	u.model.Add(mock.Reply{Text: "Understood."})
	p.send("go on")
	p.shows("Understood.")
	Contains(t, string(u.model.Latest().Raw), `was reverted by the user`)
}
