package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/blenderlink"
)

const approvalID = "approval"

func (s *server) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	call := chat.ToolCall{Name: request.Params.Name, Arguments: string(request.Params.Arguments)}
	approval := newApproval(request)
	steps := 0.0
	report := func(update tool.Update) {
		if token := request.Params.GetProgressToken(); token != nil && update.Progress != "" {
			steps++
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: steps, Message: update.Progress})
		}
	}
	result, grouped := s.callInGroup(ctx, call, approval.ask, report)
	if !grouped {
		result = s.runner.Asking(approval.ask).Once(ctx, call, report)
	}
	if approval.pending != nil {
		return approval.pending, nil
	}
	_ = s.store.Count(call, result) // statistics are not worth failing a finished edit for
	return present(result), nil
}

func present(result tool.Result) *mcp.CallToolResult {
	content := []mcp.Content{&mcp.TextContent{Text: result.Text}}
	for _, image := range result.Images {
		if data, err := os.ReadFile(image.Path); err == nil {
			content = append(content, &mcp.ImageContent{Data: data, MIMEType: image.MIME})
		}
	}
	// Some clients give the model only the structured part, so it has the text too.
	structured := map[string]any{"ok": result.Status == tool.OK, "text": result.Text, "receipt": cmp.Or(result.Receipt, blenderlink.NewReceipt()).Abridged()}
	return &mcp.CallToolResult{Content: content, StructuredContent: structured, IsError: result.Status != tool.OK}
}

// approval asks through elicitation. The call ends with a question, and the client sends it again with the
// answer; the SDK does that round for clients of older protocol versions.
type approval struct {
	possible bool
	// asked is how many of this call's questions have been put, and accepted whether the last got a yes.
	asked, met int
	accepted   bool
	pending    *mcp.CallToolResult
}

func newApproval(request *mcp.CallToolRequest) *approval {
	capabilities := request.ClientCapabilities()
	a := &approval{possible: capabilities != nil && capabilities.Elicitation != nil}
	if answer, ok := request.Params.InputResponses[approvalID].(*mcp.ElicitResult); ok {
		a.asked, _ = strconv.Atoi(request.Params.RequestState)
		a.accepted = answer.Action == "accept"
	}
	return a
}

func (a *approval) ask(_ context.Context, question tool.Question) (bool, error) {
	switch a.met++; {
	case !a.possible:
		return false, errors.New("this client cannot ask the user: they can do it in Blender, or start `burin mcp --yes`")
	case a.met <= a.asked:
		return a.met < a.asked || a.accepted, nil
	}
	message := "Allow this? The call wants to " + question.Action + "\n\n" + tool.Source(question.Call)
	form := &mcp.ElicitParams{Message: message, RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{}}}
	a.pending = &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{approvalID: form}, RequestState: strconv.Itoa(a.met)}
	return false, nil
}
