package tui

import (
	"image"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent/words"
	"burin/tui/selection"
	"burin/tui/terminal"
)

// drag is the left mouse button, held down in a pane.
type drag struct {
	pressed bool
	from    image.Point
	// selected is nil until the mouse moves, since a click selects no text.
	selected *selection.Selection
}

// selectText marks what the mouse drags over, and copies it when the button comes up.
func (m *model) selectText(msg tea.MouseMsg) tea.Cmd {
	mouse := msg.Mouse()
	at := image.Pt(mouse.X, mouse.Y)
	switch msg.(type) {
	case tea.MouseClickMsg:
		m.drag = drag{pressed: mouse.Button == tea.MouseLeft && at.Y < m.layout.body, from: at}
	case tea.MouseMotionMsg:
		if m.drag.pressed && m.drag.selected == nil && at != m.drag.from {
			m.drag.selected = m.selectionFrom(m.drag.from)
		}
		if m.drag.selected != nil {
			m.drag.selected.To = at
		}
	case tea.MouseReleaseMsg:
		selected := m.drag.selected
		m.drag = drag{}
		if selected != nil {
			selected.To = at
			return m.copySelected(selected.Text())
		}
	}
	return nil
}

func (m *model) selectionFrom(from image.Point) *selection.Selection {
	left, right := m.layout.split()
	selected := &selection.Selection{Lines: m.panes(), From: from, Left: m.layout.width - right, Right: m.layout.width}
	if from.X < left {
		selected.Left, selected.Right = 1, left // the first column marks the selected row
	}
	return selected
}

func (m *model) copySelected(text string) tea.Cmd {
	if text == "" {
		return nil
	}
	m.flash = "Copied " + words.Count(strings.Count(text, "\n")+1, "line")
	return terminal.Copy(text)
}

// panesOrSelection holds the panes still during a drag.
func (m *model) panesOrSelection() []string {
	if selected := m.drag.selected; selected != nil && len(selected.Lines) == m.layout.body {
		return selected.View()
	}
	return m.panes()
}
