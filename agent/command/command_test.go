package command_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"burin/agent/command"
)

func FuzzWhatParsesSurvivesBeingWrittenAgain(f *testing.F) {
	f.Add("# burin: command 1\n# burin: about Bolts\n\nN = 1\n# burin: tool light_scene {\"style\":\"x\"}\nprint(N)\n")
	f.Add("a = 1\n#Burin:  NEXT \nb = 2")
	f.Fuzz(func(t *testing.T, text string) {
		first, err := command.Parse(text)
		if err != nil {
			return
		}
		second, err := command.Parse(first.Text())
		if err != nil || !reflect.DeepEqual(first.Steps, second.Steps) {
			t.Fatalf("%+v came back as %+v (%v)", first, second, err)
		}
	})
}

func TestADamagedFileIsRefusedWithItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"# burin: command 2\nx = 1":    "update it",
		"# burin: command 1\n\n":       "no code",
		"x = 1\n# burin: tool a {oops": "line 2",
		"# burin: format 1\nx = 1":     "burin replay",
	} {
		if _, err := command.Parse(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, not %q", text, err, cause)
		}
	}
}

func TestArgumentsAreReadAsPeopleTypeThem(t *testing.T) {
	const typed = ` count = 16 AT=(1, 2, 3) text="a b=c" path=C:\my maps\x.png who=it's Größe=2`
	got, err := command.ParseArguments(command.SplitArguments(typed))
	want := map[string]string{
		"count": "16", "AT": "(1, 2, 3)", "text": "a b=c", "path": `C:\my maps\x.png`, "who": "it's", "Größe": "2",
	}
	if err != nil || !maps.Equal(got, want) {
		t.Fatalf("got %q, %v", got, err)
	}
	for _, wrong := range []string{"16", "a=1 A=2", "=3"} {
		if _, err := command.ParseArguments(command.SplitArguments(wrong)); err == nil {
			t.Errorf("%q was accepted", wrong)
		}
	}
}

func TestACommandStaysInItsFolder(t *testing.T) {
	project, outside := t.TempDir(), t.TempDir()
	shelf := command.Shelf{SettingsDir: t.TempDir(), Project: []string{project}}
	for _, name := range []string{"", "../x", "a/b", `a\b`, ".x", "a b", "NUL", strings.Repeat("x", 41)} {
		if file, err := shelf.Place(name, false); err == nil {
			t.Errorf("%q would be saved to %s", name, file.Path)
		}
	}
	if err := os.Symlink(outside, filepath.Join(project, ".burin")); err != nil {
		t.Fatal(err)
	}
	file, err := shelf.Place("/Bolts", true)
	if err != nil || file.Name != "bolts" {
		t.Fatalf("got %+v, %v", file, err)
	}
	err = file.Write("x = 1")
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Fatalf("followed the link: wrote %v, with the error %v", written, err)
	}
}
