package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/blenderlink"
	"burin/tui/inspector"
)

const (
	outlineRows = 300
	// While the user drags, the scene changes at every redraw.
	outlinePause = 200 * time.Millisecond
)

func (m *model) connect(again bool) tea.Cmd {
	return m.start("Connecting to Blender", func(t *task) error {
		return m.Connect(t.ctx, t, again)
	})
}

// followBlender brings the screen and the conversation in step with Blender.
func (m *model) followBlender() tea.Cmd {
	before, now := m.blender, m.link.Status()
	m.blender = now
	if before.Connected && !now.Connected && m.task == nil {
		m.say(
			"Blender is gone. The chat goes on when it is back; /blender starts one, and /restore offers checkpoints.",
		)
	}
	if before.Document == now.Document {
		for id := range before.Undone {
			m.transcript.SetUndone(id, "")
		}
	}
	for id, status := range now.Undone {
		m.transcript.SetUndone(id, status)
	}
	if m.task == nil {
		had := len(m.Agent.Conversation().Turns)
		switched, err := m.Agent.Follow(now.State)
		if conversation := m.Agent.Conversation(); switched && had+len(conversation.Turns) > 0 {
			m.retell(agent.Retell(conversation))
			m.say("This is the open file's conversation. /new starts another, /resume lists earlier ones.")
		}
		if err != nil {
			m.fail(err)
		}
	}
	return m.refreshOutline()
}

func (m *model) refreshOutline() tea.Cmd {
	_, width := m.layout.split()
	current := m.outlined.Document == m.blender.Document && m.outlined.Revision == m.blender.Revision
	if current || m.outlining || width == 0 || !m.blender.Connected {
		return nil
	}
	m.outlined, m.outlining = m.blender.State, true
	return func() tea.Msg {
		var outline inspector.Outline
		call := blenderlink.Call{
			Function:  "inspection.scene.outline",
			Arguments: map[string]int{"limit": outlineRows},
			AtOnce:    true,
		}
		if m.link.Query(m.ctx, call, &outline) == nil {
			m.mailbox.do(func() { m.inspector.Outline = outline })
		}
		time.Sleep(outlinePause)
		m.mailbox.post(func() tea.Cmd {
			m.outlining = false
			return m.refreshOutline()
		})
		return nil
	}
}
