package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/tui/dialog"
	"burin/tui/plain"
	"burin/tui/status"
	"burin/tui/style"
)

const (
	defaultShare = 42
	// In a narrower pane the inspector folds away, and shows only when zoomed.
	minSplitWidth = 90
	menuHeight    = 8
)

type layout struct {
	width, height int
	// body is the height that the panes had in the last frame.
	body int
	// share is the inspector's percentage of the width.
	share          int
	hidden, zoomed bool
}

func (l *layout) resize(by int) { l.share, l.hidden = max(20, min(l.share+by, 70)), false }

// split returns the widths of the transcript and the inspector.
func (l *layout) split() (left, right int) {
	switch {
	case l.zoomed:
		return 0, l.width
	case l.hidden || l.width < minSplitWidth:
		return l.width, 0
	}
	right = l.width * l.share / 100
	return l.width - right - 2, right
}

func (m *model) View() tea.View {
	view := tea.View{AltScreen: true, ReportFocus: true, MouseMode: tea.MouseModeCellMotion, WindowTitle: m.title()}
	width, height := m.layout.width, m.layout.height
	if width < 1 || height < 1 {
		return view
	}
	footer, cursor := m.footer()
	m.layout.body = max(0, height-len(footer))
	for i, line := range footer {
		footer[i] = style.Fit(line, width)
	}
	lines := append(m.drag.view(m.layout, m.panes), footer...)
	view.Content = strings.Join(lines[:min(len(lines), height)], "\n")
	if cursor != nil && cursor.Y+m.layout.body < height {
		cursor.Y += m.layout.body
		view.Cursor = cursor
	}
	var graphics tea.Cmd
	view.Content, graphics = m.inspector.Pictures.Frame(view.Content)
	if graphics != nil {
		m.mailbox.post(graphicsDue(graphics))
	}
	return view
}

// footer is all that lies under the panes. The cursor is counted from its top, and is nil unless the draft has the keys.
func (m *model) footer() ([]string, *tea.Cursor) {
	bar := status.Bar{Blender: m.blender, Model: m.ModelName, Policy: m.Session.Policy(), Meter: m.meter}
	statusBar := bar.View(m.theme, m.layout.width)
	_, typesInDraft := m.dialogs.open.(*dialog.Confirm)
	if m.dialogs.open != nil && !typesInDraft && m.flash == "" && m.composer.Text() == "" {
		return append(m.dialogLines(m.layout.height-2), "", statusBar), nil
	}
	draft, cursor := m.composer.View(m.theme, m.placeholder())
	below := []string{m.hintLine(), statusBar}
	above := append(m.aboveComposer(max(0, m.layout.height-len(draft)-len(below)-2)), m.activityLine())
	cursor.Y += len(above)
	if m.dialogs.open != nil || m.browsing {
		cursor = nil
	}
	return slices.Concat(above, draft, below), cursor
}

// dialogLines sets the dialog off from the panes, where there is room for that.
func (m *model) dialogLines(room int) []string {
	lines := m.dialogs.open.View(m.theme, m.layout.width, max(3, room))
	if len(lines) < room {
		return append([]string{""}, lines...)
	}
	return lines
}

func (m *model) panes() []string {
	left, right := m.layout.split()
	lines := make([]string, m.layout.body)
	if left > 0 {
		if right == 0 {
			left = max(1, left-1) // a margin like the one on the left
		}
		m.transcript.Resize(left, len(lines))
		m.transcript.SetWelcome(m.welcome())
		m.transcript.SetRedoable(m.blender.Redoable)
		lines = m.transcript.View()
	}
	if right == 0 {
		return lines
	}
	row := m.transcript.Selected()
	if row == nil {
		row = m.transcript.Active()
	}
	for i, line := range m.inspector.View(row, right, len(lines)) {
		if left > 0 {
			lines[i] += m.theme.Rule.Render(" │")
		}
		lines[i] += style.Fit(line, right)
	}
	return lines
}

func (m *model) aboveComposer(room int) (lines []string) {
	width := m.layout.width
	if m.dialogs.open != nil {
		return m.dialogLines(room)
	}
	for _, text := range m.Session.Queue().Waiting() {
		lines = append(lines, m.theme.Muted.Render(" queued: ")+plain.Line(text[:min(len(text), 4*width)]))
	}
	lines = lines[max(0, len(lines)-3):]
	return append(lines, m.composer.Menu.View(m.theme, width, min(menuHeight, room-len(lines)))...)
}

func (m *model) placeholder() string {
	if m.dialogs.open != nil {
		return ""
	}
	if m.task != nil && m.task.takesMessages {
		return "Type to queue a message for the model"
	}
	return "Say what to make or change. @ names things, / lists commands"
}
