package tui

import (
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/words"
)

func (m *model) startOver(string) tea.Cmd {
	return m.whenIdle(func() tea.Cmd {
		m.Session.StartOver()
		m.retell(nil)
		m.say("This is a new conversation. /resume lists earlier ones.")
		return nil
	})
}

func (m *model) resume(string) tea.Cmd {
	return m.start("Reading history", func(t *task) error {
		listings := t.session.Conversations()
		if len(listings) == 0 {
			return errors.New("there is no earlier conversation")
		}
		choices := make([]string, len(listings))
		for i, listing := range listings {
			updated, turns := listing.Updated.Local().Format("Jan 2 15:04"), words.Count(listing.Turns, "turn")
			choices[i] = fmt.Sprintf("%s  %s  %s  %.200s", updated, fileName(listing.File), turns, listing.Title)
		}
		at, err := t.Pick("Resume which conversation?", choices)
		if err != nil {
			return err
		}
		err = t.session.Resume(listings[at].ID)
		t.emit(agent.Switched{Events: t.session.Events()})
		return err
	})
}

// shedOldTurns lets the transcript drop old rows, provided that it can read them from disk again.
func (m *model) shedOldTurns() {
	readStored := m.Session.StoredEvents()
	if readStored == nil {
		return
	}
	m.transcript.Shed(func() []agent.Event {
		events, err := readStored()
		if err != nil {
			return []agent.Event{agent.Notice{Text: "The earlier turns cannot be shown: " + err.Error()}}
		}
		return events
	})
}

func (m *model) compact(string) tea.Cmd {
	return m.start("Compacting", func(t *task) error { return t.session.Compact(t.ctx, t.emit) })
}

func (m *model) export(path string) tea.Cmd {
	return m.start("Exporting", func(t *task) error {
		exported, err := t.session.Export(t, path)
		if exported.Path != "" {
			turns := words.Count(exported.Turns, "turn")
			t.Say("Wrote " + turns + " to " + exported.Path + ". Run it in Blender, or with `burin replay`.")
		}
		return err
	})
}
