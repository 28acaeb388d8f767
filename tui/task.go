package tui

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/tui/dialog"
)

// task is the one piece of slow work that may use the conversation. It runs on a goroutine of its own,
// and reaches the screen only through messages.
type task struct {
	asker
	session Session
	// activity is what the status line and the pane title show.
	activity      string
	takesMessages bool
	started       time.Time
	stop          context.CancelFunc
	done          chan struct{}
}

func (t *task) stopping() bool { return t.ctx.Err() != nil }

func (t *task) emit(event agent.Event) { t.mailbox.post(agentEvent{event}) }

// start runs work as a task, now or after the running one.
func (m *model) start(activity string, work func(*task) error) tea.Cmd {
	return m.whenIdle(func() tea.Cmd {
		ctx, stop := context.WithCancel(m.ctx)
		t := &task{
			asker:    m.asker(ctx),
			session:  m.Session,
			activity: activity,
			started:  time.Now(),
			stop:     stop,
			done:     make(chan struct{}),
		}
		m.task = t
		// Bubble Tea restores the terminal if a command panics, which it could not do for a plain goroutine.
		return func() tea.Msg {
			defer close(t.done)
			t.mailbox.post(taskEnded{work(t)})
			return nil
		}
	})
}

func (m *model) whenIdle(action func() tea.Cmd) tea.Cmd {
	if m.task == nil {
		return action()
	}
	m.afterTask = append(m.afterTask, action)
	return nil
}

func (m *model) finishTask(err error) tea.Cmd {
	if err != nil || m.task.stopping() {
		m.endDemo()
	}
	m.task.stop()
	m.task, m.live = nil, nil
	if _, isHelp := m.dialog.(*dialog.Help); !isHelp {
		m.closeDialog()
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		m.fail(err)
	}
	cmds := []tea.Cmd{m.followBlender()}
	m.shedOldTurns()
	for m.task == nil && len(m.afterTask) > 0 {
		next := m.afterTask[0]
		m.afterTask = m.afterTask[1:]
		cmds = append(cmds, next())
	}
	return tea.Batch(append(cmds, m.continueDemo())...)
}
