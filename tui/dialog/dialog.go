// Package dialog holds the questions that open above the composer. A dialog knows nothing of who asked:
// it takes keys until it has a Result.
package dialog

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"burin/agent/tool"
	"burin/tui/style"
)

// Dialog gets the keyboard while it is open.
type Dialog interface {
	// Key returns nil for as long as the dialog stays open.
	Key(msg tea.KeyPressMsg) Result
	// Paste adds text. Nothing in it acts as a key.
	Paste(text string)
	View(theme style.Theme, width, height int) []string
}

// Result is how a dialog ended: Picked, Entered, Answered, Closed or Cancelled. Only Changed leaves it open.
type Result interface{ isResult() }

// Picked is the result of a Picker: the index of the choice.
type Picked int

// Entered is the result of an Input.
type Entered string

// Answered is the result of a Confirm.
type Answered tool.Answer

// Closed is the result of the Help, and of a live dialog whose changes are kept.
type Closed struct{}

// Changed reports the whole present state of a live dialog, so each replaces those before it.
type Changed struct {
	// Values is set by a Tweak: those that the user wants and the scene does not have yet.
	Values map[string]any
	// Number is set by a Flip: that of the marked choice.
	Number int
}

// Cancelled is the result of a live dialog that the user backed out of.
type Cancelled struct{}

func (Changed) isResult()   {}
func (Cancelled) isResult() {}
func (Picked) isResult()    {}
func (Entered) isResult()   {}
func (Answered) isResult()  {}
func (Closed) isResult()    {}

// scrollKeys gives the lines by which a key scrolls a dialog.
var scrollKeys = map[string]int{"up": -1, "down": 1, "pgup": -10, "pgdown": 10}

// hintLine leaves out the first hints where not all fit, since the last ones say how to leave the dialog.
func hintLine(theme style.Theme, width int, hints ...string) string {
	line := " " + strings.Join(hints, " · ")
	if len(hints) > 1 && lipgloss.Width(line) > width {
		return hintLine(theme, width, hints[1:]...)
	}
	return theme.Muted.Render(line)
}
