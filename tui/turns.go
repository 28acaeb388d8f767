package tui

import (
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/session"
	"burin/agent/tool"
	"burin/blenderlink"
	"burin/tui/status"
	"burin/tui/terminal"
	"burin/tui/transcript"
)

// working is the activity of a task that is a turn in Blender.
const working = "Working"

// send starts a turn, or queues the text for the running one.
func (m *model) send(text string) tea.Cmd {
	if m.task != nil && m.task.takesMessages {
		m.Session.Queue().Add(text)
		return nil
	}
	if m.attachments.reading > 0 { // the message must not leave without its pictures
		m.composer.Restore(text)
		m.flash = "Still reading a picture: press Enter again"
		return nil
	}
	prompt := agent.Prompt{Text: text, Images: m.attachments.ready}
	m.attachments.ready = nil
	turn := m.prepareTurn(func(t *task) error { return t.ask(prompt) })
	turn.takesMessages = true
	return m.whenIdle(turn)
}

func (t *task) ask(prompt agent.Prompt) error {
	answered := false
	err := t.session.Ask(t.ctx, prompt, func(event agent.Event) {
		_, replied := event.(agent.Replied)
		answered = answered || replied
		t.emit(event)
	})
	t.mailbox.post(promptEnded{prompt, answered, err})
	return err
}

// finishPrompt hands back what the user typed if a failure kept it from the model.
func (m *model) finishPrompt(ended promptEnded) {
	if ended.err != nil {
		m.unqueue()
		if !ended.answered && !errors.Is(ended.err, context.Canceled) {
			m.composer.Restore(ended.prompt.Text)
			m.attachments.ready = ended.prompt.Images
		}
	}
	// What was queued too late for this turn starts the next.
	m.task.takesMessages = false
	if next := strings.Join(m.Session.Queue().Take(), "\n"); next != "" {
		m.afterTask = append(m.afterTask, promptDue(next))
	}
}

// shortcutCommand returns a command that calls one tool as a turn without the model.
func shortcutCommand(parse func(typed string) session.Shortcut) func(*model, string) tea.Cmd {
	return func(m *model, typed string) tea.Cmd {
		return m.startTurn(func(t *task) error {
			return t.session.RunShortcut(t.ctx, parse(typed), t.emit)
		})
	}
}

func (m *model) look(typed string) tea.Cmd {
	if _, width := m.layout.split(); width == 0 {
		m.layout.zoomed = true // the picture shows in the inspector
	}
	return shortcutCommand(session.Look)(m, typed)
}

// startTurn runs work as a turn without the model.
func (m *model) startTurn(work func(*task) error) tea.Cmd { return m.whenIdle(m.prepareTurn(work)) }

// prepareTurn brings the end of the transcript into view, and returns the job of a turn in Blender.
func (m *model) prepareTurn(work func(*task) error) job {
	m.browsing = false
	m.transcript.Follow()
	return job{activity: working, work: func(t *task) error {
		err := work(t)
		if _, off := blenderlink.Refused(err, blenderlink.UndoIsOff); off {
			return t.offerToEnableUndo()
		}
		if t.errorShown {
			return nil
		}
		return err
	}}
}

func (t *task) offerToEnableUndo() error {
	enabled, err := t.session.OfferToEnableUndo(t.ctx, t)
	if enabled {
		t.Say("Undo is on. ↑ brings your prompt back.")
	}
	return err
}

// apply shows an event of the agent in the transcript, the inspector and the status bar.
func (m *model) apply(event agent.Event) tea.Cmd {
	m.transcript.Apply(event)
	switch e := event.(type) {
	case agent.Switched:
		m.retell(e.Events)
	case agent.Started:
		m.inspector.Mark(nil)
	case agent.Replied:
		m.meter.Add(e)
	case tool.Update:
		if e.Result != nil && e.Result.Receipt != nil {
			m.inspector.Mark(e.Result.Receipt)
		}
		if e.Result != nil && e.Result.Script != nil && e.Result.Script.Name != "" {
			m.inspector.LatestRecipe = e.Result.Script.Name
		}
		if e.Result != nil && e.Result.Status == tool.Failed { // the cause must not hide behind the inspector
			m.layout.zoomed = false
		}
		if e.Result != nil && e.Result.Images != nil {
			m.inspector.Picture = e.Result.Images
		}
	case agent.Ended:
		if len(e.Receipt) > 0 {
			m.inspector.Receipt = m.transcript.Last(
				func(row *transcript.Row) bool { return row.Kind == transcript.Receipt },
			)
		}
		if _, limited := errors.AsType[*agent.LimitError](e.Err); limited && m.composer.Text() == "" {
			m.composer.Set("continue")
		}
		notify := terminal.Notify("Burin has finished its turn", m.blurred)
		if e.Offer != nil {
			return tea.Batch(notify, m.pickVariant(*e.Offer))
		}
		return notify
	}
	return nil
}

// retell replaces the transcript with a stored conversation.
func (m *model) retell(events []agent.Event) {
	m.clearTranscript()
	m.meter = status.Meter{}
	m.inspector.Receipt = nil
	m.inspector.Mark(nil)
	for _, event := range events {
		m.apply(event)
	}
	m.inspector.Picture = nil
	m.greet()
}

func (m *model) stop() {
	if m.task != nil {
		m.task.stop()
	}
}

func (m *model) unqueue() {
	if taken := m.Session.Queue().Take(); taken != nil {
		m.composer.Restore(strings.Join(taken, "\n"))
	}
}
