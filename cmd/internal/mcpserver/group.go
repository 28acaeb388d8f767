package mcpserver

import (
	"context"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/blenderlink"
)

// group is a named turn that several calls share. After a stop or an undo, the next call starts it afresh.
type group struct {
	name   string
	runner *tool.Runner
	turn   *tool.Turn
	stop   context.CancelFunc
}

func (g *group) close() (receipt *blenderlink.Receipt) {
	if g != nil && g.turn != nil {
		summary, _ := g.turn.Close() // if Blender is gone, so is the step
		g.stop()
		receipt, g.turn = summary.Receipt, nil
	}
	return receipt
}

// setGroup ends the open group and returns its receipt. With a name, it opens the next.
func (s *server) setGroup(name string) *blenderlink.Receipt {
	s.mu.Lock()
	defer s.mu.Unlock()
	receipt := s.group.close()
	if s.group = nil; name != "" {
		s.group = &group{name: name, runner: s.runner.Asking(nil)}
	}
	return receipt
}

func (s *server) callInGroup(ctx context.Context, call chat.ToolCall, ask tool.Approver, report func(tool.Update)) (result tool.Result, grouped bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	g := s.group
	if g == nil {
		return result, false
	}
	if g.turn != nil && g.turn.Context().Err() != nil {
		g.close()
	}
	if g.runner.Ask = ask; g.turn == nil {
		life, stop := context.WithCancel(s.life)
		turn, err := g.runner.Begin(life, g.name)
		if err != nil {
			stop()
			return tool.Result{Status: tool.Failed, Text: err.Error()}, true
		}
		g.turn, g.stop = turn, stop
	}
	defer context.AfterFunc(ctx, g.stop)()
	return g.turn.Run([]chat.ToolCall{call}, report)[0], true
}

type groupArguments struct {
	Name string `json:"name,omitempty" jsonschema:"The step's name; leave it out to end the group"`
}

type undoArguments struct {
	Redo bool `json:"redo,omitempty" jsonschema:"Bring back what was undone instead"`
}

func (s *server) addUndoTools(protocol *mcp.Server) {
	mcp.AddTool(protocol, &mcp.Tool{Name: "undo_group", Description: "Make the following calls one named undo step, until this is called again.", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false)}},
		func(_ context.Context, _ *mcp.CallToolRequest, a groupArguments) (*mcp.CallToolResult, any, error) {
			receipt := s.setGroup(a.Name)
			return present(tool.Result{Status: tool.OK, Text: strings.Join(append([]string{"Done."}, tool.Describe(receipt)...), "\n"), Receipt: receipt}), nil, nil
		})
	mcp.AddTool(protocol, &mcp.Tool{Name: "undo", Description: "Take back the latest call or group. Refused if the user's own edits would go too.", Annotations: annotations("undo", tool.Edits)},
		func(ctx context.Context, _ *mcp.CallToolRequest, a undoArguments) (*mcp.CallToolResult, any, error) {
			s.setGroup("")
			text, err := s.travel(ctx, a.Redo)
			return present(tool.Result{Status: tool.OK, Text: text}), nil, err
		})
}

func (s *server) travel(ctx context.Context, redo bool) (string, error) {
	if s.runner.Policy() == tool.ReadOnly {
		return "", errors.New("Burin is in read-only mode")
	}
	verb, move := "Undid", func() (blenderlink.Travel, error) { return s.runner.Link.Undo(ctx, 1, false) }
	if redo {
		verb, move = "Redid", func() (blenderlink.Travel, error) { return s.runner.Link.Redo(ctx, false) }
	}
	travel, err := move()
	if refusal, mixed := blenderlink.Refused(err, blenderlink.OthersEdits); mixed {
		err = errors.New(refusal.Message + " (" + strings.Join(refusal.Others, ", ") + "): only the user can do that, with `burin undo --force`")
	}
	return strings.Join(tool.DescribeTravel(verb, travel), "\n"), err
}
