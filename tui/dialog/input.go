package dialog

import (
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"burin/tui/plain"
	"burin/tui/style"
)

// field is one line of typed text.
type field struct{ input textinput.Model }

func newField() field {
	input := textinput.New()
	input.Prompt, input.EchoCharacter = "", '•'
	input.KeyMap.Paste = key.NewBinding() // the terminal pastes; this would start a clipboard program
	input.SetStyles(textinput.Styles{})
	input.Focus()
	return field{input}
}

func (f *field) edit(msg tea.Msg) { f.input, _ = f.input.Update(msg) }

func (f *field) paste(text string) { f.edit(tea.PasteMsg{Content: plain.Line(text)}) }

func (f *field) view(label string, width int) string {
	if room := max(1, width-lipgloss.Width(label)-1); room != f.input.Width() {
		f.input.SetWidth(room)
		f.input.SetCursor(f.input.Position()) // scrolls to the cursor
	}
	return label + f.input.View()
}

// Input asks for a line of text.
type Input struct {
	title string
	field field
}

// NewInput returns an Input. A secret shows as dots.
func NewInput(title string, secret bool) *Input {
	d := &Input{title: title, field: newField()}
	if secret {
		d.field.input.EchoMode = textinput.EchoPassword
	}
	return d
}

// Key implements Dialog.
func (d *Input) Key(msg tea.KeyPressMsg) Result {
	if msg.String() == "enter" {
		return Entered(strings.TrimSpace(d.field.input.Value()))
	}
	d.field.edit(msg)
	return nil
}

// Paste implements Dialog.
func (d *Input) Paste(text string) { d.field.paste(text) }

// View implements Dialog.
func (d *Input) View(theme style.Theme, width, _ int) []string {
	return []string{
		theme.Heading(style.Bold.Render(plain.Line(d.title)), width),
		d.field.view(theme.Accent.Render(" ❯ "), width),
		hintLine(theme, width, "Enter accepts", "Esc cancels"),
	}
}
