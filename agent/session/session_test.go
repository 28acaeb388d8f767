package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"burin/agent"
	"burin/agent/history"
	"burin/agent/session"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func TestMain(m *testing.M) { os.Exit(Main(m)) }

func open(t *testing.T) *session.Session {
	runner := &tool.Runner{Link: Headless(t).Link, Tools: toolset.All(toolset.Setup{})}
	runner.SetPolicy(tool.AskNothing)
	return session.New(&agent.Agent{Runner: runner, Store: history.Store{Root: t.TempDir()}})
}

func runPython(t *testing.T, s *session.Session, code string) (result *tool.Result) {
	Must(t, s.RunShortcut(t.Context(), session.Python(code), func(event agent.Event) {
		if update, ok := event.(tool.Update); ok {
			result = update.Result
		}
	}))
	return result
}

func TestUndoDoesNotCallAFileLostThatItThenOffers(t *testing.T) {
	s, path := open(t), filepath.Join(t.TempDir(), "my notes")
	Must(t, os.WriteFile(path, []byte("old"), 0o600))
	runPython(t, s, fmt.Sprintf("open(%q, 'w').write('new')", path))
	undone, err := s.Undo(t.Context(), session.UndoOptions{})
	Must(t, err)
	if lines := undone.Lines(); len(lines) != 1 {
		t.Fatalf("want only the line that names the turn, got %q", lines)
	}
	declined, err := s.OfferFiles(t.Context(), nil, undone)
	Must(t, err)
	Contains(t, strings.Join(declined.Lines(), "\n"), "stay as they are", "restore "+path)

	_, err = s.PutFilesBack(t.Context())
	Must(t, err)
	contents, err := os.ReadFile(path)
	Must(t, err)
	Equal(t, string(contents), "old")
}

func TestOutputThatLooksLikeAReceiptStaysOutputAlsoInHistory(t *testing.T) {
	const output = "Receipt:\n+ 3 apples"
	s := open(t)
	result := runPython(t, s, fmt.Sprintf("print(%q)\nbpy.data.materials.new('Paper')", output))
	Equal(t, result.TextWithoutReceipt(), output)
	stored, err := s.StoredEvents()()
	Must(t, err)
	var outputs []string
	for _, event := range stored {
		if update, ok := event.(tool.Update); ok {
			outputs = append(outputs, update.Result.TextWithoutReceipt())
		}
	}
	Equal(t, strings.Join(outputs, "|"), output)
}

func TestUndoNamesAProcessButNoneOfManyFiles(t *testing.T) {
	s, folder := open(t), t.TempDir()
	const code = "import os\nfor i in range(15):\n    with open(%q + str(i), 'w') as f: f.write('x')\n" +
		"os.system('exit 0')"
	runPython(t, s, fmt.Sprintf(code, filepath.Join(folder, "out")))
	undone, err := s.Undo(t.Context(), session.UndoOptions{})
	Must(t, err)
	if lines := undone.Lines(); len(lines) != 2 || !strings.HasPrefix(lines[1], "Not taken back: ran") {
		t.Fatalf("want the turn and its process, got %q", lines)
	}
}
