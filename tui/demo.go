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
		stand, prompts, err := m.Demo(t.ctx)
		if err != nil {
			return err
		}
		m.mailbox.do(func() {
			m.replay = &replay{prompts, m.Agent.Model, m.ModelName}
			m.Agent.Model, m.ModelName = stand, stand.Info(m.ctx).Name
			m.Agent.StartOver()
			m.retell(nil)
			m.say(
				"This is a model-written replay in a Blender of its own: no model is asked, but the tools, receipts and undo are real.",
			)
			m.sendNext(nil)
		})
		return nil
	})
}

// nextOfReplay returns the demo's next prompt, or "" once it is over or has been stopped.
func (m *model) nextOfReplay(stopped bool) string {
	r := m.replay
	if r == nil {
		return ""
	}
	if stopped || len(r.prompts) == 0 {
		m.replay, m.Agent.Model, m.ModelName = nil, r.model, r.modelName
		return ""
	}
	next := r.prompts[0]
	r.prompts = r.prompts[1:]
	return next
}
