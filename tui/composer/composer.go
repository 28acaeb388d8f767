// Package composer is where the user writes: a text area with history and completion.
package composer

import (
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"burin/tui/plain"
	"burin/tui/style"
)

const lead = 3

// Composer holds the draft.
type Composer struct {
	History History
	Menu    Menu
	area    textarea.Model
}

// New returns a composer that remembers prompts in this file.
func New(historyFile string) *Composer {
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers, area.CharLimit = "", false, 0
	area.DynamicHeight, area.MinHeight, area.MaxWidth, area.MaxContentHeight = true, 1, 0, 1<<30
	area.KeyMap.InsertNewline = key.NewBinding()
	area.KeyMap.Paste = key.NewBinding() // the terminal pastes; this would start a clipboard program
	area.SetVirtualCursor(false)
	area.SetStyles(textarea.Styles{Cursor: textarea.CursorStyle{Shape: tea.CursorBar}})
	area.Focus()
	return &Composer{area: area, History: loadHistory(historyFile)}
}

// Resize sets the width, and the height up to which the composer grows.
func (c *Composer) Resize(width, maxHeight int) {
	c.area.MaxHeight = max(1, maxHeight)
	c.area.SetWidth(max(1, width-lead))
}

// Text returns the draft.
func (c *Composer) Text() string { return c.area.Value() }

// Set replaces the draft.
func (c *Composer) Set(text string) {
	c.area.Reset()
	c.Insert(text)
	c.Menu = Menu{}
}

// Insert adds text at the cursor. Nothing in it acts as a key.
func (c *Composer) Insert(text string) {
	c.area.InsertString(plain.Text(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)))
	c.area, _ = c.area.Update(nil) // scrolls to the cursor
}

// Restore puts text back in front of whatever has been typed since.
func (c *Composer) Restore(text string) { c.Set(strings.TrimSpace(text + "\n" + c.Text())) }

// Take empties the composer, keeping the draft in the history.
func (c *Composer) Take() string {
	text := c.Text()
	c.History.add(text)
	c.Set("")
	return text
}

// Key handles an editing key.
func (c *Composer) Key(msg tea.KeyPressMsg) {
	info := c.area.LineInfo()
	switch name := msg.String(); {
	case (name == "up" || name == "ctrl+p") && c.area.Line() == 0 && info.RowOffset == 0:
		c.Set(c.History.move(-1, c.Text()))
	case (name == "down" || name == "ctrl+n") && c.area.Line() == c.area.LineCount()-1 && info.RowOffset >= info.Height-1:
		c.Set(c.History.move(1, c.Text()))
	default:
		c.area, _ = c.area.Update(msg)
	}
}

// View returns the composer's lines, and the cursor relative to the first.
func (c *Composer) View(theme style.Theme, placeholder string) ([]string, *tea.Cursor) {
	lines := strings.Split(c.area.View(), "\n")
	if c.area.LineCount() == 1 && c.area.Length() == 0 {
		lines = []string{theme.Muted.Render(placeholder)}
	}
	for i := range lines {
		lines[i] = strings.Repeat(" ", lead) + lines[i]
	}
	lines[0] = theme.Accent.Render(" ❯ ") + lines[0][lead:]
	cursor := c.area.Cursor()
	cursor.X += lead
	return lines, cursor
}
