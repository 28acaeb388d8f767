package tool

import (
	"context"
	"slices"
	"time"

	"burin/agent/chat"
	"burin/blenderlink"
)

// A call takes no new checkpoint if the latest one is younger than this, so that quick turns share one.
const sharedCheckpointInterval = 5 * time.Minute

// RunningTurn runs calls as one undo step.
type RunningTurn struct {
	// Attached holds the pictures that the user attached last.
	Attached []chat.Image
	// ExtraTools can be called in this turn besides the runner's.
	ExtraTools Registry
	// Direct says that each call is a key press of the user's, about the scene that they see. It needs no
	// approval for being an edit, and never revises a version that failed.
	Direct bool
	*blenderlink.Turn
	runner     *Runner
	prompt     string
	checkpoint *blenderlink.Pending
	outside    []blenderlink.Effect
	grants     []blenderlink.Grant
	kept       []keptFile
}

// Summary is how a turn ended.
type Summary struct {
	Receipt *blenderlink.Receipt
	// Warning is a fault that did not stop the turn.
	Warning string
}

// Begin opens a turn, which ends early if ctx does.
func (r *Runner) Begin(ctx context.Context, prompt string) (*RunningTurn, error) {
	prompt = r.WithoutSecrets(prompt)
	turn, err := r.Link.Begin(ctx, prompt)
	if err != nil {
		return nil, err
	}
	return &RunningTurn{Turn: turn, runner: r, prompt: prompt}, nil
}

// Prepare has Blender get ready for edits, checkpoint included, while the model thinks.
func (t *RunningTurn) Prepare() {
	if t.runner.Policy() != ReadOnly {
		t.takeCheckpoint(0)
		t.PrepareForEdits()
	}
}

func (t *RunningTurn) takeCheckpoint(interval time.Duration) {
	if t.checkpoint == nil && !t.runner.NoCheckpoints {
		arguments := map[string]any{"prompt": t.prompt[:min(len(t.prompt), 200)], "min_interval": interval.Seconds()}
		pending := t.Send(blenderlink.Call{Function: "copies.checkpoints.take", Arguments: arguments, Seconds: 3600})
		t.checkpoint = &pending[0]
	}
}

// Close ends the turn.
func (t *RunningTurn) Close() (Summary, error) {
	t.indexKept()
	if t.runner.Policy() != ReadOnly {
		t.PrepareForEdits() // MCP clients and scripts look at a scene before they edit it
	}
	receipt, err := t.End(Describe, t.outside...)
	if err != nil {
		return Summary{}, err
	}
	summary := Summary{Receipt: t.runner.redactReceipt(receipt)}
	if t.checkpoint != nil {
		if outcome, err := t.checkpoint.Wait(); err == nil && outcome.Status == blenderlink.Failed {
			const remedy = "free some disk space. Undo still works."
			summary.Warning = "No checkpoint was saved (" + outcome.Error.Message + "): " + remedy
		}
	}
	return summary, nil
}

// Run runs calls in order and returns a result for each. After one that is not OK, the rest are skipped.
func (t *RunningTurn) Run(calls []chat.ToolCall, report func(Update)) []Result {
	batch := batch{turn: t, report: report}
	tools := slices.Concat(t.runner.Tools, t.ExtraTools)
	for _, call := range tools.Repair(calls) {
		job := &Job{turn: t, call: call, report: report}
		job.tool, job.plan, job.invalid = tools.plan(call)
		batch.jobs = append(batch.jobs, job)
	}
	return batch.run()
}
