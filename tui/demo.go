package tui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"burin/agent/chat"
)

// The demo is paced so that a person can follow it.
const (
	demoStepPause = 700 * time.Millisecond
	demoKeyPause  = 500 * time.Millisecond
)

// DemoStep is one thing that the demo does in the user's place.
type DemoStep struct {
	// Line is a prompt or a slash command.
	Line string
	// Keys are pressed in the live dialog that the line opens.
	Keys []rune
}

// replay is what the demo has still to do, and the user's own model, which returns afterwards.
type replay struct {
	steps []DemoStep
	// keys are those of the current step that have not been pressed yet.
	keys []rune
	// paused says that the pause before the next step has been made.
	paused    bool
	model     chat.Model
	modelName string
}

func demoCommand() func(*model, string) tea.Cmd {
	return taskCommand("Starting a fresh Blender", (*task).prepareDemo)
}

func (t *task) prepareDemo(string) error {
	standIn, steps, err := t.options.Demo(t.ctx)
	if err == nil {
		t.mailbox.post(demoReady{standIn, steps})
	}
	return err
}

func (m *model) beginDemo(demo demoReady) {
	m.endDemo()
	m.replay = &replay{steps: demo.steps, model: m.Session.Model(), modelName: m.ModelName}
	m.Session.SetModel(demo.standIn)
	m.ModelName = demo.standIn.Info(m.ctx).Name
	m.Session.StartOver()
	m.retell(nil)
	m.say("This is a model-written replay in a Blender of its own: " +
		"no model is asked, but the tools, receipts and undo are real.")
}

// continueDemo plays the next step once the chat is idle.
func (m *model) continueDemo() tea.Cmd {
	r := m.replay
	switch {
	case r == nil || m.task != nil:
		return nil
	case len(r.keys) > 0: // the user closed the dialog, or it never opened
		m.endDemo()
		m.say("The replay has stopped. /demo starts it afresh.")
		return nil
	case len(r.steps) == 0:
		m.endDemo()
		m.say("That ends the replay. Try /tweak or Ctrl+Z yourself; /login sets up a real model.")
		return nil
	case !r.paused:
		r.paused = true
		return m.start("Replaying", pauseDemo)
	}
	step := r.steps[0]
	r.steps, r.keys, r.paused = r.steps[1:], step.Keys, false
	word, argument, _ := strings.Cut(step.Line, " ")
	name, slashed := strings.CutPrefix(word, "/")
	if c, known := m.commands.find(name); slashed && known {
		return c.run(m, argument)
	}
	return m.send(step.Line)
}

// pauseDemo is a task, so that the keys that stop a turn also stop the demo between two turns.
func pauseDemo(t *task) error {
	select {
	case <-time.After(demoStepPause):
	case <-t.ctx.Done():
	}
	return nil
}

func (m *model) awaitDemoKey() tea.Cmd {
	if m.replay == nil || len(m.replay.keys) == 0 {
		return nil
	}
	return tea.Tick(demoKeyPause, func(time.Time) tea.Msg { return demoKeyDue{} })
}

// pressDemoKey never answers a question: its keys go only to a live dialog.
func (m *model) pressDemoKey() tea.Cmd {
	if r := m.replay; r != nil && len(r.keys) > 0 && m.dialogs.inLive() {
		key := tea.KeyPressMsg{Code: r.keys[0]}
		r.keys = r.keys[1:]
		m.dialogs.answer(m.dialogs.open.Key(key))
	}
	return m.awaitDemoKey()
}

func (m *model) endDemo() {
	if r := m.replay; r != nil {
		m.Session.SetModel(r.model)
		m.replay, m.ModelName = nil, r.modelName
	}
}
