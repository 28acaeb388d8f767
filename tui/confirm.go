package tui

import (
	"context"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"burin/agent/tool"
	"burin/tui/inspector"
	"burin/tui/plain"
	"burin/tui/style"
)

// A question takes no answer until the keyboard has rested this long.
const restBeforeAnswer = 600 * time.Millisecond

// confirmDialog needs y or n and then Enter, after a rest. Whatever else is typed goes to the composer.
type confirmDialog struct {
	question, code string
	answer         chan<- bool
	quietSince     time.Time
	choice         string
	offset         int
}

func (d *confirmDialog) ready() bool { return time.Since(d.quietSince) >= restBeforeAnswer }

func (d *confirmDialog) key(m *model, msg tea.KeyPressMsg) {
	name := msg.String()
	if step, scrolls := scrollKeys[name]; scrolls {
		d.offset += step
		return
	}
	switch {
	case d.choice != "" && name == "enter":
		d.answer <- strings.EqualFold(d.choice, "y")
		m.dialog = nil
	case d.choice != "" && name == "backspace":
		d.choice = ""
	case d.choice == "" && d.ready() && len(msg.Text) == 1 && strings.ContainsAny(msg.Text, "ynYN"):
		d.choice = msg.Text
	default:
		d.typed(m, "")
		if name != "enter" {
			m.composer.Key(msg)
		}
	}
}

// typed shows that the user is still writing, so a y that was held back belongs to their text.
func (d *confirmDialog) typed(m *model, text string) {
	m.composer.Insert(d.choice + text)
	d.choice, d.quietSince = "", time.Now()
}

func (d *confirmDialog) view(theme style.Theme, width, height int) []string {
	lines := []string{theme.Heading(theme.Warn.With(style.Bold).On("Approval needed"), width)}
	question := style.Wrap(" ", plain.Line(fmt.Sprintf("%.600s", d.question)), style.Bold, width)
	lines = append(lines, question[:min(len(question), max(1, height-2))]...)
	more := ""
	if d.code != "" {
		code, _ := inspector.CodeLines(theme, d.code, 0, width)
		room := max(0, min(len(code), height-len(lines)-1))
		d.offset = max(0, min(d.offset, len(code)-room))
		for _, line := range code[d.offset : d.offset+room] {
			lines = append(lines, line())
		}
		if room < len(code) {
			more = fmt.Sprintf("↑↓ lines %d-%d of %d ", d.offset+1, d.offset+room, len(code))
		}
	}
	prompt := theme.Muted.On(" (waiting for you to stop typing)")
	switch {
	case strings.EqualFold(d.choice, "y"):
		prompt = " " + theme.Good.With(style.Reversed).On(" Yes ") + " Enter confirms"
	case d.choice != "":
		prompt = " " + theme.Bad.With(style.Reversed).On(" No ") + " Enter confirms"
	case d.ready():
		prompt = " " + style.Bold.On("y Enter") + " allows, " + style.Bold.On("n Enter") + " declines"
	}
	return append(lines, style.Spread(prompt, theme.Muted.On(more), width))
}

func confirm(ctx context.Context, m *model, question, code string) (bool, error) {
	answer := make(chan bool, 1)
	return await(ctx, m, &confirmDialog{question: question, code: code, quietSince: time.Now(), answer: answer}, answer)
}

func (m *model) askApproval(ctx context.Context, question tool.Question) (bool, error) {
	return confirm(ctx, m, "This call wants to "+question.Action, tool.Source(question.Call))
}
