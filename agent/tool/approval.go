package tool

import (
	"context"
	"errors"
	"fmt"

	"burin/agent/chat"
	"burin/blenderlink"
)

// Policy says what runs without asking.
type Policy string

// The approval modes.
const (
	AskOutsideUndo Policy = "default"
	AskEveryEdit   Policy = "always"
	AskNothing     Policy = "never"
	ReadOnly       Policy = "read-only"
)

// Policies lists the approval modes.
var Policies = []Policy{AskOutsideUndo, AskEveryEdit, AskNothing, ReadOnly}

// Question asks the user to allow a call.
type Question struct {
	Call chat.ToolCall
	// Action completes "This call wants to …".
	Action string
}

// Approver asks the user. It returns ErrNobodyToAsk if it cannot.
type Approver func(context.Context, Question) (bool, error)

// ErrNobodyToAsk says that no user is at hand.
var ErrNobodyToAsk = errors.New("nobody can be asked here: run Burin with --yes to allow it")

type declinedError struct{ error }

func (r *Runner) approve(ctx context.Context, call chat.ToolCall, action string) error {
	policy := r.Policy()
	if policy == AskNothing {
		return nil
	}
	if policy == ReadOnly {
		return declinedError{fmt.Errorf("not run: it would %s, and Burin is in read-only mode; the user can change that with /approval or --approval", action)}
	}
	yes, err := false, ErrNobodyToAsk
	if r.Ask != nil {
		yes, err = r.Ask(ctx, Question{Call: call, Action: r.Clean(action)})
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return declinedError{fmt.Errorf("not run: it would %s, which needs approval, and %w", action, err)}
	case !yes:
		return declinedError{fmt.Errorf("not run: the user declined to let it %s. Do not try another way", action)}
	}
	return nil
}

// What each kind of effect is called before it happens, and after.
var effectWords = map[string][2]string{
	"write":       {"write", "wrote"},
	"replace":     {"replace", "replaced"},
	"delete":      {"delete", "deleted"},
	"move":        {"move", "moved"},
	"save":        {"save the .blend file:", "saved"},
	"load":        {"replace the open file, unsaved work included:", "loaded"},
	"quit":        {"quit Blender:", "quit Blender:"},
	"preferences": {"change preferences:", "changed preferences:"},
	"process":     {"start or signal a process:", "ran"},
	"network":     {"use the network:", "used the network:"},
	"timer":       {"leave a timer running:", "left a timer running:"},
	"handler":     {"leave a handler behind:", "left a handler behind:"},
	"unhook":      {"remove a handler:", "removed a handler:"},
	"thread":      {"leave a thread running:", "left a thread running:"},
	"pixels":      {"paint the image", "changed the pixels of"},
	"job":         {"start", "started"},
}

func intent(effect blenderlink.Effect) string {
	return effectWords[effect.Kind][0] + " " + effect.Detail
}
func deed(effect blenderlink.Effect) string { return effectWords[effect.Kind][1] + " " + effect.Detail }
