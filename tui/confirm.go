package tui

import (
	"context"
	"fmt"
	"regexp"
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

// refusal matches typed text that declines, such as "no, put it in tools".
var refusal = regexp.MustCompile(`(?i)^(n|no|nope|don'?t|do not)($|[\s,.:;!])`)

var choiceKeys = map[string]tool.Choice{"n": tool.No, "y": tool.Once, "t": tool.ForTurn, "c": tool.ForConversation}

// confirmDialog needs a choice's key and then Enter, after a rest. Whatever else is typed goes to the composer,
// from where Enter takes a no with its reason.
type confirmDialog struct {
	question, code string
	// call is set if the question is about a call. Only then does a reason have a reader.
	call       *tool.Question
	answer     chan<- tool.Answer
	quietSince time.Time
	choice     string
	offset     int
	// draft is what the composer held before the user began to answer.
	draft     string
	answering bool
	reason    string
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
		d.answer <- tool.Answer{Choice: choiceKeys[strings.ToLower(d.choice)]}
		m.dialog = nil
	case d.reason != "" && name == "enter":
		m.composer.Set(d.draft)
		d.answer <- tool.Answer{Reason: d.reason}
		m.dialog = nil
	case d.choice != "" && name == "backspace":
		d.choice = ""
	case d.choice == "" && d.reason == "" && d.ready() && d.offers(msg.Text):
		d.choice = msg.Text
	default:
		d.typed(m, "")
		if name != "enter" {
			m.composer.Key(msg)
		}
		d.readReason(m)
	}
}

func (d *confirmDialog) offers(key string) bool {
	choice, known := choiceKeys[strings.ToLower(key)]
	return known && (choice <= tool.Once || d.inFolder() != "")
}

func (d *confirmDialog) inFolder() string {
	if d.call == nil {
		return ""
	}
	return d.call.InFolder
}

// typed shows that the user is still writing, so a key that was held back belongs to their text.
func (d *confirmDialog) typed(m *model, text string) {
	if d.reason == "" && (d.ready() || m.composer.Text() == "") {
		d.draft, d.answering = m.composer.Text(), true
	}
	m.composer.Insert(d.choice + text)
	d.choice, d.quietSince = "", time.Now()
	d.readReason(m)
}

func (d *confirmDialog) readReason(m *model) {
	d.reason = ""
	added, appended := strings.CutPrefix(m.composer.Text(), d.draft)
	if added = strings.TrimSpace(added); d.answering && appended && refusal.MatchString(added) {
		d.reason = added
	}
}

func (d *confirmDialog) view(theme style.Theme, width, height int) []string {
	lines := []string{theme.Heading(theme.Warn.Bold(true).Render("Approval needed"), width)}
	question := style.Wrap(" ", plain.Line(fmt.Sprintf("%.2000s", d.question)), style.Bold, width)
	question = append(question, d.details(theme, width)...)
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
	prompt := theme.Muted.Render(" (waiting for you to stop typing)")
	switch {
	case d.reason != "" && d.call != nil:
		prompt = " " + theme.Bad.Reverse(true).Render(" No ") + " Enter declines, and the model reads why"
	case d.reason != "" || strings.EqualFold(d.choice, "n"):
		prompt = " " + theme.Bad.Reverse(true).Render(" No ") + " Enter confirms"
	case d.choice != "":
		labels := map[string]string{
			"y": " Yes ",
			"t": " This folder, for this turn ",
			"c": " This folder, for this conversation ",
		}
		prompt = " " + theme.Good.Reverse(true).Render(labels[strings.ToLower(d.choice)]) + " Enter confirms"
	case d.ready():
		prompt = " " + style.Bold.Render("y Enter") + " allows, " + style.Bold.Render("n Enter") + " declines"
		if d.call != nil {
			prompt += ", or type " + style.Bold.Render("no") + " and why"
		}
	}
	return append(lines, style.Spread(prompt, theme.Muted.Render(more), width))
}

func (d *confirmDialog) details(theme style.Theme, width int) (lines []string) {
	if d.call == nil {
		return nil
	}
	if cause := d.call.Cause(); cause != "" {
		lines = style.Wrap(" ", plain.Line(cause), theme.Warn, width)
	}
	if d.call.InFolder != "" {
		offer := "t (this turn) or c (this conversation) lets it " + d.call.InFolder
		lines = append(lines, style.Wrap(" ", plain.Line(offer), style.Plain, width)...)
	}
	if d.call.Paused {
		lines = append(lines, style.Wrap(" ", "Blender stands still until you answer.", theme.Muted, width)...)
	}
	return lines
}

func (d *confirmDialog) ask(ctx context.Context, m *model) (tool.Answer, error) {
	answer := make(chan tool.Answer, 1)
	d.answer, d.quietSince = answer, time.Now()
	return await(ctx, m, d, answer)
}

func confirm(ctx context.Context, m *model, question, code string) (bool, error) {
	answer, err := (&confirmDialog{question: question, code: code}).ask(ctx, m)
	return answer.Choice != tool.No, err
}

func (m *model) askApproval(ctx context.Context, question tool.Question) (tool.Answer, error) {
	d := &confirmDialog{
		question: "This call wants to " + question.Action,
		code:     tool.Source(question.Call),
		call:     &question,
	}
	d.offset = max(0, question.Line-2)
	return d.ask(ctx, m)
}
