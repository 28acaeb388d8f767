package tui

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/words"
	"burin/tui/plain"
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

// turnsOption finds the choice of turns, before or after the file's name.
var turnsOption = regexp.MustCompile(`(?:^|\s)--turns\b=?((?:\s*(?:\d+|last)(?:\s*[-,]\s*|\s+|$))*)`)

func (m *model) export(typed string) tea.Cmd {
	return m.start("Exporting", func(t *task) error {
		choice, err := t.chooseTurns(turnsOption.FindStringSubmatch(typed))
		if err != nil {
			return err
		}
		exported, err := t.session.Export(t, strings.TrimSpace(turnsOption.ReplaceAllString(typed, "")), choice)
		if exported.Path != "" {
			turns := words.Count(exported.Turns, "turn")
			t.Say("Wrote " + turns + " to " + exported.Path + ". Run it in Blender, or with `burin replay`.")
		}
		return err
	})
}

// chooseTurns returns the turns that the option names. If it names none, the user sees their numbers and is asked.
func (t *task) chooseTurns(option []string) (string, error) {
	if option == nil {
		return "", nil
	}
	if option[1] != "" {
		return option[1], nil
	}
	var lines []string
	for i, prompt := range t.session.Prompts() {
		if prompt != "" {
			lines = append(lines, fmt.Sprintf("%d  %.70s", i+1, plain.Line(prompt)))
		}
	}
	t.sayLines(lines)
	return t.Input("Which turns? For example 2,4-6", false)
}
