package composer

import (
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"burin/tui/plain"
	"burin/tui/style"
)

// Choice is an entry of a menu.
type Choice struct{ Text, Help string }

// Menu is a list of choices with one marked.
type Menu struct {
	Choices []Choice
	At      int
}

// Key moves the mark and reports whether the key was for the menu.
func (m *Menu) Key(name string) bool {
	step, ok := map[string]int{"up": -1, "ctrl+p": -1, "shift+tab": -1, "down": 1, "ctrl+n": 1}[name]
	if ok && len(m.Choices) > 0 {
		m.At = (m.At + step + len(m.Choices)) % len(m.Choices)
	}
	return ok
}

// View returns at most height lines around the mark.
func (m Menu) View(theme style.Theme, width, height int) (lines []string) {
	first := max(0, min(m.At-height/2, len(m.Choices)-height))
	for i := first; i < min(len(m.Choices), first+height); i++ {
		text, edge := plain.Line(m.Choices[i].Text), "   "
		if i == m.At {
			text, edge = theme.Accent.Bold(true).Render(text), theme.Accent.Render(" ▸ ")
		}
		if help := m.Choices[i].Help; help != "" {
			text = style.Fit(text, max(14, len(m.Choices[i].Text))) + " " + theme.Muted.Render(plain.Line(help))
		}
		lines = append(lines, style.Fit(edge+text, width))
	}
	return lines
}

// AttachCommand starts a draft whose rest is the name of a file.
const AttachCommand = "/attach "

// Word returns what stands before the cursor if that can be completed: a leading /command, the file after
// AttachCommand, or an @name, which may have an open quote.
func (c *Composer) Word() string {
	lines := strings.SplitN(c.Text(), "\n", c.area.Line()+2)
	before := string([]rune(lines[c.area.Line()])[:c.area.Column()])
	if file, attaches := strings.CutPrefix(before, AttachCommand); attaches && before == c.Text() {
		return file
	}
	if start := strings.LastIndex(before, `@"`); start >= 0 && strings.Count(before[start:], `"`) == 1 {
		return before[start:]
	}
	word := before[strings.LastIndexByte(before, ' ')+1:]
	if strings.HasPrefix(word, "@") || (strings.HasPrefix(word, "/") && word == c.Text()) {
		return word
	}
	return ""
}

// Complete replaces that word with the marked choice. After a folder the word goes on.
func (c *Composer) Complete() {
	for range utf8.RuneCountInString(c.Word()) {
		c.area, _ = c.area.Update(tea.KeyPressMsg{Code: tea.KeyBackspace})
	}
	text := c.Menu.Choices[c.Menu.At].Text
	if !strings.HasSuffix(text, "/") {
		text += " "
	}
	c.Insert(text)
	c.Menu = Menu{}
}
