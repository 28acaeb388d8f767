package mcpserver

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent/tool"
)

func TestTheServersOwnToolsRepairArgumentsToo(t *testing.T) {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	options := Options{Runner: &tool.Runner{}, Wait: time.Minute}
	go func() { _ = Serve(t.Context(), options, serverIn, serverOut) }()
	transport := &mcp.IOTransport{Reader: clientIn, Writer: clientOut}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	for _, c := range []struct {
		name      string
		arguments map[string]any
		want      string
	}{
		{"undo_group", map[string]any{"name": nil}, "Done."},
		{"undo", map[string]any{"revert": "1", "redo": "true"}, "does not go with redo"},
		{"undo", map[string]any{"revert": "latest"}, `the argument "revert" is wrong`},
	} {
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: c.name, Arguments: c.arguments})
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, c.want) {
			t.Errorf("%s %v gave %q", c.name, c.arguments, text)
		}
	}
}
