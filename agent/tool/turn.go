package tool

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"burin/agent/chat"
	"burin/blenderlink"
)

// Turns that follow each other quickly share a checkpoint for this long.
const briefCheckpointInterval = 5 * time.Minute

// Runner holds what all turns of one client share.
type Runner struct {
	Link  *blenderlink.Link
	Tools Registry
	// Ask is nil where nobody can be asked.
	Ask Approver
	// Redact blanks out secrets; nil if there are none.
	Redact func(string) string
	// NoCheckpoints is for a Blender whose file is only read.
	NoCheckpoints bool

	policy atomic.Value
}

// Policy returns the approval mode.
func (r *Runner) Policy() Policy {
	if policy, ok := r.policy.Load().(Policy); ok {
		return policy
	}
	return AskOutsideUndo
}

// SetPolicy changes the approval mode, also for a running turn.
func (r *Runner) SetPolicy(policy Policy) { r.policy.Store(policy) }

// Asking returns a runner like this one that puts its questions elsewhere.
func (r *Runner) Asking(ask Approver) *Runner {
	other := &Runner{Link: r.Link, Tools: r.Tools, Ask: ask, Redact: r.Redact, NoCheckpoints: r.NoCheckpoints}
	other.SetPolicy(r.Policy())
	return other
}

// Clean returns text without secrets.
func (r *Runner) Clean(text string) string {
	if r.Redact == nil {
		return text
	}
	return r.Redact(text)
}

// Turn runs calls as one undo step.
type Turn struct {
	*blenderlink.Turn
	runner     *Runner
	prompt     string
	checkpoint *blenderlink.Pending
	outside    []blenderlink.Effect
}

// Summary is how a turn ended.
type Summary struct {
	Receipt *blenderlink.Receipt
	// Warning is a fault that did not stop the turn.
	Warning string
}

// Begin opens a turn, which ends early if ctx does.
func (r *Runner) Begin(ctx context.Context, prompt string) (*Turn, error) {
	prompt = r.Clean(prompt)
	turn, err := r.Link.Begin(ctx, prompt)
	if err != nil {
		return nil, err
	}
	return &Turn{Turn: turn, runner: r, prompt: prompt}, nil
}

// Prepare has Blender get ready for edits, checkpoint included, while the model thinks.
func (t *Turn) Prepare() {
	if t.runner.Policy() != ReadOnly {
		t.takeCheckpoint(0)
		t.Warm()
	}
}

func (t *Turn) takeCheckpoint(interval time.Duration) {
	if t.checkpoint == nil && !t.runner.NoCheckpoints {
		arguments := map[string]any{"prompt": t.prompt[:min(len(t.prompt), 200)], "min_interval": interval.Seconds()}
		t.checkpoint = &t.Send(blenderlink.Call{Function: "checkpoints.take", Arguments: arguments, Seconds: 3600})[0]
	}
}

// Close ends the turn.
func (t *Turn) Close() (Summary, error) {
	receipt, err := t.End(func(receipt *blenderlink.Receipt) []string {
		return append(Describe(receipt), Describe(&blenderlink.Receipt{Outside: t.outside})...)
	})
	if err != nil {
		return Summary{}, err
	}
	receipt.Outside = append(receipt.Outside, t.outside...)
	summary := Summary{Receipt: t.runner.redactReceipt(receipt)}
	if t.checkpoint != nil {
		if outcome, err := t.checkpoint.Wait(); err == nil && outcome.Status == blenderlink.Failed {
			summary.Warning = "No checkpoint was saved (" + outcome.Error.Message + "): free some disk space. Undo still works."
		}
	}
	return summary, nil
}

// Once runs one call as a turn of its own. The result carries the turn's receipt.
func (r *Runner) Once(ctx context.Context, call chat.ToolCall, report func(Update)) Result {
	turn, err := r.Begin(ctx, Purpose(call))
	if err != nil {
		return r.failure(err)
	}
	result := turn.Run([]chat.ToolCall{call}, report)[0]
	summary, err := turn.Close()
	if err == nil {
		result.Receipt = summary.Receipt
		result.Text = joinLines(result.Text, summary.Warning)
	}
	return result
}

// Run runs calls in order and returns a result for each. After one that is not OK, the rest are skipped.
func (t *Turn) Run(calls []chat.ToolCall, report func(Update)) []Result {
	batch := batch{turn: t, report: report}
	for _, call := range calls {
		job := &Job{turn: t, call: call, report: report}
		job.tool, job.plan, job.invalid = t.runner.Tools.plan(call)
		batch.jobs = append(batch.jobs, job)
	}
	return batch.run()
}

func (r *Runner) failure(err error) Result {
	result := Result{Status: Failed, Text: r.Clean(err.Error())}
	_, declined := errors.AsType[declinedError](err)
	_, refused := errors.AsType[*blenderlink.Refusal](err)
	switch {
	case errors.Is(err, context.Canceled):
		result.Status, result.Text = Stopped, "Stopped; the scene is as before this call."
	case declined:
		result.Status = Declined
	case refused || errors.Is(err, blenderlink.ErrGone):
		result.Err = err
	}
	return result
}
