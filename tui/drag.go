package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"burin/tui/selection"
)

// drag is the left mouse button, held down in a pane.
type drag struct {
	pressed bool
	from    image.Point
	// selected is nil until the mouse moves, since a click selects no text.
	selected *selection.Selection
}

// follow marks what the mouse drags over, and returns that text when the button comes up.
func (d *drag) follow(msg tea.MouseMsg, l layout, panes func() []string) (text string) {
	mouse := msg.Mouse()
	at := image.Pt(mouse.X, mouse.Y)
	switch msg.(type) {
	case tea.MouseClickMsg:
		*d = drag{pressed: mouse.Button == tea.MouseLeft && at.Y < l.body, from: at}
	case tea.MouseMotionMsg:
		if d.pressed && d.selected == nil && at != d.from {
			d.begin(l, panes())
		}
		if d.selected != nil {
			d.selected.To = at
		}
	case tea.MouseReleaseMsg:
		if d.selected != nil {
			d.selected.To = at
			text = d.selected.Text()
		}
		*d = drag{}
	}
	return text
}

// begin keeps the selection within the pane where the button went down.
func (d *drag) begin(l layout, lines []string) {
	left, right := l.split()
	d.selected = &selection.Selection{Lines: lines, From: d.from, Left: l.width - right, Right: l.width}
	if d.from.X < left {
		d.selected.Left, d.selected.Right = 1, left // the first column marks the selected row
	}
}

// view holds the panes still during a drag.
func (d *drag) view(l layout, panes func() []string) []string {
	if d.selected != nil && len(d.selected.Lines) == l.body {
		return d.selected.View()
	}
	return panes()
}
