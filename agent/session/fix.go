package session

import (
	"context"
	"errors"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/tool"
)

// Fix applies a finding's own fix, as a turn without the model.
func (s *Session) Fix(ctx context.Context, finding tool.Finding, emit func(agent.Event)) error {
	if finding.Fix == nil {
		return errors.New("this fix takes judgement: ask the model for it")
	}
	call := *finding.Fix
	call.ID = "by-hand"
	return s.Do(ctx, "Fix: "+finding.Heading, []chat.ToolCall{call}, emit)
}
