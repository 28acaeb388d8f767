package agent

import (
	"cmp"
	"context"
	"errors"

	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/tool"
	"burin/blenderlink"
)

// ErrNoModel says that no model is set up.
var ErrNoModel = errors.New("no model is set up: run `burin login` (/login in the chat), " +
	"or set a key such as DEEPSEEK_API_KEY, or BURIN_BASE_URL and BURIN_MODEL")

// Prompt is what the user sends.
type Prompt struct {
	Text   string
	Images []chat.Image
}

// turnLoop is the agent while it runs one turn: rounds with the model, and the calls that they ask for.
type turnLoop struct {
	*Agent
	blender *tool.RunningTurn
	emit    func(Event)
	// uncounted says that spent lacks a reply.
	uncounted bool
	// hasMarks says that the prompt came with marks of the user.
	hasMarks bool
	// offer and choice go into Ended.
	offer  *tool.Offer
	choice string
}

// Ask runs a turn with the model. If it fails before Started, nothing was changed or stored.
func (a *Agent) Ask(ctx context.Context, prompt Prompt, emit func(Event)) error {
	if a.Model == nil {
		return ErrNoModel
	}
	if err := checkPrompt(prompt); err != nil {
		return err
	}
	if a.Limits.Time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, a.Limits.Time, &LimitError{a.Limits.Time.String(), "max_time"})
		defer cancel()
	}
	prompt.Text = a.Runner.WithoutSecrets(prompt.Text)
	info := a.Model.Info(ctx)
	if err := a.Limits.checkEnforceable(info); err != nil {
		return err
	}
	return a.runTurn(ctx, prompt, info.Name, emit, func(t *turnLoop) error {
		if err := t.addPrompt(prompt); err != nil {
			return err
		}
		defer t.spendMarks()
		return t.loop()
	})
}

// Do runs calls as a turn without the model, which is told about it with the next prompt.
// The calls may also name the extra tools, which no model is offered.
func (a *Agent) Do(
	ctx context.Context,
	title string,
	calls []chat.ToolCall,
	emit func(Event),
	extra ...tool.Tool,
) error {
	return a.runTurn(ctx, Prompt{Text: a.Runner.WithoutSecrets(title)}, "", emit, func(t *turnLoop) error {
		t.blender.ExtraTools = extra
		request := chat.Message{Role: chat.Assistant, Calls: a.Runner.Tools.Repair(calls)}
		t.add(&history.Entry{Message: t.withoutSecrets(request)})
		emit(Replied{Message: &request})
		for _, result := range t.run(calls) {
			if result.Status != tool.OK {
				return cmp.Or(context.Cause(t.blender.Context()), result.Err, ErrCallFailed)
			}
		}
		return nil
	})
}

// ErrCallFailed ends a turn without a model. The call's result has the details.
var ErrCallFailed = errors.New("a call did not succeed")

// runTurn opens a turn in Blender and in the history, does the work, and closes both whatever happens.
func (a *Agent) runTurn(
	ctx context.Context,
	prompt Prompt,
	model string,
	emit func(Event),
	work func(*turnLoop) error,
) error {
	// Blender may have opened another file or undone a turn since its last event, so ask it first.
	if err := a.Runner.Link.Settle(ctx); err != nil {
		return err
	}
	blender, err := a.Runner.Begin(ctx, prompt.Text)
	if err != nil {
		return err
	}
	a.spent = chat.Usage{}
	t := &turnLoop{Agent: a, blender: blender, emit: emit}
	switched, err := a.Follow(a.Runner.Link.Status().State)
	if switched {
		emit(Switched{Retell(a.conversation)})
	}
	emit(Started{ID: blender.ID, Prompt: prompt.Text, Model: model, Images: prompt.Images})
	t.noteSaving(err)
	t.record(history.Record{Begin: &history.Begin{Prompt: prompt.Text, Model: model, Document: a.place.Document}})
	if !a.Unbound {
		_ = a.Store.Bind(a.conversation, a.place) // a full disk has just been reported
	}

	err = work(t)

	summary, closing := blender.Close()
	err = cmp.Or(closing, err)
	ended := Ended{ID: blender.ID, Status: history.Applied, Changes: summary.Receipt, Err: err}
	ended.Offer, ended.Choice = t.offer, a.Runner.WithoutSecrets(t.choice)
	if !summary.Receipt.Empty() {
		ended.Receipt, ended.Coverage = tool.Describe(summary.Receipt), tool.DescribeUndoCoverage(summary.Receipt)
		ended.FullReceipt = tool.DescribeInFull(summary.Receipt)
		ended.OutsideLines = len(tool.Describe(&blenderlink.Receipt{Outside: summary.Receipt.Outside}))
	}
	if errors.Is(err, context.Canceled) {
		ended.Error, ended.Stopped = stopReason(err), true
	} else if err != nil && !errors.Is(err, ErrCallFailed) {
		ended.Error = a.Runner.WithoutSecrets(err.Error())
	}
	t.record(history.Record{End: &ended.End})
	if !t.current().Answered() {
		a.window = newWindow(a.conversation) // the prompt will be sent again, and should count once
	}
	a.conversation.Release()
	if summary.Warning != "" {
		emit(Notice{summary.Warning})
	}
	emit(ended)
	return err
}

func stopReason(err error) string {
	if err == context.Canceled { //nolint:errorlint // only the bare error has no words of its own
		return "stopped"
	}
	return err.Error()
}

func (t *turnLoop) current() *history.StoredTurn { return t.conversation.Turn(t.blender.ID) }

func (t *turnLoop) record(record history.Record) {
	record.Turn = t.blender.ID
	t.noteSaving(t.conversation.Append(record))
}

// noteSaving reports a failure to save once, not at every record.
func (t *turnLoop) noteSaving(err error) {
	if err != nil && !t.saveFailed {
		t.emit(Notice{err.Error()})
	}
	t.saveFailed = err != nil
}

func (t *turnLoop) add(entry *history.Entry) {
	t.record(history.Record{Entry: entry})
	if current := t.current(); current.Model != "" {
		t.window.add(&entry.Message, history.Mark{Turn: current.ID, Entry: len(current.Entries) - 1})
	}
}

func (t *turnLoop) withoutSecrets(message chat.Message) chat.Message {
	message.Calls = append([]chat.ToolCall(nil), message.Calls...)
	for i, call := range message.Calls {
		message.Calls[i].Arguments = t.Runner.WithoutSecrets(call.Arguments)
	}
	return message
}

func (t *turnLoop) run(calls []chat.ToolCall) []tool.Result {
	t.blender.Attached = t.lastAttached()
	return t.blender.Run(calls, t.report)
}

func (t *turnLoop) report(update tool.Update) {
	if update.Result != nil {
		t.add(history.ResultEntry(update.Call, *update.Result))
	}
	t.emit(update)
}
