package dialog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"burin/agent/tool"
	"burin/tui/inspector"
	"burin/tui/plain"
	"burin/tui/style"
	"burin/tui/transcript"
)

// A question takes no answer until the keyboard has rested this long.
const restBeforeAnswer = 600 * time.Millisecond

// refusal matches typed text that declines, such as "no, put it in tools".
var refusal = regexp.MustCompile(`(?i)^(n|no|nope|don'?t|do not)($|[\s,.:;!])`)

var choiceKeys = map[string]tool.Choice{"n": tool.No, "y": tool.Once, "t": tool.ForTurn, "c": tool.ForConversation}

// Draft is the composer, which gets what the user types while a Confirm is open.
type Draft interface {
	Text() string
	Set(text string)
	Insert(text string)
	Key(msg tea.KeyPressMsg)
}

// Confirm needs a choice's key and then Enter, after a rest. Whatever else is typed goes to the composer,
// from where Enter takes a no with its reason.
type Confirm struct {
	question, code string
	// call is set if the question is about a call. Only then does a reason have a reader.
	call       *tool.Question
	composer   Draft
	quietSince time.Time
	choice     string
	offset     int
	// draft is what the composer held before the user began to answer.
	draft     string
	answering bool
	reason    string
}

// NewConfirm returns a question that takes yes or no. Code, if there is any, is shown below it.
func NewConfirm(composer Draft, question, code string) *Confirm {
	return &Confirm{question: question, code: code, composer: composer, quietSince: time.Now()}
}

// NewApproval returns the question whether a call may run, scrolled to the line that causes it.
func NewApproval(composer Draft, question tool.Question) *Confirm {
	d := NewConfirm(composer, "This call wants to "+question.Action, tool.Argument(question.Call, "code"))
	d.call, d.offset = &question, max(0, question.Line-2)
	return d
}

func (d *Confirm) ready() bool { return time.Since(d.quietSince) >= restBeforeAnswer }

// Key implements Dialog.
func (d *Confirm) Key(msg tea.KeyPressMsg) Result {
	name := msg.String()
	if step, scrolls := scrollKeys[name]; scrolls {
		d.offset += step
		return nil
	}
	switch {
	case d.choice != "" && name == "enter":
		return Answered{Choice: choiceKeys[strings.ToLower(d.choice)]}
	case d.reason != "" && name == "enter":
		d.composer.Set(d.draft)
		return Answered{Reason: d.reason}
	case d.choice != "" && name == "backspace":
		d.choice = ""
	case d.choice == "" && d.reason == "" && d.ready() && d.offers(msg.Text):
		d.choice = msg.Text
	default:
		d.Paste("")
		if name != "enter" {
			d.composer.Key(msg)
		}
		d.readReason()
	}
	return nil
}

func (d *Confirm) offers(key string) bool {
	choice, known := choiceKeys[strings.ToLower(key)]
	return known && (choice <= tool.Once || d.inFolder() != "")
}

func (d *Confirm) inFolder() string {
	if d.call == nil {
		return ""
	}
	return d.call.InFolder
}

// Paste implements Dialog. The user is still writing, so a key that was held back as a choice joins their text.
func (d *Confirm) Paste(text string) {
	if d.reason == "" && (d.ready() || d.composer.Text() == "") {
		d.draft, d.answering = d.composer.Text(), true
	}
	d.composer.Insert(d.choice + text)
	d.choice, d.quietSince = "", time.Now()
	d.readReason()
}

func (d *Confirm) readReason() {
	d.reason = ""
	added, appended := strings.CutPrefix(d.composer.Text(), d.draft)
	if added = strings.TrimSpace(added); d.answering && appended && refusal.MatchString(added) {
		d.reason = added
	}
}

// View implements Dialog. What is asked about takes the room that the question and the answers leave.
func (d *Confirm) View(theme style.Theme, width, height int) []string {
	heading := []string{theme.Heading(theme.Warn.Bold(true).Render("Approval needed"), width)}
	question := style.Wrap(" ", plain.Line(fmt.Sprintf("%.2000s", d.question)), style.Bold, width)
	body, details := d.body(theme, width), d.details(theme, width)
	if len(body) > 0 && len(question)+len(body)+len(details)+4 <= height { // all fits, with a gap around the body
		lines := slices.Concat(heading, question, []string{""})
		for _, line := range body {
			lines = append(lines, line())
		}
		return slices.Concat(lines, []string{""}, details, []string{d.prompt(theme)})
	}
	if d.call != nil && d.call.Cause() != "" { // its line may be scrolled away
		question = append(question, style.Wrap(" ", plain.Line(d.call.Cause()), theme.Warn, width)...)
	}
	question = append(question, details...)
	lines := append(heading, question[:min(len(question), max(1, height-2))]...)
	room := max(0, min(len(body), height-len(lines)-1))
	d.offset = max(0, min(d.offset, len(body)-room))
	for _, line := range body[d.offset : d.offset+room] {
		lines = append(lines, line())
	}
	more := ""
	if room < len(body) {
		more = fmt.Sprintf("↑↓ lines %d-%d of %d ", d.offset+1, d.offset+room, len(body))
	}
	return append(lines, style.Spread(d.prompt(theme), theme.Muted.Render(more), width))
}

// body is the part that scrolls: the code, or else what the call is and how it is set.
func (d *Confirm) body(theme style.Theme, width int) (lines []func() string) {
	if d.code != "" {
		marked := 0
		if d.call != nil {
			marked = d.call.Line
		}
		lines, _ = inspector.CodeLines(theme, d.code, marked, width)
	} else if d.call != nil {
		title := " " + plain.Line(tool.Title(d.call.Call))
		for _, line := range append([]string{title}, transcript.SettingLines(theme, d.call.Call, "   ", width)...) {
			lines = append(lines, func() string { return line })
		}
	}
	return lines
}

// prompt says what the next key does.
func (d *Confirm) prompt(theme style.Theme) string {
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
	return prompt
}

func (d *Confirm) details(theme style.Theme, width int) (lines []string) {
	if d.call == nil {
		return nil
	}
	if d.call.InFolder != "" {
		offer := "t (this turn) or c (this conversation) lets it " + d.call.InFolder
		lines = append(lines, style.Wrap(" ", plain.Line(offer), theme.Muted, width)...)
	}
	if d.call.Paused {
		lines = append(lines, style.Wrap(" ", "Blender stands still until you answer.", theme.Muted, width)...)
	}
	return lines
}
