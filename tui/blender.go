package tui

import (
	tea "charm.land/bubbletea/v2"

	"burin/agent/history"
)

func (m *model) connect(again bool) tea.Cmd {
	return m.start("Connecting to Blender", func(t *task) error {
		return t.options.Connect(t.ctx, t, again)
	})
}

// followBlender brings the screen and the conversation in step with Blender.
func (m *model) followBlender() tea.Cmd {
	before, now := m.blender, m.Session.Status()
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
	for id, reverted := range now.Reverted {
		if reverted {
			m.transcript.SetUndone(id, history.Reverted)
		} else {
			m.transcript.SetUndone(id, "")
		}
	}
	for id, how := range now.Undone {
		m.transcript.SetUndone(id, how)
	}
	if m.task == nil {
		switched, err := m.Session.Follow()
		if switched {
			m.retell(m.Session.Events())
			m.say("This is the open file's conversation. /new starts another, /resume lists earlier ones.")
		}
		if err != nil {
			m.fail(err)
		}
	}
	return m.refreshOutline()
}

func (t *task) credits(string) error {
	text, err := t.session.Credits(t.ctx)
	if err == nil {
		t.Say(text)
	}
	return err
}

// quit first offers to save if Blender has no window, and so cannot ask for itself.
func (m *model) quit(string) tea.Cmd {
	stuck := m.task != nil && m.task.stopping()
	m.stop()
	if stuck || !m.blender.Connected || !m.blender.Headless || m.blender.Busy {
		return tea.Quit
	}
	return m.start("Leaving", func(t *task) error {
		err := t.session.OfferSave(t.ctx, t)
		if err == nil {
			t.mailbox.post(readyToLeave{})
		}
		return err
	})
}
