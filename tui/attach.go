package tui

import (
	tea "charm.land/bubbletea/v2"

	"burin/agent/chat"
	"burin/agent/userpath"
	"burin/tui/terminal"
)

// attachments are the pictures that go with the next prompt.
type attachments struct {
	ready []chat.Image
	// reading counts those that are still being read.
	reading int
}

func (m *model) attach(typed string) tea.Cmd {
	if typed == "" {
		m.attachments.ready = nil
		return nil
	}
	m.attachments.reading++
	return func() tea.Msg {
		image, err := m.Pictures.Attach(userpath.Clean(typed))
		return pictureRead{image, err}
	}
}

func (m *model) pasteClipboard(string) tea.Cmd {
	m.attachments.reading++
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
	m.attachments.reading--
	if read.err != nil {
		m.fail(read.err)
		return
	}
	m.attachments.ready = append(m.attachments.ready, read.image)
	m.inspector.Picture = []chat.Image{read.image}
}
