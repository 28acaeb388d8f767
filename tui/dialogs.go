package tui

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"burin/tui/composer"
	"burin/tui/inspector"
	"burin/tui/plain"
	"burin/tui/style"
)

// dialog sits above the composer and gets the keys first. Esc and Ctrl+C stop the task that opened it.
type dialog interface {
	key(m *model, msg tea.KeyPressMsg)
	view(theme style.Theme, width, height int) []string
}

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
	if step, scrolls := map[string]int{"up": -1, "down": 1, "pgup": -10, "pgdown": 10}[name]; scrolls {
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

// field is one line of typed text.
type field struct{ text string }

func (f *field) edit(msg tea.KeyPressMsg) {
	switch msg.String() {
	case "backspace":
		_, size := utf8.DecodeLastRuneInString(f.text)
		f.text = f.text[:len(f.text)-size]
	case "ctrl+u":
		f.text = ""
	default:
		f.text += plain.Text(msg.Text)
	}
}

type inputDialog struct {
	field
	title  string
	secret bool
	answer chan<- string
}

func (d *inputDialog) key(m *model, msg tea.KeyPressMsg) {
	if msg.String() == "enter" {
		d.answer <- strings.TrimSpace(d.text)
		m.dialog = nil
	}
	d.edit(msg)
}

func (d *inputDialog) view(theme style.Theme, width, _ int) []string {
	shown := d.text
	if d.secret {
		shown = strings.Repeat("•", utf8.RuneCountInString(shown))
	}
	return append([]string{theme.Heading(style.Bold.On(plain.Line(d.title)), width)}, style.Wrap(theme.Accent.On(" ❯ "), shown+"▏", "", width)...)
}

// picker is a menu that typing narrows.
type picker struct {
	field
	title   string
	all     []string
	indexes []int
	menu    composer.Menu
	answer  chan<- int
}

func newPicker(title string, choices []string, answer chan<- int) *picker {
	p := &picker{title: title, all: choices, answer: answer}
	p.narrow()
	return p
}

func (p *picker) narrow() {
	p.menu, p.indexes = composer.Menu{}, nil
	for i, choice := range p.all {
		if strings.Contains(strings.ToLower(choice), strings.ToLower(p.text)) {
			p.menu.Choices, p.indexes = append(p.menu.Choices, composer.Choice{Text: choice}), append(p.indexes, i)
		}
	}
}

func (p *picker) key(m *model, msg tea.KeyPressMsg) {
	switch name := msg.String(); {
	case p.menu.Key(name):
	case name == "enter" && len(p.indexes) > 0:
		p.answer <- p.indexes[p.menu.At]
		m.dialog = nil
	default:
		p.edit(msg)
		p.narrow()
	}
}

func (p *picker) view(theme style.Theme, width, height int) []string {
	lines := append([]string{theme.Heading(style.Bold.On(plain.Line(p.title)), width)}, p.menu.View(theme, width, min(12, height-2))...)
	return append(lines, theme.Muted.On(" Type to narrow: ")+p.text)
}

type helpDialog struct {
	commands []command
	offset   int
}

func (d *helpDialog) key(m *model, msg tea.KeyPressMsg) {
	step, scrolls := map[string]int{"up": -1, "down": 1, "pgup": -10, "pgdown": 10}[msg.String()]
	d.offset += step
	if !scrolls {
		m.dialog = nil
	}
}

func (d *helpDialog) view(theme style.Theme, width, height int) []string {
	room := max(0, min(height-1, len(d.commands)))
	d.offset = max(0, min(d.offset, len(d.commands)-room))
	title := fmt.Sprintf(" %d-%d of %d, ↑↓ scroll. Keys in [ ] work after Tab", d.offset+1, d.offset+room, len(d.commands))
	lines := []string{theme.Heading(style.Bold.On("Help")+theme.Muted.On(title), width)}
	for _, c := range d.commands[d.offset : d.offset+room] {
		usage := style.Fit(theme.Accent.On("/"+c.name)+" "+theme.Muted.On(c.argument), min(24, width/4))
		lines = append(lines, " "+usage+" "+style.Spread(c.help, theme.Muted.On(c.keyNames()), width-min(24, width/4)-3))
	}
	return lines
}
