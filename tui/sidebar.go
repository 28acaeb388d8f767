package tui

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/blenderlink"
	"burin/tui/dialog"
	"burin/tui/plain"
)

// sidebar is the chat's side of the Burin tab in Blender.
type sidebar struct {
	// views holds at most one view, so a busy Blender gets only the latest.
	views chan blenderlink.SidebarView
	uses  int
	// waiting holds the prompts that came during a task which takes none.
	waiting []string
	// questionID names dialog, so that a late click cannot answer the question after it.
	dialog     dialog.Dialog
	questionID string
}

// serveSidebar is the command that talks to Blender's sidebar for as long as the chat runs.
func (m *model) serveSidebar() tea.Cmd {
	session, views := m.Session, m.sidebar.views
	return func() tea.Msg {
		session.ServeSidebar(m.ctx, views, func(input blenderlink.SidebarInput) { m.mailbox.post(input) })
		return nil
	}
}

// fromSidebar takes a prompt or an answer. Text is never read as a command, and the composer keeps its own.
func (m *model) fromSidebar(input blenderlink.SidebarInput) tea.Cmd {
	if text := strings.TrimSpace(plain.Text(input.Prompt)); text != "" {
		return m.sendFromSidebar(text)
	}
	_, buttons := dialog.AsButtons(m.dialog)
	isOpen := m.dialog == m.sidebar.dialog && input.Question == m.sidebar.questionID
	if isOpen && input.Button >= 0 && input.Button < len(buttons) {
		m.answerDialog(buttons[input.Button].Press())
	}
	return nil
}

func (m *model) sendFromSidebar(text string) tea.Cmd {
	if m.task == nil || m.task.takesMessages {
		return m.send(text)
	}
	m.sidebar.waiting = append(m.sidebar.waiting, text)
	return m.whenIdle(func() tea.Cmd {
		m.sidebar.waiting = m.sidebar.waiting[1:]
		return m.send(text)
	})
}

// updateSidebar follows every message.
func (m *model) updateSidebar(msg tea.Msg) {
	if key, ok := msg.(tea.KeyPressMsg); ok && key.Code == tea.KeyEnter {
		m.sidebar.uses++
	}
	if m.dialog != m.sidebar.dialog {
		m.sidebar.dialog, m.sidebar.questionID = m.dialog, rand.Text()
	}
	if !m.blender.Connected || m.blender.Headless {
		return
	}
	select {
	case <-m.sidebar.views:
	default:
	}
	m.sidebar.views <- m.sidebarView()
}

func (m *model) sidebarView() blenderlink.SidebarView {
	view := blenderlink.SidebarView{Uses: m.sidebar.uses}
	clean := func(text string) string { return plain.Block(m.Session.WithoutSecrets(text)) }
	if m.task != nil {
		view.Activity = m.task.activity
	}
	view.Rows = sidebarRows(m.transcript.LatestTurn(sidebarReach), clean)
	for _, text := range slices.Concat(m.Session.Queue().Waiting(), m.sidebar.waiting) {
		start := fmt.Sprintf("%.*s", sidebarLetters, clean(text))
		view.Rows = append(view.Rows, blenderlink.SidebarRow{Kind: "queued", Text: start})
	}
	if text, buttons := dialog.AsButtons(m.dialog); text != "" {
		view.Question = blenderlink.SidebarQuestion{ID: m.sidebar.questionID, Text: clean(text)}
		for _, button := range buttons {
			view.Question.Buttons = append(view.Question.Buttons, plain.Line(clean(button.Label)))
		}
	}
	return view
}
