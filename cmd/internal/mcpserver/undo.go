package mcpserver

import (
	"context"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent/tool"
	"burin/blenderlink"
)

type groupArguments struct {
	Name string `json:"name,omitempty" jsonschema:"The step's name; leave it out to end the group"`
}

type undoArguments struct {
	Redo bool `json:"redo,omitempty" jsonschema:"Bring back what was undone instead"`
}

func (s *server) addUndoTools(protocol *mcp.Server) {
	mcp.AddTool(
		protocol,
		&mcp.Tool{
			Name:        "undo_group",
			Description: "Make the following calls one named undo step, until this is called again.",
			Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false)},
		},
		func(_ context.Context, _ *mcp.CallToolRequest, a groupArguments) (*mcp.CallToolResult, any, error) {
			receipt := s.setGroup(a.Name)
			return present(
				tool.Result{
					Status:  tool.OK,
					Text:    strings.Join(append([]string{"Done."}, tool.Describe(receipt)...), "\n"),
					Receipt: receipt,
				},
			), nil, nil
		},
	)
	mcp.AddTool(
		protocol,
		&mcp.Tool{
			Name:        "undo",
			Description: "Take back the latest call or group. The user is asked whether its files go back too. Refused if the user's own edits would go too.",
			Annotations: annotations("undo", tool.Edits),
		},
		func(ctx context.Context, request *mcp.CallToolRequest, a undoArguments) (*mcp.CallToolResult, any, error) {
			return s.converse(
				ctx,
				request,
				func(ctx context.Context, ask tool.Approver, _ func(tool.Update)) *mcp.CallToolResult {
					s.setGroup("")
					text, err := s.travel(ctx, a.Redo, ask)
					if err != nil {
						return present(
							tool.Result{Status: tool.Failed, Text: strings.TrimSpace(text + "\n" + err.Error())},
						)
					}
					return present(tool.Result{Status: tool.OK, Text: text})
				},
			), nil, nil
		},
	)
}

func (s *server) travel(ctx context.Context, redo bool, ask tool.Approver) (string, error) {
	if s.runner.Policy() == tool.ReadOnly {
		return "", errors.New("Burin is in read-only mode")
	}
	var travel blenderlink.UndoResult
	var err error
	if redo {
		travel, err = s.runner.Link.Redo(ctx, false)
	} else {
		travel, err = s.runner.Link.Undo(ctx, 1, false)
	}
	if refusal, mixed := blenderlink.Refused(err, blenderlink.OthersEdits); mixed {
		err = errors.New(
			refusal.Message + " (" + strings.Join(
				refusal.Others,
				", ",
			) + "): only the user can do that, with `burin undo --force`",
		)
	}
	if err != nil {
		return "", err
	}
	files, err := tool.OfferFiles(ctx, s.runner.Link, tool.UndoneTurnIDs(travel), func(action string) bool {
		if s.runner.Policy() == tool.AskNothing {
			return true
		}
		answer, _ := ask(ctx, tool.Question{Action: "put back the files of the undone step: " + action})
		return answer.Choice != tool.No
	})
	return strings.Join(append(tool.DescribeUndo(travel), files...), "\n"), err
}
