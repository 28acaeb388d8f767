package tui

import (
	tea "charm.land/bubbletea/v2"

	"burin/agent/userpath"
	"burin/tui/terminal"
)

func (m *model) attach(typed string) tea.Cmd {
	if typed == "" {
		m.attached = nil
		return nil
	}
	m.attaching++
	return func() tea.Msg {
		image, err := m.Pictures.Attach(userpath.Clean(typed))
		return pictureRead{image, err}
	}
}

func (m *model) pasteClipboard(string) tea.Cmd {
	m.attaching++
	return func() tea.Msg {
		clipboard, err := terminal.ReadClipboard(m.ctx)
		if err != nil {
			return pictureRead{err: err}
		}
		if clipboard.Image == nil {
			return clipboardText(clipboard.Text)
		}
		image, err := m.Pictures.AttachData(clipboard.Image)
		return pictureRead{image, err}
	}
}

func (m *model) finishAttaching(read pictureRead) {
	m.attaching--
	if read.err != nil {
		m.fail(read.err)
		return
	}
	m.attached = append(m.attached, read.image)
	m.inspector.Picture = m.attached[len(m.attached)-1:]
}
