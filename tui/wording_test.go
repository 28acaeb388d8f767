package tui

import (
	"context"
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/session"
	"burin/agent/tool"
	. "burin/blenderlink/blendertest"
	"burin/tui/dialog"
)

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q shows in:\n%s", part, text)
		}
	}
}

func TestACallShowsSettingsAndNeitherJSONNorCodeAsItsTitle(t *testing.T) {
	m := offline(t, 80, 30)
	m.apply(agent.Started{ID: "1", Model: "m"})
	m.apply(chat.Delta{Call: &chat.CallDelta{Name: "execute_blender_code", Arguments: `{"code": "import os\nseat = 1`}})
	Contains(t, screen(m), "Run Python")
	lacks(t, screen(m), "seat")

	call := chat.ToolCall{Name: "revise", Arguments: `{"name": "Stool", "values": {"HEIGHT": 0.5}, "final": "Done",
		"edits": [{"old": "a = 1", "new": "a = 2\u001b[8m"}], "variants": [{"label": "low", "values": {"LEGS": [3, 4]}}]}`}
	m.apply(agent.Replied{Message: &chat.Message{Calls: []chat.ToolCall{call}}})
	showsSettings := func() {
		t.Helper()
		shown := strings.Join(strings.Fields(strings.ReplaceAll(screen(m), "▌", "")), " ")
		Contains(t, shown, "Try variants: Stool", "HEIGHT 0.5 - a = 1 + a = 2", "variant 1 low LEGS 3, 4")
		lacks(t, m.View().Content, "{", `"`, "Done", "\x1b[8m")
	}
	m.expand()
	showsSettings()
	m.layout.zoomed = true
	showsSettings()
	m.layout.zoomed = false
	m.clearTranscript()
	m.dialogs.open = dialog.NewApproval(m.composer, tool.Question{Call: call, Action: "work on the scene"})
	showsSettings()
}

func TestThePickerOfFixesTakesANumber(t *testing.T) {
	m := offline(t, 80, 24)
	picking := m.pickFix([]tool.Finding{
		{Heading: "Floating", Advice: "Lower it."},
		{Heading: "No camera", Advice: "Add one."},
	})
	go picking()
	m.Update(m.mailbox.receive())
	Contains(t, screen(m), "1. Floating (drafts a prompt)", "2. No camera", "Esc cancels")
	lacks(t, screen(m), "Say what")
	m.key(tea.KeyPressMsg{Code: '2', Text: "2"})
	m.key(tea.KeyPressMsg{Code: tea.KeyEnter})
	for m.task != nil {
		m.Update(m.mailbox.receive())
	}
	Equal(t, m.composer.Text(), "No camera. Add one.")
}

func TestTheInspectorDoesNotHideWhatComesNext(t *testing.T) {
	m := offline(t, 80, 24)
	m.layout.zoomed = true
	Contains(t, screen(m), "esc back to the chat")
	m.composer.Set("/nope")
	m.submit()
	Contains(t, screen(m), "there is no command /nope")
	m.layout.zoomed = true
	playTurn(m, "it broke")
	Contains(t, screen(m), "✗ it broke")
}

// shortcutRecorder keeps the last shortcut in place of running it.
type shortcutRecorder struct {
	Session
	ran session.Shortcut
}

func (r *shortcutRecorder) RunShortcut(_ context.Context, shortcut session.Shortcut, _ func(agent.Event)) error {
	r.ran = shortcut
	return nil
}

func TestAnAssetIsImportedByItsNumber(t *testing.T) {
	m := offline(t, 80, 30)
	recorder := &shortcutRecorder{Session: m.Session}
	m.Session = recorder
	call := chat.ToolCall{Name: "search_assets"}
	found := &tool.Report{Assets: []string{"polyhaven:oak", "polyhaven:ash"}}
	m.apply(agent.Started{ID: "1"})
	m.apply(agent.Replied{Message: &chat.Message{Calls: []chat.ToolCall{call}}})
	m.apply(tool.Update{Call: call, Result: &tool.Result{Status: tool.OK, Report: found}})
	for typed, want := range map[string]string{
		"2": "polyhaven:ash", "1 2k @Floor": "polyhaven:oak 2k @Floor", "2 seat sofa": "2 seat sofa",
	} {
		m.assets(typed)()
		m.Update(taskEnded{})
		Equal(t, fmt.Sprint(recorder.ran), fmt.Sprint(session.Assets(want)))
	}
	m.assets("3")
	Contains(t, screen(m), "from 1 to 2")
}

func TestWordsAfterACommandThatTakesNoneAreNotDropped(t *testing.T) {
	m := offline(t, 80, 30)
	playTurn(m, "a stool")
	m.composer.Set("/new table with four legs")
	m.submit()
	Contains(t, screen(m), "a stool", "/new takes nothing", "❯ /new table with four legs")
}

// comparer opens the picker of a comparison, and does nothing in Blender.
type comparer struct{ Session }

func (comparer) Compare(_ context.Context, _ string, open func(bool) session.Flipper) error {
	open(false)
	return nil
}

func TestCompareNamesTheLatestChangeThatIsInForce(t *testing.T) {
	m := offline(t, 80, 30)
	m.Session = comparer{m.Session}
	playTurn(m, "a stool")
	playTurn(m, "a table")
	m.transcript.SetUndone("a table", "undone")
	m.apply(agent.Started{ID: "render", Prompt: "/render"})
	onlyAFile := history.End{Receipt: []string{"! wrote a.png"}, OutsideLines: 1}
	m.apply(agent.Ended{ID: "render", Status: history.Applied, End: onlyAFile})
	m.compare("")()
	m.Update(m.mailbox.receive().(delivery)[0])
	Contains(t, screen(m), `Before and after "a stool"`)
}
