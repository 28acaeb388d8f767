package tui

import (
	tea "charm.land/bubbletea/v2"

	"burin/agent/chat"
)

// replay is the demo's prompts that are still to be sent, and the user's own model, which returns after them.
type replay struct {
	prompts   []string
	model     chat.Model
	modelName string
}

func (m *model) demo(string) tea.Cmd {
	return m.start("Starting a fresh Blender", func(t *task) error {
		standIn, prompts, err := m.Demo(t.ctx)
		if err == nil {
			t.mailbox.post(demoReady{standIn, prompts})
		}
		return err
	})
}

func (m *model) beginDemo(demo demoReady) {
	m.replay = &replay{demo.prompts, m.Session.Model(), m.ModelName}
	m.Session.SetModel(demo.standIn)
	m.ModelName = demo.standIn.Info(m.ctx).Name
	m.Session.StartOver()
	m.retell(nil)
	m.say("This is a model-written replay in a Blender of its own: " +
		"no model is asked, but the tools, receipts and undo are real.")
	m.sendNext(nil)
}

// nextOfReplay returns the demo's next prompt, or "" once it is over or has been stopped.
func (m *model) nextOfReplay(stopped bool) string {
	r := m.replay
	if r == nil {
		return ""
	}
	if stopped || len(r.prompts) == 0 {
		m.Session.SetModel(r.model)
		m.replay, m.ModelName = nil, r.modelName
		return ""
	}
	next := r.prompts[0]
	r.prompts = r.prompts[1:]
	return next
}
