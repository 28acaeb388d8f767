package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/recipe"
	"burin/agent/session"
	"burin/agent/tool"
	. "burin/blenderlink/blendertest"
)

// echoSelection answers each choice with its name, which the screen then shows.
type echoSelection struct{ Session }

func (echoSelection) Select(_ context.Context, name string) (string, error) {
	return "chose " + name, nil
}

func TestKeysAndClicksChooseTheObjectThatIsShown(t *testing.T) {
	m := offline(t, 120, 24)
	m.Session = echoSelection{m.Session}
	rows := []session.OutlineRow{{Key: "set", Name: "Set", Type: "COLLECTION", Children: 60}}
	for i := range 60 {
		name := fmt.Sprintf("Part %02d", i)
		rows = append(rows, session.OutlineRow{Key: name, Name: name, Depth: 1, Selected: i == 40})
	}
	fence := recipe.Recipe{Name: "Fence", Values: []recipe.Value{{Name: "POSTS", Value: 12.0}}}
	m.showOutline(outlineRead{outline: session.Outline{Rows: rows}, recipes: []recipe.Recipe{fence}})
	Contains(t, screen(m), "Part 40 selected", "Recipe Fence", "POSTS  12")

	y := slices.IndexFunc(
		strings.Split(screen(m), "\n"),
		func(line string) bool { return strings.Contains(line, "Part 42") },
	)
	m.handle(m.clickInspector(tea.Mouse{X: 100, Y: y, Button: tea.MouseLeft})())
	Contains(t, screen(m), "chose Part 42")

	press := func(code rune) tea.Cmd { return m.key(tea.KeyPressMsg{Code: code}) }
	press(tea.KeyF4)
	press(tea.KeyUp)
	m.handle(press(tea.KeyEnter)())
	Contains(t, screen(m), "chose Part 39")
	press(tea.KeyLeft)
	press(tea.KeyLeft)
	Contains(t, screen(m), "▤ Set")
	Equal(t, strings.Join(m.outliner.folded, ","), "set")
	m.key(tea.KeyPressMsg{Code: 'a', Text: "a"})
	Equal(t, m.composer.Text(), "a")
}

func TestAFindingShowsForAPersonAndItsFixIsDrafted(t *testing.T) {
	m := offline(t, 120, 24)
	call := chat.ToolCall{Name: "analyze_scene"}
	findings := []tool.Finding{
		{Heading: "Measured"},
		{Heading: "Floating", Subjects: "Cup\x1b[8m", Advice: "Lower it."},
	}
	report := &tool.Report{Reviews: []tool.Review{{Area: "Geometry", Score: 80, Findings: findings}}}
	m.apply(agent.Started{ID: "1", Prompt: "/analyze"})
	m.apply(agent.Replied{Message: &chat.Message{Calls: []chat.ToolCall{call}}})
	m.apply(tool.Update{Call: call, Result: &tool.Result{Status: tool.OK, Text: "kit.rest", Report: report}})
	shown := m.View().Content
	Contains(t, screen(m), "Check the scene", "1. Floating: Cup", "/fix 1 drafts a prompt")
	if strings.Contains(shown, "kit.rest") || strings.Contains(shown, call.Name) || strings.Contains(shown, "\x1b[8m") {
		t.Fatalf("the screen shows what is not for a person:\n%s", screen(m))
	}
	m.fix("2")
	Contains(t, screen(m), "no finding")
	m.key(tea.KeyPressMsg{Code: tea.KeyF5})
	Contains(t, m.composer.Text(), "Floating: Cup", "Lower it.")
}
