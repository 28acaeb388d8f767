package tui

import (
	"errors"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"burin/agent/session"
)

// revert takes back the turn with this number, or else the selected row's turn, or else the latest.
func (m *model) revert(argument string) tea.Cmd {
	var which session.WhichTurn
	if argument != "" {
		number, err := strconv.Atoi(argument)
		if err != nil || number < 1 {
			m.fail(errors.New("/revert takes the number of a turn, where 1 is the latest"))
			return nil
		}
		which.Number = number
	} else if row := m.transcript.Selected(); row != nil {
		if row.Turn == nil {
			m.flash = "That row belongs to no turn"
			return nil
		}
		which.ID = row.Turn.ID
	}
	return m.startTurn(func(t *task) error {
		return t.session.Revert(t.ctx, which, t.emit)
	})
}
