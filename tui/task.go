package tui

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"burin/agent/session"
)

// task is the one piece of slow work that may use the agent. It implements Dialogs.
type task struct {
	m *model
	// activity is what the status line and the pane title show.
	activity      string
	takesMessages bool
	started       time.Time
	ctx           context.Context
	stop          context.CancelFunc
	done          chan struct{}
}

// start runs work on a goroutine of its own, now or after the running task.
func (m *model) start(activity string, work func(*task) error) tea.Cmd {
	return m.whenIdle(func() tea.Cmd {
		t := &task{m: m, activity: activity, started: time.Now(), done: make(chan struct{})}
		t.ctx, t.stop = context.WithCancel(m.ctx)
		m.task = t
		// As a command, a panic in it still restores the terminal.
		return func() tea.Msg {
			defer close(t.done)
			err := work(t)
			m.mailbox.post(func() tea.Cmd { return m.finish(err) })
			return nil
		}
	})
}

func (m *model) whenIdle(action func() tea.Cmd) tea.Cmd {
	if m.task == nil {
		return action()
	}
	m.later = append(m.later, action)
	return nil
}

func (m *model) finish(err error) tea.Cmd {
	m.task.stop()
	m.task = nil
	if _, help := m.dialog.(*helpDialog); !help {
		m.dialog = nil
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		m.fail(err)
	}
	cmds := []tea.Cmd{m.followBlender()}
	m.shedOldTurns()
	for m.task == nil && len(m.later) > 0 {
		next := m.later[0]
		m.later = m.later[1:]
		cmds = append(cmds, next())
	}
	return tea.Batch(cmds...)
}

func (t *task) stopping() bool { return t.ctx.Err() != nil }

// Say implements Dialogs.
func (t *task) Say(text string) { t.m.mailbox.do(func() { t.m.say(text) }) }

// Confirm implements Dialogs.
func (t *task) Confirm(question session.Question) (bool, error) {
	return confirm(t.ctx, t.m, question.String(), "")
}

// Pick implements Dialogs.
func (t *task) Pick(title string, choices []string) (int, error) {
	answer := make(chan int, 1)
	return await(t.ctx, t.m, newPicker(title, choices, answer), answer)
}

// Input implements Dialogs.
func (t *task) Input(title string, secret bool) (string, error) {
	answer := make(chan string, 1)
	return await(t.ctx, t.m, &inputDialog{title: title, secret: secret, answer: answer}, answer)
}

func await[T any](ctx context.Context, m *model, d dialog, answer <-chan T) (value T, err error) {
	m.mailbox.post(func() tea.Cmd {
		m.dialog, m.browsing = d, false
		return m.notify("Burin has a question")
	})
	defer m.mailbox.do(func() { m.dialog = nil })
	select {
	case value = <-answer:
		return value, nil
	case <-ctx.Done():
		return value, context.Canceled
	}
}
