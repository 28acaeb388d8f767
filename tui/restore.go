package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/history"
	"burin/blenderlink"
)

type checkpoint struct {
	ID, Prompt, File, Document, Turn string
	Time                             float64
}

// restored is the file that a checkpoint became.
type restored struct {
	Path       string
	LostCaches []string `json:"lost_caches"`
}

func (m *model) restore(string) tea.Cmd {
	return m.start("Restoring", func(t *task) error {
		wasAway := !m.link.Status().Connected
		if wasAway {
			if err := m.Connect(t.ctx, t, true); err != nil {
				return err
			}
		}
		var saved []checkpoint
		if err := m.link.Query(t.ctx, blenderlink.Call{Function: "copies.checkpoints.saved"}, &saved); err != nil {
			return err
		}
		if len(saved) == 0 {
			return errors.New("there is no checkpoint yet: one is saved before each turn's first edit")
		}
		conversation := m.Agent.Conversation()
		slices.SortStableFunc(saved, func(a, b checkpoint) int { // this file's first
			return cmp.Compare(rank(a.File == conversation.File), rank(b.File == conversation.File))
		})
		choices := make([]string, len(saved))
		for i, c := range saved {
			choices[i] = fmt.Sprintf(
				"%s  %s  before: %s",
				time.Unix(int64(c.Time), 0).Format("Jan 2 15:04:05"),
				fileName(c.File),
				c.Prompt,
			)
		}
		at, err := t.Pick("Restore which checkpoint? The present scene is kept as one first", choices)
		if err != nil {
			return err
		}
		var result restored
		call := blenderlink.Call{
			Function:  "copies.checkpoints.restore",
			Arguments: map[string]string{"checkpoint": saved[at].ID},
			LoadsFile: true,
			Seconds:   3600,
		}
		if err := cmp.Or(m.link.Query(t.ctx, call, &result), m.link.Settle(t.ctx)); err != nil {
			return err
		}
		err = m.rewindConversation(saved[at], result.Path)
		m.mailbox.post(func() tea.Cmd {
			return m.whenIdle(func() tea.Cmd {
				m.retell(agent.Retell(m.Agent.Conversation()))
				m.say(
					"Restored as " + result.Path + ". The original file is untouched, and /resume has its later turns.",
				)
				for _, folder := range result.LostCaches {
					m.say("The cache in " + folder + " was too large to copy and has changed since: bake it again.")
				}
				return nil
			})
		})
		return err
	})
}

// rewindConversation gives the restored file the conversation as it was at the checkpoint.
func (m *model) rewindConversation(c checkpoint, file string) error {
	moment := history.ForkPoint{
		Place: history.Place{Document: c.Document, File: c.File},
		Turn:  c.Turn,
		Time:  time.UnixMicro(int64(c.Time * 1e6)),
	}
	id, err := m.Agent.Store.ForkAt(moment, m.Agent.Conversation().ID, file)
	if id == "" {
		m.Agent.StartOver()
		return err
	}
	return m.Agent.Resume(id)
}

func rank(first bool) int {
	if first {
		return 0
	}
	return 1
}
