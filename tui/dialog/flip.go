package dialog

import (
	"fmt"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"burin/tui/composer"
	"burin/tui/plain"
	"burin/tui/style"
)

// FlipChoice is a row of a Flip. Its number, from 0 to 9, is its key.
type FlipChoice struct {
	Number int
	Label  string
}

// Flip is a live dialog whose keys switch between states of the scene.
type Flip struct {
	// Problem says why the marked choice is not what Blender shows.
	Problem string

	title   string
	hints   []string
	choices []FlipChoice
	at      int
}

// NewFlip returns a Flip with the first choice marked. The hints say what Enter and Esc do.
func NewFlip(title string, choices []FlipChoice, hints ...string) *Flip {
	hints = append([]string{"Numbers or arrows flip the viewport"}, hints...)
	return &Flip{title: title, hints: hints, choices: choices}
}

// Key implements Dialog.
func (f *Flip) Key(msg tea.KeyPressMsg) Result {
	count := len(f.choices)
	switch name := msg.String(); name {
	case "enter":
		return Closed{}
	case "down", "right", "tab", "space":
		f.at = (f.at + 1) % count
	case "up", "left", "shift+tab":
		f.at = (f.at + count - 1) % count
	default:
		at := slices.IndexFunc(f.choices, func(c FlipChoice) bool { return strconv.Itoa(c.Number) == name })
		if at < 0 {
			return nil
		}
		f.at = at
	}
	return Changed{Number: f.choices[f.at].Number}
}

// Paste implements Dialog.
func (f *Flip) Paste(string) {}

// View implements Dialog.
func (f *Flip) View(theme style.Theme, width, height int) []string {
	menu := composer.Menu{At: f.at}
	for _, choice := range f.choices {
		menu.Choices = append(menu.Choices, composer.Choice{Text: fmt.Sprintf("%d %s", choice.Number, choice.Label)})
	}
	foot := hintLine(theme, width, f.hints...)
	if f.Problem != "" {
		foot = " " + theme.Mark("!").Render(plain.Line(f.Problem))
	}
	lines := []string{theme.Heading(style.Bold.Render(plain.Line(f.title)), width)}
	lines = append(lines, menu.View(theme, width, min(len(f.choices), height-2))...)
	return append(lines, style.Fit(foot, width))
}
