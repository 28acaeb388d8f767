package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent/tool"
)

func modelCommand(name string) func(*model, string) tea.Cmd {
	return taskCommand("Setting up the model", func(t *task, argument string) error {
		chosen, err := t.options.Models(t.ctx, t, name, argument)
		if err != nil || chosen == nil {
			return err
		}
		t.session.SetModel(chosen)
		t.mailbox.post(modelChanged{chosen.Info(t.ctx)})
		return nil
	})
}

func (m *model) approval(argument string) tea.Cmd {
	if at := slices.Index(tool.Policies, tool.Policy(strings.ToLower(argument))); at >= 0 {
		m.say(setPolicy(m.Session, tool.Policies[at]))
		return nil
	}
	return m.start("Choosing", func(t *task) error {
		at, err := t.Pick("What should ask first?", []string{
			"default: what undo cannot take back", "always: every edit", "never: nothing", "read-only: no code runs",
		})
		if err == nil {
			t.Say(setPolicy(t.session, tool.Policies[at]))
		}
		return err
	})
}

// setPolicy changes the approval mode, and returns the line that says so.
func setPolicy(s Session, policy tool.Policy) string {
	s.SetPolicy(policy)
	return "Approval mode: " + string(policy)
}
