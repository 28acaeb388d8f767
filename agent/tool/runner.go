package tool

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"

	"burin/agent/chat"
	"burin/agent/words"
	"burin/blenderlink"
)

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
	// Force lets a merge overwrite what conflicts with it, without a question.
	Force bool

	policy atomic.Value
	grants atomic.Pointer[grants]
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

// WithApprover returns a runner like this one, except that its questions go to ask.
func (r *Runner) WithApprover(ask Approver) *Runner {
	other := &Runner{Link: r.Link, Tools: r.Tools, Ask: ask, Redact: r.Redact, NoCheckpoints: r.NoCheckpoints}
	other.Force = r.Force
	other.SetPolicy(r.Policy())
	other.grants.Store(r.conversationGrants())
	return other
}

// WithoutSecrets blanks out the user's keys in text.
func (r *Runner) WithoutSecrets(text string) string {
	if r.Redact == nil {
		return text
	}
	return r.Redact(text)
}

// Once runs one call as a turn of its own. The result carries the turn's receipt.
func (r *Runner) Once(ctx context.Context, call chat.ToolCall, report func(Update), extra ...Tool) Result {
	calls := r.Tools.Repair([]chat.ToolCall{call})
	turn, err := r.Begin(ctx, Purpose(calls[0]))
	if err != nil {
		return r.failure(err)
	}
	turn.ExtraTools = extra
	result := turn.Run(calls, report)[0]
	summary, err := turn.Close()
	if err == nil {
		result.Receipt = summary.Receipt
		result.Text = joinLines(result.Text, summary.Warning)
	}
	return result
}

func (r *Runner) failure(err error) Result {
	result := Result{Status: Failed, Text: r.WithoutSecrets(err.Error())}
	if fault, ok := errors.AsType[words.Fault](err); ok {
		result.Report = &Report{Text: r.WithoutSecrets(fault.ForPerson)}
	}
	_, isDeclined := errors.AsType[declinedError](err)
	_, refused := errors.AsType[*blenderlink.Refusal](err)
	switch {
	case errors.Is(err, context.Canceled):
		result.Status, result.Text = Stopped, "Stopped; the scene is as before this call."
	case isDeclined:
		result.Status = Declined
	case refused || errors.Is(err, blenderlink.ErrGone):
		result.Err = err
	}
	return result
}

// redactReceipt covers names, values and paths alike, since a script can put a key in any of them.
func (r *Runner) redactReceipt(receipt *blenderlink.Receipt) *blenderlink.Receipt {
	if r.Redact == nil || receipt.Empty() {
		return receipt
	}
	text, _ := json.Marshal(receipt)
	clean := r.Redact(string(text))
	if clean == string(text) {
		return receipt
	}
	redacted := blenderlink.NewReceipt()
	_ = json.Unmarshal([]byte(clean), redacted) // a secret is replaced inside a string
	return redacted
}

func (r *Runner) redactScript(script *blenderlink.Script) {
	script.Source, script.Replaced = r.WithoutSecrets(script.Source), r.WithoutSecrets(script.Replaced)
}
