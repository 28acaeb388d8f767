package tui

import (
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// hint is a key, and what it does just now.
type hint struct{ key, does string }

var treeHints = []hint{{"↑↓", "move"}, {"enter", "select in Blender"}, {"←→", "fold"}, {"esc", "back"}}

// hintLine has as many hints as fit, unless there is something to flash.
func (m *model) hintLine() (line string) {
	if m.flash != "" {
		return " " + m.theme.Warn.Render(m.flash)
	}
	for _, h := range m.hints() {
		if text := " " + h.key + m.theme.Muted.Render(" "+h.does) + " "; ansi.StringWidth(line+text) <= m.layout.width {
			line += text
		}
	}
	return line
}

func (m *model) hints() []hint {
	hintsFor := func(commands ...string) (hints []hint) {
		for _, name := range commands {
			hints = append(hints, hint{m.commands.keyFor(name, m.browsing), name})
		}
		return hints
	}
	switch {
	case m.dialogs.open != nil:
		return hintsFor("stop")
	case m.inspector.Focused:
		return treeHints
	case m.browsing:
		return append([]hint{{"↑↓", "move"}, {m.commands.keyFor("browse", true), "back"}},
			hintsFor("expand", "copy", "text", "edit", "open", "search", "zoom")...)
	case m.task != nil:
		return hintsFor("stop", "undo", "browse", "help")
	}
	hints := hintsFor("undo", "browse", "newline", "help")
	if len(m.blender.Redoable) > 0 {
		hints = slices.Insert(hints, 1, hintsFor("redo")...)
	}
	if m.layout.zoomed {
		hints = slices.Insert(hints, 0, hint{"esc", "back to the chat"})
	}
	return hints
}
