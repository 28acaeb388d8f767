package dialog

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/tui/composer"
	"burin/tui/plain"
	"burin/tui/style"
)

const maxPickerRows = 12

// Picker is a menu that typing narrows.
type Picker struct {
	title   string
	choices []string
	filter  field
	menu    composer.Menu
	// shown has, for each row of the menu, its index in choices.
	shown []int
}

// NewPicker returns a Picker with the first choice marked.
func NewPicker(title string, choices []string) *Picker {
	p := &Picker{title: title, choices: choices, filter: newField()}
	p.narrow()
	return p
}

func (p *Picker) narrow() {
	p.menu, p.shown = composer.Menu{}, nil
	wanted := strings.ToLower(p.filter.input.Value())
	for i, choice := range p.choices {
		if strings.Contains(strings.ToLower(choice), wanted) {
			p.menu.Choices = append(p.menu.Choices, composer.Choice{Text: choice})
			p.shown = append(p.shown, i)
		}
	}
}

// Key implements Dialog.
func (p *Picker) Key(msg tea.KeyPressMsg) Result {
	name := msg.String()
	if name == "enter" && len(p.shown) > 0 {
		return Picked(p.shown[p.menu.At])
	}
	if !p.menu.Key(name) {
		p.filter.edit(msg)
		p.narrow()
	}
	return nil
}

// Paste implements Dialog.
func (p *Picker) Paste(text string) {
	p.filter.paste(text)
	p.narrow()
}

// View implements Dialog.
func (p *Picker) View(theme style.Theme, width, height int) []string {
	title, rows := style.Bold.Render(plain.Line(p.title)), min(maxPickerRows, height-2)
	if len(p.shown) > rows {
		title += theme.Muted.Render(fmt.Sprintf(" %d of %d", p.menu.At+1, len(p.shown)))
	}
	lines := append([]string{theme.Heading(title, width)}, p.menu.View(theme, width, rows)...)
	if len(p.shown) == 0 && height > 2 {
		lines = append(lines, theme.Muted.Render("   Nothing matches"))
	}
	if p.filter.input.Value() == "" {
		return append(lines, hintLine(theme, width, "↑↓ or type to choose", "Enter accepts", "Esc cancels"))
	}
	return append(lines, p.filter.view(theme.Accent.Render(" ❯ "), width))
}
