package tui

import (
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"burin/tui/composer"
	"burin/tui/plain"
	"burin/tui/style"
)

// dialog sits above the composer and gets the keys first. Esc and Ctrl+C stop the task that opened it.
type dialog interface {
	key(m *model, msg tea.KeyPressMsg)
	view(theme style.Theme, width, height int) []string
}

// scrollKeys gives the lines by which a key scrolls a dialog.
var scrollKeys = map[string]int{"up": -1, "down": 1, "pgup": -10, "pgdown": 10}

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
	return append(
		[]string{theme.Heading(style.Bold.Render(plain.Line(d.title)), width)},
		style.Wrap(theme.Accent.Render(" ❯ "), shown+"▏", style.Plain, width)...)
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
	lines := append(
		[]string{theme.Heading(style.Bold.Render(plain.Line(p.title)), width)},
		p.menu.View(theme, width, min(12, height-2))...)
	return append(lines, theme.Muted.Render(" Type to narrow: ")+p.text)
}
