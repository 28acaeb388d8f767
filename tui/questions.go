package tui

import (
	"context"
	"strings"

	"burin/agent/session"
	"burin/agent/tool"
	"burin/tui/dialog"
)

// asker lets another goroutine ask the user, until ctx ends. It implements session.Dialogs.
type asker struct {
	ctx     context.Context
	mailbox *mailbox
	// draft is handed to dialogs, which use it only on the program's goroutine.
	draft dialog.Draft
}

func (m *model) asker(ctx context.Context) asker { return asker{ctx, m.mailbox, m.composer} }

// Say implements session.Dialogs.
func (a asker) Say(text string) { a.mailbox.post(notice(text)) }

func (a asker) sayLines(lines []string) {
	if len(lines) > 0 {
		a.Say(strings.Join(lines, "\n"))
	}
}

// Pick implements session.Dialogs.
func (a asker) Pick(title string, choices []string) (int, error) {
	index, err := await[dialog.Picked](a, dialog.NewPicker(title, choices))
	return int(index), err
}

// Input implements session.Dialogs.
func (a asker) Input(title string, secret bool) (string, error) {
	text, err := await[dialog.Entered](a, dialog.NewInput(title, secret))
	return string(text), err
}

// Confirm implements session.Dialogs.
func (a asker) Confirm(question session.Question) (bool, error) {
	return a.confirm(question.String(), "")
}

func (a asker) confirm(question, code string) (bool, error) {
	answer, err := await[dialog.Answered](a, dialog.NewConfirm(a.draft, question, code))
	return answer.Choice != tool.No, err
}

// await opens a dialog and waits for its result.
func await[R dialog.Result](a asker, d dialog.Dialog) (result R, err error) {
	answer := make(chan dialog.Result, 1)
	a.mailbox.post(questionAsked{d, answer})
	select {
	case given := <-answer:
		result, _ = given.(R)
		return result, nil
	case <-a.ctx.Done():
		a.mailbox.post(questionWithdrawn{d})
		return result, context.Canceled
	}
}

func (m *model) askApproval(ctx context.Context, question tool.Question) (tool.Answer, error) {
	answer, err := await[dialog.Answered](m.asker(ctx), dialog.NewApproval(m.composer, question))
	return tool.Answer(answer), err
}

// askTrust shows a file that came with the project, and asks whether to use it.
func (m *model) askTrust(ctx context.Context, question, text string) (bool, error) {
	return m.asker(ctx).confirm(question, m.Session.WithoutSecrets(text))
}
