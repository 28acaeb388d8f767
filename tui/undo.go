package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent/history"
	"burin/agent/tool"
	"burin/blenderlink"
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
			if stepped, err := m.lastTurnHasStep(t); !stepped {
				return err
			}
		}
		return m.undoTurns(t, count)
	})
}

func (m *model) lastTurnHasStep(t *task) (bool, error) {
	turns := m.Agent.Conversation().Turns
	if err := m.link.Settle(t.ctx); err != nil || len(turns) == 0 {
		return false, err
	}
	return m.link.Status().Latest == turns[len(turns)-1].ID, nil
}

func (m *model) interruptTurn() bool {
	running := m.task != nil && m.task.activity == working
	if running {
		m.stop()
	}
	return running
}

func (m *model) undoTurns(t *task, count int) error {
	return m.travel(t, func(force bool) (blenderlink.UndoResult, error) { return m.link.Undo(t.ctx, count, force) })
}

func (m *model) redo(string) tea.Cmd {
	return m.start("Redoing", func(t *task) error {
		return m.travel(t, func(force bool) (blenderlink.UndoResult, error) { return m.link.Redo(t.ctx, force) })
	})
}

func (m *model) travel(t *task, move func(force bool) (blenderlink.UndoResult, error)) error {
	travel, err := move(false)
	if refusal, mixed := blenderlink.Refused(err, blenderlink.OthersEdits); mixed {
		question := fmt.Sprintf("Go ahead, although %s (%s)?", refusal.Message, strings.Join(refusal.Others, ", "))
		if yes, _ := confirm(t.ctx, m, question, ""); !yes {
			t.Say("Left as it is.")
			return context.Canceled
		}
		travel, err = move(true)
	}
	if err != nil {
		return err
	}
	t.Say(strings.Join(tool.DescribeUndo(travel), "\n"))
	lines, err := tool.OfferFiles(t.ctx, m.link, tool.UndoneTurnIDs(travel), func(action string) bool {
		yes, _ := confirm(t.ctx, m, "Put the files back too? That would "+action+".", "")
		return yes
	})
	if len(lines) > 0 {
		t.Say(strings.Join(lines, "\n"))
	}
	return err
}

func (m *model) retry(string) tea.Cmd {
	m.interruptTurn()
	return m.start("Undoing", func(t *task) error {
		turns := m.Agent.Conversation().Turns
		if len(turns) == 0 {
			return errors.New("there is no turn to retry")
		}
		last := turns[len(turns)-1]
		if len(last.Receipt) > 0 && last.Status != history.Undone {
			if m.link.Status().Latest != last.ID {
				return errors.New("the last turn is not Blender's latest any more: use /undo, or /restore")
			}
			if err := m.undoTurns(t, 1); err != nil {
				return err
			}
		}
		m.mailbox.do(func() { m.composer.Restore(last.Prompt) })
		return nil
	})
}

func (m *model) offerUndo(t *task) error {
	if yes, err := confirm(
		t.ctx,
		m,
		"Turn on Global Undo in Blender's preferences, with at least 32 steps?",
		"",
	); !yes {
		return err
	}
	if err := m.link.Query(t.ctx, blenderlink.Call{Function: "session.enable_undo"}, nil); err != nil {
		return err
	}
	t.Say("Undo is on. ↑ brings your prompt back.")
	return nil
}
