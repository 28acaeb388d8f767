package tui

import (
	tea "charm.land/bubbletea/v2"

	"burin/agent/userpath"
)

func (m *model) attach(typed string) tea.Cmd {
	if typed == "" {
		m.attached = nil
		return nil
	}
	m.attaching++
	return func() tea.Msg {
		image, err := m.Pictures.Attach(userpath.Clean(typed))
		m.mailbox.do(func() {
			if m.attaching--; err != nil {
				m.fail(err)
				return
			}
			m.attached = append(m.attached, image)
			m.inspector.Picture = m.attached[len(m.attached)-1:]
		})
		return nil
	}
}
