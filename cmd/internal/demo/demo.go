// Package demo plays a model-written conversation in place of a model. The tools, receipts and undo are real.
package demo

import (
	"context"
	"slices"
	"strings"
	"time"

	"burin/agent/chat"
)

// The replay is paced so that a person can follow it.
const (
	piecePause = 12 * time.Millisecond
	turnPause  = 1200 * time.Millisecond
)

// Model implements chat.Model for the prompts of Prompts.
type Model struct{}

// Prompts returns what to send, in order.
func Prompts() (prompts []string) {
	for _, t := range conversation() {
		prompts = append(prompts, t.prompt)
	}
	return prompts
}

// Info implements chat.Model.
func (Model) Info(context.Context) chat.Info { return chat.Info{Name: "model-written replay"} }

// Stream implements chat.Model.
func (Model) Stream(ctx context.Context, request chat.Request, onDelta func(chat.Delta)) (chat.Reply, error) {
	message, pause := next(request.Messages)
	play := func(text string, size int, delta func(string) chat.Delta) {
		for piece := range slices.Chunk([]rune(text), size) {
			select {
			case <-time.After(pause):
				onDelta(delta(string(piece)))
			case <-ctx.Done():
			}
			pause = piecePause
		}
	}
	play(message.Reasoning, 3, func(piece string) chat.Delta { return chat.Delta{Reasoning: piece} })
	play(message.Text, 4, func(piece string) chat.Delta { return chat.Delta{Text: piece} })
	for i, call := range message.Calls {
		play(call.Arguments, 14, func(piece string) chat.Delta {
			return chat.Delta{Call: &chat.CallDelta{Index: i, Name: call.Name, Arguments: piece}}
		})
	}
	return chat.Reply{Message: message}, context.Cause(ctx)
}

func next(messages []*chat.Message) (message chat.Message, pause time.Duration) {
	message = chat.Message{
		Role: chat.Assistant,
		Text: "This is a replay, which knows only its own five prompts. `/login` sets up a real model.",
	}
	called, changed := false, true
	for _, earlier := range slices.Backward(messages) {
		if earlier.Role != chat.User {
			called, changed = true, changed && (earlier.Role != chat.Tool || strings.Contains(earlier.Text, "Receipt:"))
			continue
		}
		turns := conversation()
		switch at := slices.IndexFunc(turns, func(t turn) bool { return strings.HasSuffix(earlier.Text, t.prompt) }); {
		case at < 0:
		case !called:
			return chat.Message{Role: chat.Assistant, Reasoning: turns[at].reasoning, Calls: turns[at].calls}, turnPause
		case changed:
			message.Text = turns[at].answer
		default:
			message.Text = "A call did not go as it was recorded, and a replay cannot adapt. `burin demo` starts afresh."
		}
		break
	}
	return message, piecePause
}
