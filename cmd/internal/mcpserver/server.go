// Package mcpserver serves the tool registry to MCP clients.
package mcpserver

import (
	"context"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/addon"
	"burin/agent"
	"burin/agent/history"
	"burin/agent/session"
	"burin/agent/tool"
)

const instructions = `Burin drives the user's open Blender. Each editing call is one undo step and returns a
receipt; a failed call is rolled back. Wrap several calls in undo_group to make them one step.
Read the prompt build_scene, or the guides of get_rna_info, before larger work.`

// Differences between a client's calls and the chat's turns.
const promptEnding = `
Here no <blender> block arrives: call get_scene_info first.
Each call is its own undo step, so wrap one piece of work in undo_group.
Choosing assets: Poly Haven for skies, textures and everyday props (CC0); Sketchfab for specific objects, minding the
licence; generate_model, where offered, only for what neither has, since it may cost money.
Give imports a real-world size.`

type server struct {
	// serverContext outlives the requests, as groups and open questions must.
	serverContext context.Context
	session       *session.Session
	runner        *tool.Runner
	store         history.Store

	// mu guards group, and is held while a call runs in it.
	mu    sync.Mutex
	group *group
	// grouping says whether there is a group. It can be read while a call holds mu.
	grouping atomic.Bool

	// waiting holds the calls that have a question open, by the state that the client sends back.
	waitingMu sync.Mutex
	waiting   map[string]*exchange
}

// Serve runs until the client closes the connection. Blender is contacted only when a tool is called.
func Serve(ctx context.Context, runner *tool.Runner, store history.Store, in io.Reader, out io.Writer) error {
	s := &server{
		serverContext: ctx,
		session:       session.OnLink(runner.Link),
		runner:        runner,
		store:         store,
		waiting:       map[string]*exchange{},
	}
	defer s.setGroup("")
	protocol := mcp.NewServer(
		&mcp.Implementation{Name: "burin", Version: addon.Version},
		&mcp.ServerOptions{Instructions: instructions},
	)
	for _, t := range runner.Tools {
		protocol.AddTool(
			&mcp.Tool{
				Name:        t.Name,
				Description: t.Description,
				InputSchema: t.Schema,
				Annotations: annotations(t.Name, t.Access),
			},
			s.call,
		)
	}
	s.addUndoTools(protocol)
	protocol.AddPrompt(
		&mcp.Prompt{Name: "build_scene", Description: "How to build scenes in Blender and choose assets"},
		func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			text := &mcp.TextContent{Text: agent.SystemPrompt + promptEnding}
			return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: text}}}, nil
		},
	)
	err := protocol.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: keepOpen{out}})
	if err != nil && strings.HasSuffix(err.Error(), io.EOF.Error()) { // the SDK does not wrap it
		return nil
	}
	return err
}

type keepOpen struct{ io.Writer }

func (keepOpen) Close() error { return nil }

func annotations(name string, access tool.Access) *mcp.ToolAnnotations {
	online := strings.Contains(name, "asset") || name == "generate_model"
	return &mcp.ToolAnnotations{
		ReadOnlyHint:    access == tool.Reads,
		DestructiveHint: new(access != tool.Reads),
		OpenWorldHint:   &online,
	}
}
