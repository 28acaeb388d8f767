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
	message, pause := nextReply(request.Messages)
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

// nextReply returns the calls of the latest prompt, or its answer once they have run, and the pause before either.
func nextReply(messages []*chat.Message) (chat.Message, time.Duration) {
	prompt, sincePrompt := splitAtLatestPrompt(messages)
	turns := conversation()
	at := slices.IndexFunc(turns, func(turn scriptedTurn) bool { return strings.HasSuffix(prompt, turn.prompt) })
	reply := chat.Message{Role: chat.Assistant}
	switch {
	case at < 0:
		reply.Text = "This is a replay, which knows only its own five prompts. `/login` sets up a real model."
	case len(sincePrompt) == 0:
		reply.Reasoning, reply.Calls = turns[at].reasoning, turns[at].calls
		return reply, turnPause
	case slices.ContainsFunc(sincePrompt, changedNothing):
		reply.Text = "A call did not go as it was recorded, and a replay cannot adapt. `burin demo` starts afresh."
	default:
		reply.Text = turns[at].answer
	}
	return reply, piecePause
}

func splitAtLatestPrompt(messages []*chat.Message) (prompt string, after []*chat.Message) {
	for i, message := range slices.Backward(messages) {
		if message.Role == chat.User {
			return message.Text, messages[i+1:]
		}
	}
	return "", nil
}

// changedNothing reads a tool's result as a model would, since text is all that a model is given.
func changedNothing(message *chat.Message) bool {
	return message.Role == chat.Tool && !strings.Contains(message.Text, "Receipt:")
}
