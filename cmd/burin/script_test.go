package main_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	. "burin/blenderlink/blendertest"
)

// TestScript runs the files in testdata/script. The README there lists the commands that they can use.
func TestScript(t *testing.T) {
	for name, file := range scriptsIn(t, "../../testdata/script") {
		t.Run(name, func(t *testing.T) { runScript(t, file, Newest(t)) })
	}
	for name, file := range scriptsIn(t, "../../testdata/script/every_blender") {
		for _, executable := range Executables(t) {
			version := filepath.Base(filepath.Dir(executable))
			t.Run(name+"/"+version, func(t *testing.T) { runScript(t, file, executable) })
		}
	}
}

func scriptsIn(t *testing.T, folder string) func(yield func(name, file string) bool) {
	files, err := filepath.Glob(filepath.Join(folder, "*.txtar"))
	if len(files) == 0 {
		t.Fatalf("found no scripts in %s (error: %v)", folder, err)
	}
	return func(yield func(name, file string) bool) {
		for _, file := range files {
			if !yield(strings.TrimSuffix(filepath.Base(file), ".txtar"), file) {
				return
			}
		}
	}
}

func runScript(t *testing.T, file, blender string) {
	commands := &scriptCommands{t: t, user: newUser(t)}
	testscript.RunT(serialTest{t}, testscript.Params{
		Files: []string{file},
		Cmds:  commands.byName(),
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, os.Environ()...)
			env.Vars = append(env.Vars, commands.user.env...)
			env.Setenv("PATH", filepath.Dir(binary())+string(os.PathListSeparator)+os.Getenv("PATH"))
			env.Setenv("BURIN", binary())
			env.Setenv("BURIN_BLENDER", blender)
			return nil
		},
		// [set:NAME] holds if capture found something for that variable.
		Condition: func(condition string) (bool, error) {
			return commands.captured[strings.TrimPrefix(condition, "set:")], nil
		},
	})
}

// serialTest keeps testscript from running scripts in parallel, since they share one Blender.
type serialTest struct{ *testing.T }

func (serialTest) Parallel()                                 {}
func (serialTest) Verbose() bool                             { return testing.Verbose() }
func (t serialTest) Run(_ string, script func(testscript.T)) { script(t) }
