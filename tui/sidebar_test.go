package tui

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/tool"
	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

func inSidebar(m *model) string {
	var lines []string
	for _, row := range m.sidebarView().Rows {
		lines = append(lines, row.Kind+": "+row.Text)
	}
	return strings.Join(lines, "\n")
}

func TestTheSidebarShowsNoMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"## A *round* __seat__, `a_b &amp; \\\\` &amp; ~~not~~2 * 3": "A round seat, a_b &amp; \\\\ & 2 * 3",
		"[manual](http://a.b) <Object> &#27;x":                       "manual (http://a.b) <Object> x",
		"* one\n  1. two\n* [x] three":                               "• one\n   1. two\n• ✓ three",
		"| Part | Size |\n|-|-|\n| **Seat** | 2 |":                   "Part · Size\nSeat · 2",
		"> So:\n---\n~~~py\nif a:\n    b = c**2**d\n~~~":             "So:\nif a:\n    b = c**2**d",
	} {
		m := offline(t, 80, 24)
		m.apply(agent.Started{ID: "1", Prompt: "*go*"})
		m.apply(chat.Delta{Text: source})
		Equal(t, inSidebar(m), "prompt: *go*\nanswer: "+want)
	}
}

func TestALongTurnKeepsItsPromptAndTheStartOfItsAnswerInTheSidebar(t *testing.T) {
	m := offline(t, 80, 24)
	m.apply(agent.Started{ID: "1", Prompt: "go"})
	for i := range 40 {
		call := chat.ToolCall{Name: "execute_blender_code", Arguments: fmt.Sprintf(`{"purpose": "part %d"}`, i)}
		m.apply(agent.Replied{Message: &chat.Message{Calls: []chat.ToolCall{call}}})
		m.apply(tool.Update{Call: call, Result: &tool.Result{Status: tool.OK}})
	}
	m.apply(chat.Delta{Text: "In short: done.\n\n" + strings.Repeat("And some more words.\n\n", 200)})
	shown := inSidebar(m)
	Contains(t, shown, "prompt: go\nnotice: 35 earlier rows are in the chat\nok: part 35", "39\nanswer: In short")
	if !strings.HasSuffix(shown, sidebarCutMark) || len(shown) > 2*sidebarLetters {
		t.Fatalf("%d bytes, which end in %q", len(shown), shown[len(shown)-40:])
	}
}

func TestTheSidebarShowsWhyAPromptHasNotStarted(t *testing.T) {
	m := offline(t, 80, 24)
	m.fail(errors.New("no model is set up"))
	Contains(t, strings.ToLower(inSidebar(m)), "failure: no model is set up")

	m.start("Undoing", func(*task) error { return nil })
	m.Update(blenderlink.SidebarInput{Prompt: "next"})
	Contains(t, inSidebar(m), "queued: next")
	m.Update(taskEnded{})
	Equal(t, m.task.activity, working)
	Equal(t, strings.Contains(inSidebar(m), "queued"), false)
}
