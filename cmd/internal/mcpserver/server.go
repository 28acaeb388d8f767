// Package mcpserver serves the tool registry to MCP clients.
package mcpserver

import (
	"context"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/addon"
	"burin/agent/history"
	"burin/agent/session"
	"burin/agent/tool"
)

type server struct {
	// serverContext outlives the requests, as groups and open questions must.
	serverContext context.Context
	session       *session.Session
	runner        *tool.Runner
	store         history.Store

	// wait is how long a request waits before it answers that its work is still running.
	wait    time.Duration
	pending pendingWork
	// workContext ends when the client leaves, and working counts the calls that have yet to end.
	workContext context.Context
	working     sync.WaitGroup
	// edits counts the calls that changed something.
	edits atomic.Int64

	// mu guards group, and is held while a call runs in it.
	mu    sync.Mutex
	group *group
	// grouping says whether there is a group. It can be read while a call holds mu.
	grouping atomic.Bool

	// waiting holds the calls that have a question open, by the state that the client sends back.
	waitingMu sync.Mutex
	waiting   map[string]*exchange
}

// Options is what a server needs.
type Options struct {
	Runner *tool.Runner
	Store  history.Store
	// Wait is how long a request waits before it answers that its work is still running.
	Wait time.Duration
}

// Serve runs until the client closes the connection. Blender is contacted only when a tool is called.
func Serve(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	workContext, stopWork := context.WithCancel(ctx)
	s := &server{
		serverContext: ctx,
		session:       session.OnLink(options.Runner.Link),
		runner:        options.Runner,
		store:         options.Store,
		wait:          options.Wait,
		pending:       pendingWork{held: map[string]*exchange{}},
		workContext:   workContext,
		waiting:       map[string]*exchange{},
	}
	defer func() {
		stopWork()
		s.working.Wait()
		s.setGroup("")
	}()
	protocol := mcp.NewServer(
		&mcp.Implementation{Name: "burin", Version: addon.Version},
		&mcp.ServerOptions{Instructions: instructions()},
	)
	for _, t := range s.runner.Tools {
		protocol.AddTool(describe(t), s.call)
	}
	s.addStopTool(protocol)
	s.addUndoTools(protocol)
	protocol.AddPrompt(
		&mcp.Prompt{Name: "build_scene", Description: "How to build scenes in Blender and choose assets"},
		func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			text := &mcp.TextContent{Text: prompt() + assetAdvice}
			return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: text}}}, nil
		},
	)
	streams := &mcp.IOTransport{Reader: io.NopCloser(in), Writer: keepOpen{out}}
	err := protocol.Run(ctx, timeoutTransport{streams, s.pending.setAside})
	if err != nil && strings.HasSuffix(err.Error(), io.EOF.Error()) { // the SDK does not wrap it
		return nil
	}
	return err
}

type keepOpen struct{ io.Writer }

func (keepOpen) Close() error { return nil }
