package tui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/script"
	"burin/agent/tool"
	"burin/agent/userpath"
)

func (m *model) startOver(string) tea.Cmd {
	return m.whenIdle(func() tea.Cmd {
		m.Agent.StartOver()
		m.retell(nil)
		m.say("This is a new conversation. /resume lists earlier ones.")
		return nil
	})
}

func (m *model) resume(string) tea.Cmd {
	return m.start("Reading history", func(t *task) error {
		listings := m.Agent.Store.List()
		if len(listings) == 0 {
			return errors.New("there is no earlier conversation")
		}
		choices := make([]string, len(listings))
		for i, l := range listings {
			choices[i] = fmt.Sprintf("%s  %s  %s  %.200s", l.Updated.Local().Format("Jan 2 15:04"), fileName(l.File), tool.Count(l.Turns, "turn"), l.Title)
		}
		at, err := t.Pick("Resume which conversation?", choices)
		if err != nil {
			return err
		}
		err = m.Agent.Resume(listings[at].ID)
		m.emit(agent.Switched{Events: agent.Retell(m.Agent.Conversation())})
		return err
	})
}

func (m *model) shedOldTurns() {
	conversation, store := m.Agent.Conversation(), m.Agent.Store
	if id := conversation.ID; conversation.Saved() {
		m.transcript.Shed(func() []agent.Event {
			stored, err := store.Open(id)
			if err != nil {
				return []agent.Event{agent.Notice{Text: "The earlier turns cannot be shown: " + err.Error()}}
			}
			return agent.Retell(stored)
		})
	}
}

func (m *model) compact(string) tea.Cmd {
	return m.start("Compacting", func(t *task) error { return m.Agent.Compact(t.ctx, m.emit) })
}

func (m *model) export(argument string) tea.Cmd {
	return m.start("Exporting", func(t *task) error {
		conversation, err := m.Agent.Conversation().Whole()
		if err != nil {
			return err
		}
		path := userpath.Clean(cmp.Or(argument, "burin-"+m.Agent.Conversation().ID+".py"))
		turns := script.Surviving(conversation, m.Agent.Runner.Tools)
		if len(turns) == 0 {
			return errors.New("no turn that changed the scene is in force, so there is nothing to export")
		}
		if _, err := os.Stat(path); err == nil {
			if yes, err := confirm(t.ctx, m, "Replace "+path+"?", ""); !yes {
				return err
			}
		}
		if err := os.WriteFile(path, []byte(script.Write(turns, m.Agent.Runner.Tools)), 0o666); err != nil {
			return err
		}
		t.Say(fmt.Sprintf("Wrote %s to %s. Run it in Blender, or with `burin replay`.", tool.Count(len(turns), "turn"), path))
		return nil
	})
}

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
