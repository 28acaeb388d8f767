package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"burin/blenderlink"
)

type checkpoint struct {
	ID, Prompt, File string
	Time             float64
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
		if err := m.link.Query(t.ctx, blenderlink.Call{Function: "checkpoints.saved"}, &saved); err != nil {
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
			choices[i] = fmt.Sprintf("%s  %s  before: %s", time.Unix(int64(c.Time), 0).Format("Jan 2 15:04:05"), fileName(c.File), c.Prompt)
		}
		at, err := t.Pick("Restore which checkpoint? The present scene is kept as one first", choices)
		if err != nil {
			return err
		}
		var path string
		call := blenderlink.Call{Function: "checkpoints.restore", Arguments: map[string]string{"checkpoint": saved[at].ID}, LoadsFile: true, Seconds: 3600}
		if err := cmp.Or(m.link.Query(t.ctx, call, &path), m.link.Settle(t.ctx)); err != nil {
			return err
		}
		if saved[at].File == conversation.File && len(conversation.Turns) > 0 {
			err = m.Agent.Resume(conversation.ID)
		}
		m.mailbox.post(func() tea.Cmd {
			return m.whenIdle(func() tea.Cmd {
				m.say("Restored as " + path + ". The original file is untouched.")
				return nil
			})
		})
		return err
	})
}

func rank(first bool) int {
	if first {
		return 0
	}
	return 1
}
