package tui

import (
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"burin/agent/tool"
	"burin/tui/terminal"
	"burin/tui/transcript"
)

// target returns the selected row if it fits, or else the latest that does.
func (m *model) target(fits func(*transcript.Row) bool) *transcript.Row {
	if row := m.transcript.Selected(); row != nil && fits(row) {
		return row
	}
	return m.transcript.Last(fits)
}

func (m *model) toggleBrowsing() {
	m.browsing = !m.browsing
	if !m.browsing {
		m.transcript.Follow()
	} else if m.transcript.Selected() == nil {
		m.transcript.Select(-1)
	}
}

func (m *model) expand() {
	expandable := func(row *transcript.Row) bool { return row.Kind != transcript.Answer && row.Turn != nil }
	if row := m.target(expandable); row != nil {
		m.transcript.Toggle(row)
	}
}

func (m *model) scroll(direction int, inspector bool) {
	lines := direction * max(1, m.layout.body-2)
	if inspector || m.layout.zoomed {
		m.inspector.Scroll(lines)
	} else {
		m.transcript.Scroll(lines)
	}
}

func (m *model) search(words string) tea.Cmd {
	switch {
	case words == "" && !m.browsing:
		m.composer.Set("/search " + m.composer.Take())
	case m.transcript.Search(words):
		m.browsing = true
	default:
		m.flash = "Not found"
	}
	return nil
}

func (m *model) copyRow(string) tea.Cmd {
	row := m.transcript.Selected()
	if row == nil {
		row = m.transcript.Last(
			func(row *transcript.Row) bool { return row.Kind == transcript.Answer || row.Kind == transcript.Call },
		)
	}
	if row == nil {
		m.flash = "There is nothing to copy"
		return nil
	}
	m.flash = "Copied"
	return terminal.Copy(row.Copy())
}

func (m *model) openInBlender(string) tea.Cmd {
	row := m.target(func(row *transcript.Row) bool { return row.Code() != "" })
	if row == nil {
		m.flash = "No row has code"
		return nil
	}
	name, code, line := fmt.Sprintf("%.40s", tool.Purpose(row.Call)), row.Code(), 0
	if row.Result != nil {
		line = row.Result.Line
	}
	return m.start("Opening", func(t *task) error {
		where, err := t.session.ShowCode(t.ctx, name, code, line)
		if err == nil {
			t.Say(where)
		}
		return err
	})
}

func (m *model) openPicture(string) tea.Cmd {
	row := m.target(func(row *transcript.Row) bool { return len(row.Pictures()) > 0 })
	if row == nil {
		m.fail(errors.New("there is no picture yet: /look takes one"))
		return nil
	}
	path := row.Pictures()[0].Path
	m.say("The picture is " + path)
	return terminal.OpenFile(path)
}
