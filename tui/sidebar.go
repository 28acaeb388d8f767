package tui

import (
	"context"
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
	// questionID names dialog, so that a late click cannot answer the question after it.
	dialog     dialog.Dialog
	questionID string
}

// serve is the command that talks to Blender's sidebar for as long as the chat runs.
func (s *sidebar) serve(ctx context.Context, session Session, to *mailbox) tea.Cmd {
	return func() tea.Msg {
		session.ServeSidebar(ctx, s.views, func(input blenderlink.SidebarInput) { to.post(input) })
		return nil
	}
}

// fromSidebar takes a prompt or an answer. Text is never read as a command, and the composer keeps its own.
func (m *model) fromSidebar(input blenderlink.SidebarInput) tea.Cmd {
	if text := strings.TrimSpace(plain.Text(input.Prompt)); text != "" {
		if m.task != nil && m.task.takesMessages {
			return m.send(text)
		}
		return m.whenIdle(promptDue(text))
	}
	_, buttons := dialog.AsButtons(m.dialogs.open)
	isOpen := m.dialogs.open == m.sidebar.dialog && input.Question == m.sidebar.questionID
	if isOpen && input.Button >= 0 && input.Button < len(buttons) {
		m.dialogs.answer(buttons[input.Button].Press())
	}
	return nil
}

// updateSidebar follows every message.
func (m *model) updateSidebar(msg tea.Msg) {
	if key, ok := msg.(tea.KeyPressMsg); ok && key.Code == tea.KeyEnter {
		m.sidebar.uses++
	}
	if m.dialogs.open != m.sidebar.dialog {
		m.sidebar.dialog, m.sidebar.questionID = m.dialogs.open, rand.Text()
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
	queued := slices.Clone(m.Session.Queue().Waiting())
	for _, msg := range m.afterTask {
		if prompt, isPrompt := msg.(promptDue); isPrompt {
			queued = append(queued, string(prompt))
		}
	}
	for _, text := range queued {
		start := fmt.Sprintf("%.*s", sidebarLetters, clean(text))
		view.Rows = append(view.Rows, blenderlink.SidebarRow{Kind: "queued", Text: start})
	}
	if text, buttons := dialog.AsButtons(m.dialogs.open); text != "" {
		view.Question = blenderlink.SidebarQuestion{ID: m.sidebar.questionID, Text: clean(text)}
		for _, button := range buttons {
			view.Question.Buttons = append(view.Question.Buttons, plain.Line(clean(button.Label)))
		}
	}
	return view
}
