package session

import (
	"context"

	"burin/agent"
	"burin/agent/chat"
)

// Ask runs a turn with the model, and reports its progress to emit.
func (s *Session) Ask(ctx context.Context, prompt agent.Prompt, emit func(agent.Event)) error {
	return s.agent.Ask(ctx, prompt, emit)
}

// Do runs tool calls as a turn without the model.
func (s *Session) Do(ctx context.Context, title string, calls []chat.ToolCall, emit func(agent.Event)) error {
	return s.agent.Do(ctx, title, calls, emit)
}

// Compact shortens what the model is sent.
func (s *Session) Compact(ctx context.Context, emit func(agent.Event)) error {
	return s.agent.Compact(ctx, emit)
}

// Stop ends the running turns of all clients and returns their prompts. Settle waits until they are over.
// To end only this session's turn, cancel the context that it was started with.
func (s *Session) Stop(ctx context.Context) (prompts []string, err error) { return s.link.Stop(ctx) }

// Queue returns the messages that wait for the running turn's next round.
func (s *Session) Queue() *agent.Queue { return &s.agent.Queue }
