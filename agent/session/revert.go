package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/tool"
	"burin/agent/words"
	"burin/blenderlink"
)

const (
	revertSeconds = 600
	// An error about a turn's number lists this many turns.
	maxListedTurns = 10
)

// WhichTurn picks a turn by its ID, or else by its number among the editing turns, where 1 or 0 is the latest.
type WhichTurn struct {
	ID     string
	Number int
}

// Revert takes back one turn of any client and keeps all later work. It is itself a turn of the conversation.
func (s *Session) Revert(ctx context.Context, which WhichTurn, emit func(agent.Event)) error {
	reverting, call, err := planRevert(ctx, s.link, which)
	if err != nil {
		return err
	}
	err = s.agent.Do(ctx, tool.Purpose(call), []chat.ToolCall{call}, emit, reverting)
	if err != nil {
		return err
	}
	return s.link.Settle(ctx) // the status now says which turn is reverted
}

// RevertOnce is Revert for a client that keeps no conversation. The result says whether it succeeded.
func RevertOnce(ctx context.Context, runner *tool.Runner, which WhichTurn) (tool.Result, error) {
	reverting, call, err := planRevert(ctx, runner.Link, which)
	if err != nil {
		return tool.Result{}, err
	}
	return runner.Once(ctx, call, func(tool.Update) {}, reverting), nil
}

// planRevert returns a tool that reverts the chosen turn, and a call of it. No model is offered that tool.
func planRevert(ctx context.Context, link *blenderlink.Link, which WhichTurn) (tool.Tool, chat.ToolCall, error) {
	turns, err := link.EditingTurns(ctx)
	if err != nil {
		return tool.Tool{}, chat.ToolCall{}, err
	}
	turn, err := which.among(turns)
	if err != nil {
		return tool.Tool{}, chat.ToolCall{}, err
	}
	revisions, err := link.PastRevisions(ctx, turn.ID)
	if err != nil {
		return tool.Tool{}, chat.ToolCall{}, err
	}
	plan := tool.Plan{Run: func(job *tool.Job) (tool.Result, error) { return runRevert(job, turn, revisions) }}
	reverting := tool.Tool{
		ToolSpec: chat.ToolSpec{
			Name:   "revert",
			Schema: json.RawMessage(`{"type": "object", "properties": {"purpose": {"type": "string"}}}`),
		},
		Access: tool.Edits,
		Plan:   func(json.RawMessage) (tool.Plan, error) { return plan, nil },
	}
	encoded, err := json.Marshal(arguments{"purpose": fmt.Sprintf("Revert: %.80s", turn.Prompt)})
	return reverting, chat.ToolCall{ID: "by-hand", Name: reverting.Name, Arguments: string(encoded)}, err
}

// runRevert puts the turn's datablocks back. Recipes that have changed again since are rebuilt without its revisions.
func runRevert(job *tool.Job, turn blenderlink.EditingTurn, revisions []blenderlink.PastRevision) (tool.Result, error) {
	rebuilds, err := sourcesWithout(job, revisions)
	if err != nil {
		return tool.Result{}, err
	}
	outcome, err := job.Blender(blenderlink.Call{
		Action:    "revert",
		Arguments: arguments{"turn": turn.ID, "rebuilds": rebuilds},
		Edits:     true,
		Seconds:   revertSeconds,
	})
	if outcome.Status == blenderlink.Failed && outcome.Error != nil && outcome.Error.Line > 0 {
		job.AddFootnote(fmt.Sprintf("The turn was not reverted, because %s does not run without its change. "+
			"Revert the later turn that needs it first, or change the recipe with /edit.", recipeNames(rebuilds)))
	}
	if err != nil {
		return tool.Result{}, err
	}
	lines := tool.DescribeRevert(turn)
	if rebuilds != nil {
		lines = append(lines, "Rebuilt "+recipeNames(rebuilds)+" without that turn's change, and with the later ones")
	}
	report := &tool.Report{Text: strings.Join(lines[1:], "\n")} // the call's title says which turn it was
	return tool.Result{Text: strings.Join(lines, "\n"), Report: report, Rebuilds: rebuilds}, nil
}

func (w WhichTurn) among(turns []blenderlink.EditingTurn) (none blenderlink.EditingTurn, err error) {
	at := max(1, w.Number) - 1
	if w.ID != "" {
		at = slices.IndexFunc(turns, func(turn blenderlink.EditingTurn) bool { return turn.ID == w.ID })
	}
	switch {
	case at < 0:
		return none, errors.New("that turn cannot be reverted: it changed nothing in this file, is undone, " +
			"or is too old for Burin to have kept its changes")
	case len(turns) == 0:
		return none, errors.New("there is no turn to revert: Burin knows of none that changed this file")
	case at >= len(turns):
		return none, fmt.Errorf("this file has only %s: choose one of %s",
			words.Count(len(turns), "editing turn"), numbered(turns))
	case turns[at].Reverted:
		name := tool.TurnName(turns[at].Prompt)
		return none, fmt.Errorf("%s is already reverted: choose another of %s", name, numbered(turns))
	}
	return turns[at], nil
}

func numbered(turns []blenderlink.EditingTurn) string {
	var listed []string
	for i, turn := range turns {
		if !turn.Reverted && len(listed) < maxListedTurns {
			listed = append(listed, fmt.Sprintf("%d %s", i+1, words.Quote(turn.Prompt, 40)))
		}
	}
	return strings.Join(listed, ", ")
}
