package dialog

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"burin/agent/recipe"
	. "burin/blenderlink/blendertest"
	"burin/tui/style"
)

var enter = tea.KeyPressMsg{Code: tea.KeyEnter}

func screen(d Dialog) string {
	return ansi.Strip(strings.Join(d.View(style.On(style.Dark), 40, 10), "\n"))
}

func TestAnInputCanBeEditedInTheMiddle(t *testing.T) {
	d := NewInput("Save as", false)
	d.Paste("shp")
	d.Key(tea.KeyPressMsg{Code: tea.KeyLeft})
	d.Key(tea.KeyPressMsg{Code: 'i', Text: "i"})
	Equal(t, d.Key(enter), Result(Entered("ship")))
}

func TestALongInputShowsItsEndAndASecretNothing(t *testing.T) {
	text := strings.Repeat("folder/", 20) + "end"
	open, secret := NewInput("Path", false), NewInput("Key", true)
	open.Paste(text)
	secret.Paste(text + "\n")
	Contains(t, screen(open), "folder/end")
	if shown := screen(secret); strings.Contains(shown, "end") || !strings.Contains(shown, "•••") {
		t.Fatalf("a secret shows as %q", shown)
	}
	Equal(t, secret.Key(enter), Result(Entered(text)))
}

func TestANarrowedPickerReturnsTheIndexAmongAllChoices(t *testing.T) {
	p := NewPicker("Which?", []string{"Cube", "Lamp", "Lantern"})
	p.Paste("LA")
	p.Key(tea.KeyPressMsg{Code: tea.KeyDown})
	Equal(t, p.Key(enter), Result(Picked(2)))
	p.Paste("nothing")
	Equal(t, p.Key(enter), nil)
}

func TestASmallDialogSaysHowToLeaveAndWhatIsOutOfSight(t *testing.T) {
	Contains(t, screen(NewPicker("Which?", make([]string, 30))), "Which? 1 of 30", "\n Enter accepts · Esc cancels")
	fence := recipe.Recipe{Name: "Fence", Values: []recipe.Value{{Name: "POSTS", Value: 3.0}}}
	Contains(t, screen(NewTweak(fence)), "\n Enter keeps · Esc puts back")
}
