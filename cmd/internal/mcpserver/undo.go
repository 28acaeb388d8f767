package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent/session"
	"burin/agent/tool"
	"burin/blenderlink"
)

const undoName = "undo"

type groupArguments struct {
	Name string `json:"name,omitempty" jsonschema:"The step's name; leave it out to end the group"`
}

type undoArguments struct {
	Redo   bool `json:"redo,omitempty"   jsonschema:"Bring back what was undone instead"`
	Revert int  `json:"revert,omitempty" jsonschema:"Take back only the Nth latest edit (1 is the latest); later work stays"`
}

func (s *server) addUndoTools(protocol *mcp.Server) {
	groupTool := &mcp.Tool{
		Name:        "undo_group",
		Description: "Make the following calls one named undo step, until this is called again.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
	}
	undoTool := &mcp.Tool{
		Name: undoName,
		Description: "Take back the latest call or group. The user is asked whether its files go back too. " +
			"Refused if the user's own edits would go too.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(false)},
	}
	addOwnTool(s, protocol, groupTool, s.regroup)
	addOwnTool(s, protocol, undoTool, s.undo)
}

func (s *server) regroup(arguments groupArguments) work {
	return func(context.Context, tool.Approver, func(tool.Update)) tool.Result {
		receipt := s.setGroup(arguments.Name) // this waits for a call that still runs in the group
		lines := append([]string{"Done."}, tool.Describe(receipt)...)
		return tool.Result{Status: tool.OK, Text: strings.Join(lines, "\n"), Receipt: receipt}
	}
}

func (s *server) undo(arguments undoArguments) work {
	return func(ctx context.Context, ask tool.Approver, _ func(tool.Update)) tool.Result {
		s.setGroup("")
		if arguments.Revert != 0 {
			return s.revert(ctx, arguments, ask)
		}
		lines, err := s.undoOrRedo(ctx, arguments.Redo, ask)
		status := tool.OK
		if err != nil {
			status = tool.Failed
			lines = append(lines, err.Error())
		}
		return tool.Result{Status: status, Text: strings.Join(lines, "\n")}
	}
}

func (s *server) revert(ctx context.Context, arguments undoArguments, ask tool.Approver) tool.Result {
	if arguments.Redo || arguments.Revert < 1 {
		const usage = "revert is the number of an edit, where 1 is the latest, and does not go with redo"
		return tool.Result{Status: tool.Failed, Text: usage}
	}
	result, err := session.RevertOnce(ctx, s.runner.WithApprover(ask), session.WhichTurn{Number: arguments.Revert})
	if err != nil {
		return tool.Result{Status: tool.Failed, Text: err.Error()}
	}
	return result
}

// undoOrRedo returns the lines that tell what happened, also with an error.
func (s *server) undoOrRedo(ctx context.Context, redo bool, ask tool.Approver) ([]string, error) {
	if s.runner.Policy() == tool.ReadOnly {
		return nil, errors.New("Burin is in read-only mode")
	}
	move := s.session.Undo
	if redo {
		move = s.session.Redo
	}
	moved, err := move(ctx, session.UndoOptions{})
	if refusal, refused := blenderlink.Refused(err, blenderlink.OthersEdits); refused {
		const remedy = "only the user can do that, with `burin undo --force`"
		return nil, fmt.Errorf("%s (%s): %s", refusal.Message, strings.Join(refusal.Others, ", "), remedy)
	}
	if err != nil {
		return moved.Lines(), err
	}
	confirm := func(question session.Question) (bool, error) {
		if s.runner.Policy() == tool.AskNothing {
			return true, nil
		}
		answer, err := ask(ctx, tool.Question{Action: "put back the files of the undone step: " + question.Detail})
		return answer.Choice != tool.No, err
	}
	files, err := s.session.OfferFiles(ctx, session.ConfirmFunc(confirm), moved)
	return append(moved.Lines(), files.Lines()...), err
}
