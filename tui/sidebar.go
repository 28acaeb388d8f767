package tui

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent/tool"
	"burin/blenderlink"
	"burin/tui/dialog"
	"burin/tui/plain"
	"burin/tui/transcript"
)

const (
	sidebarRows = 24
	// sidebarLetters limits one row.
	sidebarLetters = 1500
)

// markdownMarks matches headings' marks, bold text and code spans, for Blender's labels have one style.
var markdownMarks = regexp.MustCompile("(?m)^#{1,6} |\\*\\*(\\S.*?)\\*\\*|`([^`\n]+)`")

// sidebar is the chat's side of the Burin tab in Blender.
type sidebar struct {
	// views holds at most one view, so a busy Blender gets only the latest.
	views chan blenderlink.SidebarView
	uses  int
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
		return m.send(text)
	}
	_, buttons := dialog.AsButtons(m.dialog)
	isOpen := m.dialog == m.sidebar.dialog && input.Question == m.sidebar.questionID
	if isOpen && input.Button >= 0 && input.Button < len(buttons) {
		m.answerDialog(buttons[input.Button].Press())
	}
	return nil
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
	add := func(kind, text string) {
		if text = strings.TrimSpace(clean(text)); text == "" {
			return
		}
		if start := fmt.Sprintf("%.*s", sidebarLetters, text); start != text {
			text = start + "… (the rest is in the chat)"
		}
		view.Rows = append(view.Rows, blenderlink.SidebarRow{Kind: kind, Text: text})
	}
	if m.task != nil {
		view.Activity = m.task.activity
	}
	for _, row := range m.transcript.LatestTurn(sidebarRows) {
		add(sidebarRow(row))
	}
	for _, text := range m.Session.Queue().Waiting() {
		add("queued", text)
	}
	if text, buttons := dialog.AsButtons(m.dialog); text != "" {
		view.Question = blenderlink.SidebarQuestion{ID: m.sidebar.questionID, Text: clean(text)}
		for _, button := range buttons {
			view.Question.Buttons = append(view.Question.Buttons, plain.Line(clean(button.Label)))
		}
	}
	return view
}

// sidebarRow returns no text for reasoning, nor for the receipt, which the panel has from the runtime.
func sidebarRow(row *transcript.Row) (kind, text string) {
	switch row.Kind {
	case transcript.Prompt:
		return "prompt", row.Text
	case transcript.Answer:
		if strings.HasPrefix(row.Text, "```") {
			_, code, _ := strings.Cut(row.Text, "\n")
			return "answer", strings.TrimSuffix(strings.TrimSpace(code), "```")
		}
		return "answer", markdownMarks.ReplaceAllString(row.Text, "$1$2")
	case transcript.Call:
		return sidebarCall(row)
	case transcript.Notice:
		return "notice", row.Text
	case transcript.Failure:
		return "failure", row.Text
	default:
		return "", ""
	}
}

func sidebarCall(row *transcript.Row) (kind, text string) {
	purpose := plain.Line(tool.Title(row.Call))
	switch {
	case row.Result == nil:
		return "running", purpose
	case row.Result.Status == tool.OK:
		return "ok", purpose
	case row.Result.Status == tool.Failed:
		return "failed", purpose + "\n" + row.Result.Problem()
	}
	return "stopped", fmt.Sprintf("%s (%s)", purpose, row.Result.Status)
}
