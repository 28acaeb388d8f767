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
	return m.startTurn(true, func(t *task, emit func(agent.Event)) error {
		answered := false
		err := t.session.Ask(t.ctx, prompt, func(event agent.Event) {
			_, replied := event.(agent.Replied)
			answered = answered || replied
			emit(event)
		})
		t.mailbox.post(promptEnded{prompt, answered, err})
		return err
	})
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
	m.sendNext()
}

// shortcutCommand returns a command that calls one tool as a turn without the model.
func shortcutCommand(parse func(typed string) session.Shortcut) func(*model, string) tea.Cmd {
	return func(m *model, typed string) tea.Cmd {
		return m.startTurn(false, func(t *task, emit func(agent.Event)) error {
			return t.session.RunShortcut(t.ctx, parse(typed), emit)
		})
	}
}

func (m *model) look(typed string) tea.Cmd {
	if _, width := m.layout.split(); width == 0 {
		m.layout.zoomed = true // the picture shows in the inspector
	}
	return shortcutCommand(session.Look)(m, typed)
}

// sendNext sends what was queued too late for the turn.
func (m *model) sendNext() {
	m.task.takesMessages = false
	next := strings.Join(m.Session.Queue().Take(), "\n")
	if next != "" {
		m.afterTask = append(m.afterTask, func() tea.Cmd { return m.send(next) })
	}
}

func (m *model) startTurn(takesMessages bool, run func(*task, func(agent.Event)) error) tea.Cmd {
	m.browsing = false
	m.transcript.Follow()
	return m.whenIdle(func() tea.Cmd {
		cmd := m.start(working, func(t *task) error {
			errorShown := false
			err := run(t, func(event agent.Event) {
				_, errorShown = event.(agent.Ended)
				t.emit(event)
			})
			if _, off := blenderlink.Refused(err, blenderlink.UndoIsOff); off {
				return t.offerToEnableUndo()
			}
			if errorShown {
				return nil
			}
			return err
		})
		m.task.takesMessages = takesMessages
		return cmd
	})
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
		m.meter.add(e)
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
	m.meter = meter{}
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
