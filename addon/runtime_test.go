package addon_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

// otherBuild returns a client whose kit has kit.VERSION, and whose runtime starts with this line.
func otherBuild(t *testing.T, b *Blender, version, line string) *blenderlink.Link {
	link := b.NewLink(t)
	files := maps.Clone(link.Build.Files)
	files["kit/__init__.py"] += fmt.Sprintf("\nVERSION = %q\n", version)
	files["runtime/__init__.py"] += fmt.Sprintf("\n%s\nVERSION = %q\n", line, version)
	link.Build = blenderlink.Build{Version: version, Files: files}
	return link
}

const runtimeVersion = "getattr(runtime(''), 'VERSION', 'first')"

func TestANewerRuntimeTakesOverBetweenTurns(t *testing.T) {
	b := Own(t, blenderlink.Launch{})
	paintUnsaved(t, b, "False")
	const state = "oracle(), " + paintPixels
	before, document := b.Eval(t, state), b.Link.Status().Document
	file := filepath.Join(t.TempDir(), "notes.txt")

	first := begin(t, b.Link, "first")
	first.run(addCube + "\nD.images['Paint'].pixels[0] = 1")
	newer := otherBuild(t, b, "99.0.0", "")
	Must(t, newer.Connect(t.Context()))
	b.Expect(t, runtimeVersion, "first")
	first.try(blenderlink.Call{Code: moveCube + fmt.Sprintf("\nopen(%q, 'w').close()", file), Approved: true})
	Equal(t, first.end().Steps, 1)
	Eventually(t, "the runtime is replaced", func() bool { return b.Eval(t, runtimeVersion) == "99.0.0" })
	after := b.Eval(t, state)

	second := begin(t, newer, "second")
	Equal(t, second.run(moveCube+"\nprint(kit.VERSION)").Output, "99.0.0\n")
	Equal(t, second.end().Label, "Burin 2: second")
	Equal(t, begin(t, b.Link, "older").run("print(hasattr(kit, 'VERSION'))").Output, "False\n")
	Equal(t, newer.Status().Document, document)

	undone, err := b.Link.Undo(t.Context(), 2, true)
	Must(t, err)
	Equal(t, undone.Turns[1].Prompt, "first")
	Equal(t, strings.Join(undone.Others, ", "), "")
	b.Expect(t, state, before)
	_, err = newer.Redo(t.Context(), false)
	Must(t, err)
	b.Expect(t, state, after)
	b.Script(t, ctrlZ)
	b.Expect(t, state, before)
	b.Expect(t, "len(bpy.app.handlers.undo_post), bpy.types.BURIN_PT_status.is_registered", "(1, True)")

	_, err = newer.ChangedFiles(t.Context(), []string{first.ID}, true)
	Must(t, err)
	if _, err := os.Stat(file); !errors.Is(err, os.ErrNotExist) {
		t.Fatalf("the first turn's file was not removed: %v", err)
	}
}

func TestAnOlderOrBrokenRuntimeReplacesNothing(t *testing.T) {
	b := Own(t, blenderlink.Launch{})
	play(t, b, addCube)
	older := otherBuild(t, b, "0.0.1", "")
	u := begin(t, older, "older")
	Equal(t, u.run("print(kit.VERSION)").Output, "0.0.1\n")
	u.end()
	Contains(t, fmt.Sprint(otherBuild(t, b, "99.0.0", "1/0").Connect(t.Context())), "ZeroDivisionError")
	b.Expect(t, runtimeVersion, "first")
	_, err := older.Undo(t.Context(), 1, false)
	Must(t, err)
	b.Expect(t, "names()", factory)
}

func TestARuntimeWithAnotherProtocolNamesTheRemedy(t *testing.T) {
	b := Own(t, blenderlink.Launch{})
	future := otherBuild(t, b, "99.0.0", "")
	entry := future.Build.Files["runtime/entry.py"]
	future.Build.Files["runtime/entry.py"] = strings.Replace(entry, "protocol = ", "protocol = 100 + ", 1)
	_ = future.Connect(t.Context()) // this program does not speak that protocol either
	Contains(t, fmt.Sprint(b.NewLink(t).Connect(t.Context())), "newer Burin", "update")
}
