package tui

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/session"
	"burin/tui/status"
)

func (m *model) undo(argument string) tea.Cmd {
	count, err := strconv.Atoi(cmp.Or(argument, "1"))
	if err != nil || count < 1 {
		m.fail(errors.New("/undo takes a number of turns, such as /undo 2"))
		return nil
	}
	interrupted := m.interruptTurn()
	return m.start("Undoing", func(t *task) error {
		// Ctrl+Z during a turn that has no undo step must not take the turn before it.
		if interrupted && count == 1 {
			if undoable, err := t.session.LastTurnIsUndoable(t.ctx); !undoable {
				return err
			}
		}
		return t.reportUndo(t.session.Undo(t.ctx, session.UndoOptions{Turns: count, Ask: t}))
	})
}

// interruptTurn stops the running task if it is a turn, and reports whether it was.
func (m *model) interruptTurn() bool {
	running := m.task != nil && m.task.activity == working
	if running {
		m.stop()
	}
	return running
}

func (t *task) redo(string) error {
	return t.reportUndo(t.session.Redo(t.ctx, session.UndoOptions{Ask: t}))
}

func (m *model) retry(string) tea.Cmd {
	m.interruptTurn()
	return m.start("Undoing", func(t *task) error {
		prompt, undone, retryErr := t.session.Retry(t.ctx, t)
		err := t.reportUndo(undone, retryErr)
		if retryErr == nil {
			t.mailbox.post(promptReturned(prompt))
		}
		return err
	})
}

// reportUndo says what an undo or a redo did, and offers to put files back.
func (t *task) reportUndo(result session.UndoResult, err error) error {
	if errors.Is(err, session.ErrDeclined) {
		t.Say("Left as it is.")
		return nil
	}
	t.sayLines(result.Lines())
	if err != nil {
		return err
	}
	files, err := t.session.OfferFiles(t.ctx, t, result)
	t.sayLines(files.Lines())
	return err
}

func (t *task) restore(string) error {
	if !t.session.Status().Connected {
		if err := t.options.Connect(t.ctx, t, true); err != nil {
			return err
		}
	}
	checkpoint, err := t.pickCheckpoint()
	if err != nil {
		return err
	}
	restored, err := t.session.Restore(t.ctx, checkpoint)
	if restored.Path == "" {
		return err
	}
	t.emit(agent.Switched{Events: t.session.Events()})
	t.Say("Restored as " + restored.Path + ". The original file is untouched, and /resume has its later turns.")
	for _, folder := range restored.LostCaches {
		t.Say("The cache in " + folder + " was too large to copy and has changed since: bake it again.")
	}
	return err
}

func (t *task) pickCheckpoint() (session.Checkpoint, error) {
	saved, err := t.session.Checkpoints(t.ctx)
	if err != nil {
		return session.Checkpoint{}, err
	}
	choices := make([]string, len(saved))
	for i, c := range saved {
		choices[i] = fmt.Sprintf(
			"%s  %s  before: %s",
			c.Time().Format("Jan 2 15:04:05"),
			status.FileName(c.File),
			c.Prompt,
		)
	}
	at, err := t.Pick("Restore which checkpoint? The present scene is kept as one first", choices)
	return saved[at], err
}
