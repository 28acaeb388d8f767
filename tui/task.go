package tui

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
)

// job is work that has yet to become the task.
type job struct {
	// activity is what the status line and the pane title show.
	activity string
	// takesMessages says that what the user sends meanwhile is queued for the model.
	takesMessages bool
	work          func(*task) error
}

// task is the one piece of slow work that may use the conversation. It runs on a goroutine of its own,
// and reaches the screen only through messages.
type task struct {
	asker
	job
	session Session
	options Options
	// errorShown says that the latest event ended a turn, so the transcript has its error.
	errorShown bool
	started    time.Time
	stop       context.CancelFunc
	done       chan struct{}
}

func (t *task) stopping() bool { return t.ctx.Err() != nil }

func (t *task) emit(event agent.Event) {
	_, t.errorShown = event.(agent.Ended)
	t.mailbox.post(agentEvent{event})
}

// start runs work as a task, now or after the running one.
func (m *model) start(activity string, work func(*task) error) tea.Cmd {
	return m.whenIdle(job{activity: activity, work: work})
}

// taskCommand returns a command that does all its work in a task.
func taskCommand(activity string, work func(t *task, argument string) error) func(*model, string) tea.Cmd {
	return func(m *model, argument string) tea.Cmd {
		return m.start(activity, func(t *task) error { return work(t, argument) })
	}
}

// whenIdle handles a message now, or else once the tasks before it have ended.
func (m *model) whenIdle(msg tea.Msg) tea.Cmd {
	if m.task == nil {
		return m.handle(msg)
	}
	m.afterTask = append(m.afterTask, msg)
	return nil
}

func (m *model) beginTask(next job) tea.Cmd {
	ctx, stop := context.WithCancel(m.ctx)
	t := &task{
		asker:   m.asker(ctx),
		job:     next,
		session: m.Session,
		options: m.Options,
		started: time.Now(),
		stop:    stop,
		done:    make(chan struct{}),
	}
	m.task = t
	// Bubble Tea restores the terminal if a command panics, which it could not do for a plain goroutine.
	return func() tea.Msg {
		defer close(t.done)
		t.mailbox.post(taskEnded{next.work(t)})
		return nil
	}
}

func (m *model) finishTask(err error) tea.Cmd {
	if err != nil || m.task.stopping() {
		m.endDemo()
	}
	m.task.stop()
	m.task = nil
	m.dialogs.endTask()
	if err != nil && !errors.Is(err, context.Canceled) {
		m.fail(err)
	}
	cmds := []tea.Cmd{m.followBlender()}
	m.shedOldTurns()
	for m.task == nil && len(m.afterTask) > 0 {
		next := m.afterTask[0]
		m.afterTask = m.afterTask[1:]
		cmds = append(cmds, m.handle(next))
	}
	return tea.Batch(append(cmds, m.continueDemo())...)
}
