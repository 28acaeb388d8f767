package mcpserver

import (
	"context"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/agent/toolset"
)

func (s *server) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	call := chat.ToolCall{Name: request.Params.Name, Arguments: string(request.Params.Arguments)}
	call = s.runner.Tools.Repair([]chat.ToolCall{call})[0]
	run := func(ctx context.Context, ask tool.Approver, report func(tool.Update)) tool.Result {
		result, grouped := s.callInGroup(ctx, call, ask, report)
		if !grouped {
			result = s.callAlone(ctx, call, ask, report)
		}
		_ = s.store.Count(call, result) // statistics are not worth failing a finished edit for
		return result
	}
	return s.respond(ctx, request, run), nil
}

func (s *server) callAlone(
	ctx context.Context,
	call chat.ToolCall,
	ask tool.Approver,
	report func(tool.Update),
) tool.Result {
	runner := s.runner.WithApprover(ask)
	if call.Name != toolset.SceneInfo {
		return runner.Once(ctx, call, report)
	}
	turn, err := runner.Begin(ctx, tool.Purpose(call))
	if err != nil {
		return tool.Result{Status: tool.Failed, Text: runner.WithoutSecrets(err.Error())}
	}
	defer func() { _, _ = turn.Close() }() // the turn only reads
	return s.runInTurn(turn, call, report)
}

// runInTurn runs a call. Like the chat's scene block, the scene's summary comes with what the user has changed.
func (s *server) runInTurn(turn *tool.RunningTurn, call chat.ToolCall, report func(tool.Update)) tool.Result {
	result := turn.Run([]chat.ToolCall{call}, report)[0]
	if call.Name != toolset.SceneInfo || result.Status != tool.OK {
		return result
	}
	meanwhile, err := turn.ChangesByOthers()
	if changes := tool.Describe(meanwhile); err == nil && changes != nil {
		listed := s.runner.WithoutSecrets(strings.Join(changes, "\n"))
		result.Text += "\nSince your last call the user changed:\n" + listed
	}
	return result
}
