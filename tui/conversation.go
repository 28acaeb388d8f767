package tui

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/script"
	"burin/agent/userpath"
	"burin/agent/words"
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
			choices[i] = fmt.Sprintf(
				"%s  %s  %s  %.200s",
				l.Updated.Local().Format("Jan 2 15:04"),
				fileName(l.File),
				words.Count(l.Turns, "turn"),
				l.Title,
			)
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
		conversation, err := m.Agent.Conversation().WithAllEntries()
		if err != nil {
			return err
		}
		path := userpath.Clean(cmp.Or(argument, "burin-"+m.Agent.Conversation().ID+".py"))
		turns := script.FromConversation(conversation, m.Agent.Runner.Tools)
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
		t.Say(
			fmt.Sprintf(
				"Wrote %s to %s. Run it in Blender, or with `burin replay`.",
				words.Count(len(turns), "turn"),
				path,
			),
		)
		return nil
	})
}
