package agent

import (
	"cmp"
	"context"
	"errors"
	"time"

	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/tool"
)

const (
	maxRetries     = 4
	firstRetryWait = 500 * time.Millisecond
	longestWait    = 2 * time.Minute
)

func (t *turnLoop) loop() error {
	ctx := t.blender.Context()
	var failures repeatedFailures
	askedAgain := false
	for round := 1; ; round++ {
		reply, err := t.request(ctx)
		if err != nil {
			return err
		}
		if fault := lapseIn(reply, t.Runner.Tools); fault != nil {
			t.keepLapse(reply, t.Model.Info(ctx))
			if askedAgain {
				return fault.failure()
			}
			if err := cmp.Or(context.Cause(ctx), t.overLimit(round)); err != nil {
				return err
			}
			t.askAgain(fault)
			askedAgain = true
			continue
		}
		askedAgain = false
		reply.Calls = t.Runner.Tools.Repair(reply.Calls)
		t.accept(reply, t.Model.Info(ctx))
		var results []tool.Result
		if reply.Truncated {
			results = t.refuseTruncatedCalls(reply.Calls)
		} else {
			results = t.run(reply.Calls)
		}
		if len(results) == 0 && len(t.Queue.Waiting()) == 0 {
			return nil
		}
		if answer := finalAnswer(results); answer != "" && ctx.Err() == nil && len(t.Queue.Waiting()) == 0 {
			entry := &history.Entry{Message: chat.Message{Role: chat.Assistant, Text: t.Runner.WithoutSecrets(answer)}}
			t.add(entry)
			t.emit(Replied{Message: &entry.Message, Final: true})
			t.offer = results[len(results)-1].Offer
			return nil
		}
		if err := cmp.Or(context.Cause(ctx), failures.check(reply.Calls, results), t.overLimit(round)); err != nil {
			return err
		}
		for _, text := range t.Queue.Take() {
			text = t.Runner.WithoutSecrets(text)
			t.add(&history.Entry{Message: chat.Message{Role: chat.User, Text: text}, Typed: text})
			t.emit(Said{text})
		}
	}
}

// finalAnswer returns the answer that the reply's last call carried, unless an earlier call has something that the
// model should see first: a fault, or a picture.
func finalAnswer(results []tool.Result) string {
	for _, result := range results {
		isForModel := len(result.Images) > 0 && result.Offer == nil // an offer's sheet is for the user
		if result.Status != tool.OK || isForModel || tool.DescribeFaults(result.Receipt) != nil {
			return ""
		}
	}
	if len(results) == 0 {
		return ""
	}
	return results[len(results)-1].Final
}

// request gets one whole reply. Nothing runs before that, so trying again never repeats an edit.
func (t *turnLoop) request(ctx context.Context) (chat.Reply, error) {
	compacted := false
	for attempt := 0; ; attempt++ {
		if err := t.fitContext(ctx); err != nil {
			return chat.Reply{}, err
		}
		outfit := t.window.outfit
		request := chat.Request{System: outfit.system, Tools: outfit.tools, Messages: t.window.messages}
		reply, err := t.Model.Stream(ctx, request, showDeltas(t.emit))
		t.spent.Add(reply.Usage)
		t.uncounted = t.uncounted || reply.Uncounted
		// A local server may only tell its context size once it has loaded the model, and has then cut the request.
		if ctx.Err() == nil && t.outgrew(t.Model.Info(ctx)) {
			t.emit(Retrying{Reason: "The request was too long for the model's context"})
			continue
		}
		if err == nil {
			return reply, nil
		}
		failure, _ := errors.AsType[*chat.Error](err)
		switch {
		case failure != nil && failure.Fault == chat.Overflow && !compacted:
			compacted = true
			t.emit(Retrying{Reason: "The conversation is too long for the model"})
			if !t.compact(ctx, t.window.tokens()/2, t.emit) {
				return reply, err
			}
		case failure != nil && failure.Fault == chat.Passing && attempt < maxRetries && failure.RetryAfter <= longestWait:
			wait := cmp.Or(max(failure.RetryAfter, 0), firstRetryWait<<attempt)
			t.emit(Retrying{Reason: t.Runner.WithoutSecrets(failure.Message), Wait: wait})
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return reply, context.Cause(ctx)
			}
		default:
			if reply.Text != "" && ctx.Err() != nil { // keep what the user has read, but no half-made call
				t.add(&history.Entry{Message: chat.Message{Role: chat.Assistant, Text: reply.Text + "\n\n[stopped]"}})
			}
			return reply, err
		}
	}
}

func (t *turnLoop) accept(reply chat.Reply, info chat.Info) {
	if reply.Truncated {
		reply.Replay = nil
		t.emit(Notice{"The reply hit the model's length limit."})
	}
	entry := &history.Entry{Message: t.withoutSecrets(reply.Message), Usage: &reply.Usage}
	t.add(entry)
	t.window.calibrate(reply.Usage)
	t.emit(Replied{Message: &entry.Message, Usage: reply.Usage, ContextTokens: info.ContextTokens})
}

func (t *turnLoop) refuseTruncatedCalls(calls []chat.ToolCall) (results []tool.Result) {
	for _, call := range calls {
		result := tool.Result{Status: tool.Failed, Text: "Not run: the reply hit the length limit. Send smaller calls."}
		result.Report = &tool.Report{Text: "Not run: the model's reply hit its length limit."}
		t.report(tool.Update{Call: call, Result: &result})
		results = append(results, result)
	}
	return results
}
