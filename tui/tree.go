package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"burin/agent/session"
	"burin/tui/plain"
)

// objectChosen says how selecting an object in Blender went.
type objectChosen struct {
	remark string
	err    error
}

// focusTree gives the keys to the inspector's tree, and shows that if it is out of sight.
func (m *model) focusTree(string) tea.Cmd {
	m.browsing, m.layout.hidden = false, false
	if _, width := m.layout.split(); width == 0 {
		m.layout.zoomed = true
	}
	m.inspector.Focus()
	return m.refreshOutline()
}

// treeKey handles a key while the tree has the keys. Any key that is not the tree's gives them back.
func (m *model) treeKey(name string) (cmd tea.Cmd, handled bool) {
	row := m.inspector.Current()
	page := max(1, m.layout.body/2)
	steps := map[string]int{"up": -1, "down": 1, "pgup": -page, "pgdown": page}
	scene, _ := m.commands.find("scene")
	switch {
	case name == "esc" || name == "tab" || slices.Contains(scene.keys, name):
		m.inspector.Focused, m.layout.zoomed = false, false
	case steps[name] != 0:
		m.inspector.Move(steps[name])
	case !slices.Contains([]string{"left", "right", "enter"}, name):
		m.inspector.Focused = false
		return nil, false
	case row == nil:
	case name == "enter":
		cmd = m.choose(*row)
	case row.Children > 0 && row.Folded == (name == "right"):
		cmd = m.toggleFold(*row)
	case name == "left":
		m.inspector.MoveToParent()
	}
	return cmd, true
}

// clickInspector takes a left click, wherever on the screen it was.
func (m *model) clickInspector(mouse tea.Mouse) tea.Cmd {
	_, width := m.layout.split()
	x := mouse.X - (m.layout.width - width)
	if x < 0 || mouse.Button != tea.MouseLeft || mouse.Y >= m.layout.body || m.dialogs.open != nil {
		return nil
	}
	switch target := m.inspector.Click(x, mouse.Y); {
	case target.Recipe != "" && m.task == nil:
		m.inspector.Focused = false
		return m.tweak(target.Recipe)
	case target.OnArrow:
		return m.toggleFold(*target.Row)
	case target.Row != nil:
		return m.choose(*target.Row)
	}
	return nil
}

// choose selects an object in Blender, or folds a collection.
func (m *model) choose(row session.OutlineRow) tea.Cmd {
	if row.IsCollection() {
		return m.toggleFold(row)
	}
	if m.task != nil && m.task.activity == working {
		m.flash = "The turn may be using the selection: choose again when it ends"
		return nil
	}
	return func() tea.Msg {
		remark, err := m.Session.Select(m.ctx, row.Name)
		return objectChosen{remark, err}
	}
}

func (m *model) showChoice(chosen objectChosen) tea.Cmd {
	m.flash = plain.Line(chosen.remark)
	if chosen.err != nil {
		m.fail(chosen.err)
	}
	m.outliner.forget()
	return m.refreshOutline()
}

func (m *model) toggleFold(row session.OutlineRow) tea.Cmd {
	m.outliner.fold(row.Key, !row.Folded)
	return m.refreshOutline()
}
