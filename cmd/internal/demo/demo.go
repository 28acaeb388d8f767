// Package demo plays a model-written conversation in place of a model. The tools, receipts and undo are real.
package demo

import (
	"context"
	_ "embed"
	"slices"
	"strings"
	"time"

	"burin/agent/chat"
)

// piecePause paces a reply so that a person can follow it.
const piecePause = 12 * time.Millisecond

// View is Python that sets up the window of the demo's Blender.
//
//go:embed view.py
var View string

// Model implements chat.Model for the prompts among Steps.
type Model struct{}

// Info implements chat.Model.
func (Model) Info(context.Context) chat.Info { return chat.Info{Name: "model-written replay"} }

// Stream implements chat.Model.
func (Model) Stream(ctx context.Context, request chat.Request, onDelta func(chat.Delta)) (chat.Reply, error) {
	message := nextReply(request.Messages)
	play := func(text string, size int, delta func(string) chat.Delta) {
		for piece := range slices.Chunk([]rune(text), size) {
			select {
			case <-time.After(piecePause):
				onDelta(delta(string(piece)))
			case <-ctx.Done():
			}
		}
	}
	play(message.Text, 4, func(piece string) chat.Delta { return chat.Delta{Text: piece} })
	for i, call := range message.Calls {
		play(call.Arguments, 14, func(piece string) chat.Delta {
			return chat.Delta{Call: &chat.CallDelta{Index: i, Name: call.Name, Arguments: piece}}
		})
	}
	return chat.Reply{Message: message}, context.Cause(ctx)
}

// nextReply returns the call of the latest prompt, or its answer once that has run.
func nextReply(messages []*chat.Message) chat.Message {
	prompt, sincePrompt := splitAtLatestPrompt(messages)
	at := slices.IndexFunc(steps, func(s step) bool { return s.answer != "" && strings.HasSuffix(prompt, s.line) })
	reply := chat.Message{Role: chat.Assistant}
	switch {
	case at < 0:
		reply.Text = "This is a replay, which knows only its own prompts. `/login` sets up a real model."
	case len(sincePrompt) == 0:
		reply.Calls = []chat.ToolCall{steps[at].call}
	case slices.ContainsFunc(sincePrompt, changedNothing):
		reply.Text = "A call did not go as it was recorded, and a replay cannot adapt. `burin demo` starts afresh."
	default:
		reply.Text = steps[at].answer
	}
	return reply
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
