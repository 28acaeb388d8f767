package addon_test

import (
	"os/exec"
	"strings"
	"testing"

	. "burin/blenderlink/blendertest"
)

// The cases open files, so they get a Blender of their own.
func TestMergesOfEveryKindOfData(t *testing.T) {
	for _, blender := range Executables(t) {
		args := []string{
			"-b", "--factory-startup", "--python-exit-code", "1",
			"--python-expr", "import sys; sys.dont_write_bytecode = True",
			"--python", "testdata/merges.py", "--", t.TempDir(),
		}
		if blender != Newest(t) {
			// To save time, older versions get only the cases in which Blender has changed.
			args = append(args, "delete all", "keys", "reorder", "group", "vertices", "reload")
		}
		output, err := exec.CommandContext(t.Context(), blender, args...).CombinedOutput()
		if err != nil || !strings.Contains(string(output), "CHECKED") {
			t.Fatalf("%s: %v\n%s", blender, err, output)
		}
		for line := range strings.Lines(string(output)) {
			if strings.HasPrefix(line, "FAILED") {
				t.Errorf("%s: %s", blender, line)
			}
		}
	}
}
