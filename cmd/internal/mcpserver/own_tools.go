package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent/chat"
	"burin/agent/tool"
)

// addOwnTool adds a tool that only this server has. The SDK's own mcp.AddTool would refuse arguments that Burin's other
// tools repair, such as "1" for a number.
func addOwnTool[Arguments any](s *server, protocol *mcp.Server, described *mcp.Tool, plan func(Arguments) work) {
	schema, err := jsonschema.For[Arguments](nil)
	if err != nil {
		panic(err) // the types are fixed
	}
	described.InputSchema = schema
	encoded, _ := json.Marshal(schema)
	checker := tool.Tool{ToolSpec: chat.ToolSpec{Name: described.Name, Schema: encoded}}
	protocol.AddTool(described, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var arguments Arguments
		repaired, err := checker.Validate(string(request.Params.Arguments))
		if err == nil {
			err = json.Unmarshal(repaired, &arguments)
		}
		if err != nil {
			refusal := tool.Result{Status: tool.Failed, Text: "nothing ran: " + err.Error()}
			return toMCP(refusal), nil //nolint:nilerr // the model reads a result, but not a protocol error
		}
		return s.respond(ctx, request, plan(arguments)), nil
	})
}
