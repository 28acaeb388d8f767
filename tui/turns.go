package tui

import (
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/tool"
	"burin/blenderlink"
	"burin/tui/transcript"
)

// working is the activity of a task that is a turn in Blender.
const working = "Working"

// send starts a turn, or queues the text for the running one.
func (m *model) send(text string) tea.Cmd {
	if m.task != nil && m.task.takesMessages {
		m.Agent.Queue.Add(text)
		return nil
	}
	if m.attaching > 0 { // the message must not leave without its pictures
		m.composer.Restore(text)
		m.flash = "Still reading a picture: press Enter again"
		return nil
	}
	prompt := agent.Prompt{Text: text, Images: m.attached}
	m.attached = nil
	return m.startTurn(true, func(t *task, emit func(agent.Event)) error {
		answered := false
		err := m.Agent.Ask(t.ctx, prompt, func(event agent.Event) {
			_, replied := event.(agent.Replied)
			answered = answered || replied
			emit(event)
		})
		m.mailbox.do(func() {
			if err != nil {
				m.unqueue()
			}
			if err != nil && !answered && !errors.Is(err, context.Canceled) {
				m.composer.Restore(text)
				m.attached = prompt.Images
			}
			m.sendNext(err)
		})
		return err
	})
}

// sendNext sends what was queued too late for the turn, or the demo's next prompt.
func (m *model) sendNext(err error) {
	m.task.takesMessages = false
	next := strings.Join(m.Agent.Queue.Take(), "\n")
	if next == "" {
		next = m.nextOfReplay(err != nil)
	}
	if next != "" {
		m.later = append(m.later, func() tea.Cmd { return m.send(next) })
	}
}

func (m *model) startTurn(takesMessages bool, run func(*task, func(agent.Event)) error) tea.Cmd {
	m.browsing = false
	m.transcript.Follow()
	return m.whenIdle(func() tea.Cmd {
		cmd := m.start(working, func(t *task) error {
			told := false
			err := run(t, func(event agent.Event) {
				_, told = event.(agent.Ended)
				m.emit(event)
			})
			if _, off := blenderlink.Refused(err, blenderlink.UndoIsOff); off {
				return m.offerUndo(t)
			}
			if told {
				return nil
			}
			return err
		})
		m.task.takesMessages = takesMessages
		return cmd
	})
}

func (m *model) emit(event agent.Event) {
	m.mailbox.post(func() tea.Cmd { return m.apply(event) })
}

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
		return m.notify("Burin has finished its turn")
	}
	return nil
}

// retell replaces the transcript with a stored conversation.
func (m *model) retell(events []agent.Event) {
	m.transcript, m.meter = transcript.New(m.theme), meter{}
	m.inspector.Receipt = nil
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
	if taken := m.Agent.Queue.Take(); taken != nil {
		m.composer.Restore(strings.Join(taken, "\n"))
	}
}
