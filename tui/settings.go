package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent/tool"
)

func modelCommand(name string) func(*model, string) tea.Cmd {
	return func(m *model, argument string) tea.Cmd {
		return m.start("Setting up the model", func(t *task) error {
			chosen, err := m.Models(t.ctx, t, name, argument)
			if err != nil {
				return err
			}
			m.Agent.Model = chosen
			info := chosen.Info(t.ctx)
			m.mailbox.do(func() { m.ModelName, m.meter.limit, m.Greeting = info.Name, info.ContextTokens, nil })
			return nil
		})
	}
}

func (m *model) approval(argument string) tea.Cmd {
	set := func(at int) {
		m.Agent.Runner.SetPolicy(tool.Policies[at])
		m.say("Approval mode: " + string(tool.Policies[at]))
	}
	if at := slices.Index(tool.Policies, tool.Policy(strings.ToLower(argument))); at >= 0 {
		set(at)
		return nil
	}
	return m.start("Choosing", func(t *task) error {
		at, err := t.Pick("What should ask first?", []string{
			"default: what undo cannot take back", "always: every edit", "never: nothing", "read-only: no code runs",
		})
		if err == nil {
			m.mailbox.do(func() { set(at) })
		}
		return err
	})
}
