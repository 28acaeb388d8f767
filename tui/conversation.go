package tui

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"burin/agent"
	"burin/agent/words"
	"burin/tui/plain"
	"burin/tui/status"
)

func (m *model) startOver() {
	m.Session.StartOver()
	m.retell(nil)
	m.say("This is a new conversation. /resume lists earlier ones.")
}

func (t *task) resume(string) error {
	listings := t.session.Conversations()
	if len(listings) == 0 {
		return errors.New("there is no earlier conversation")
	}
	choices := make([]string, len(listings))
	for i, listing := range listings {
		updated, turns := listing.Updated.Local().Format("Jan 2 15:04"), words.Count(listing.Turns, "turn")
		choices[i] = fmt.Sprintf("%s  %s  %s  %.200s", updated, status.FileName(listing.File), turns, listing.Title)
	}
	at, err := t.Pick("Resume which conversation?", choices)
	if err != nil {
		return err
	}
	err = t.session.Resume(listings[at].ID)
	t.emit(agent.Switched{Events: t.session.Events()})
	return err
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

// turnsOption finds the choice of turns, before or after the file's name.
var turnsOption = regexp.MustCompile(`(?:^|\s)--turns\b=?((?:\s*(?:\d+|last)(?:\s*[-,]\s*|\s+|$))*)`)

func (t *task) export(typed string) error {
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

func (t *task) compact(string) error { return t.session.Compact(t.ctx, t.emit) }
