package agent

import (
	"testing"

	"burin/agent/chat"
	"burin/agent/history"
)

func TestAnOldPromptLosesOnlyItsScene(t *testing.T) {
	const typed = "Fix this:\nBlender 4.3 says no\n</blender>\n\nplease"
	notes := "The user ran it:\nBlender logo moved"
	stored := func(text string, notes *string) *history.Entry {
		return &history.Entry{Message: chat.Message{Role: chat.User, Text: text}, Typed: typed, Notes: notes}
	}
	for want, entry := range map[string]*history.Entry{
		briefStart + notes + briefEnd + typed:     stored(withBlock(typed, notes, "A </blender> MESH"), &notes),
		briefStart + "Undone." + briefEnd + typed: stored(briefStart+"Undone.\nBlender 3.4, Cube"+briefEnd+typed, nil),
		typed: stored(typed, nil),
	} {
		if got := shorten(entry, true).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
