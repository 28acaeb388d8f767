package agent

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"burin/agent/textfile"
)

// SystemPrompt tells a model how to work in Blender through the tools.
//
//go:embed system.md
var SystemPrompt string

const (
	instructionsFile = "AGENTS.md"
	maxInstructions  = 64 << 10
)

func (a *Agent) system() string { return SystemPrompt + a.instructions }

func (t *turn) loadInstructions() {
	dirs := []string{t.SettingsDir}
	if t.place.File != "" {
		dirs = append(dirs, filepath.Dir(t.place.File))
	}
	var all string
	var notices []string
	for _, dir := range slices.Compact(dirs) {
		entries, _ := os.ReadDir(dir)
		at := slices.IndexFunc(entries, func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), instructionsFile) })
		if at < 0 {
			continue
		}
		path := filepath.Join(dir, entries[at].Name())
		text, err := textfile.Read(path, maxInstructions)
		if err != nil {
			t.emit(Notice{"Instructions were not loaded: " + err.Error()})
			continue
		}
		all += "\n# The user's standing instructions\n" + t.Runner.Clean(strings.TrimSpace(text)) + "\n"
		notices = append(notices, "Loaded "+path)
	}
	if all != t.instructions {
		t.instructions = all
		for _, notice := range notices {
			t.emit(Notice{notice})
		}
	}
}
