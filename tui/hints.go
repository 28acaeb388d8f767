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
	switch {
	case m.dialog != nil:
		return m.hintsFor("stop")
	case m.inspector.Focused:
		return treeHints
	case m.browsing:
		return append([]hint{{"↑↓", "move"}, {m.keyFor("browse"), "back"}},
			m.hintsFor("expand", "copy", "text", "edit", "open", "search", "zoom")...)
	case m.task != nil:
		return m.hintsFor("stop", "undo", "browse", "help")
	}
	hints := m.hintsFor("undo", "browse", "newline", "help")
	if len(m.blender.Redoable) > 0 {
		hints = slices.Insert(hints, 1, m.hintsFor("redo")...)
	}
	if m.layout.zoomed {
		hints = slices.Insert(hints, 0, hint{"esc", "back to the chat"})
	}
	return hints
}

func (m *model) hintsFor(commands ...string) (hints []hint) {
	for _, name := range commands {
		hints = append(hints, hint{m.keyFor(name), name})
	}
	return hints
}

func (m *model) keyFor(name string) string {
	c, _ := m.command(name)
	switch {
	case m.browsing && len(c.browseKeys) > 0:
		return c.browseKeys[0]
	case len(c.keys) > 0:
		return c.keys[len(c.keys)-1]
	}
	return "/" + name
}
