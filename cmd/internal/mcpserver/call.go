package mcpserver

import (
	"context"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/cmd/internal/resultjson"
)

func (s *server) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	call := chat.ToolCall{Name: request.Params.Name, Arguments: string(request.Params.Arguments)}
	run := func(ctx context.Context, ask tool.Approver, report func(tool.Update)) *mcp.CallToolResult {
		result, grouped := s.callInGroup(ctx, call, ask, report)
		if !grouped {
			result = s.runner.WithApprover(ask).Once(ctx, call, report)
		}
		_ = s.store.Count(call, result) // statistics are not worth failing a finished edit for
		return toMCP(result)
	}
	return s.runWithQuestions(ctx, request, run), nil
}

func toMCP(result tool.Result) *mcp.CallToolResult {
	content := []mcp.Content{&mcp.TextContent{Text: result.Text}}
	for _, image := range result.Images {
		if data, err := os.ReadFile(image.Path); err == nil {
			content = append(content, &mcp.ImageContent{Data: data, MIMEType: image.MIME})
		}
	}
	// Some clients give the model only the structured part, so a long receipt is cut short there too.
	structured := resultjson.From(result)
	structured.Receipt = new(structured.Receipt.Abridged())
	return &mcp.CallToolResult{Content: content, StructuredContent: structured, IsError: result.Status != tool.OK}
}
