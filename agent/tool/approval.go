package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"burin/agent/chat"
	"burin/agent/words"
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
	// Line is the line of the call's script that causes it, or zero.
	Line int
	// InFolder completes "Let it …" for an answer that covers a folder. It is empty where none is on offer.
	InFolder string
	// Paused says that the script, and with it Blender, stands still until the answer comes.
	Paused bool
}

// Cause returns the line that causes the question, with its number, or "" if there is none.
func (q Question) Cause() string {
	lines := strings.Split(Source(q.Call), "\n")
	if q.Line < 1 || q.Line > len(lines) {
		return ""
	}
	return fmt.Sprintf("Line %d: %.300s", q.Line, strings.TrimSpace(lines[q.Line-1]))
}

// Choice is how much an answer allows.
type Choice int

// ForTurn and ForConversation allow the question's whole folder. They count as Once if the question offers no folder.
const (
	No Choice = iota
	Once
	ForTurn
	ForConversation
)

// Answer is the user's reply to a Question.
type Answer struct {
	Choice Choice
	// Reason is what the user said with a No. The model reads it.
	Reason string
}

// Approver asks the user. It returns ErrNobodyToAsk if it cannot.
type Approver func(context.Context, Question) (Answer, error)

// ErrNobodyToAsk says that no user is at hand.
var ErrNobodyToAsk = errors.New("nobody can be asked here: run Burin with --yes to allow it")

// declinedError says that a call did not get the approval that it needed.
type declinedError struct{ error }

func (d declinedError) Unwrap() error { return d.error }

func declined(forModel, forPerson string) error {
	return declinedError{words.Fault{ForModel: forModel, ForPerson: forPerson}}
}

// approve returns an error unless the answer is some kind of yes.
func (r *Runner) approve(ctx context.Context, question Question) (Choice, error) {
	policy, action, outcome := r.Policy(), question.Action, "not run"
	if question.Paused {
		outcome = "stopped and rolled back"
	}
	if policy == AskNothing {
		return Once, nil
	}
	if policy == ReadOnly {
		cause := outcome + ": it would " + action + ", and Burin is in read-only mode; "
		return No, declined(
			cause+"the user can change that with /approval or --approval",
			cause+"/approval changes that",
		)
	}
	answer, err := Answer{}, ErrNobodyToAsk
	if r.Ask != nil {
		question.Action, question.InFolder = r.WithoutSecrets(action), r.WithoutSecrets(question.InFolder)
		answer, err = r.Ask(ctx, question)
	}
	refusal := " declined to let it " + action
	switch {
	case ctx.Err() != nil:
		return No, context.Cause(ctx)
	case err != nil:
		return No, declinedError{fmt.Errorf("%s: it would %s, which needs approval, and %w", outcome, action, err)}
	case answer.Choice == No && answer.Reason != "":
		refusal += ", and said: " + answer.Reason
		return No, declined(outcome+": the user"+refusal, outcome+": you"+refusal)
	case answer.Choice == No:
		return No, declined(outcome+": the user"+refusal+". Do not try another way", outcome+": you"+refusal)
	}
	return answer.Choice, nil
}

// grants holds the folders that are allowed for a whole conversation.
type grants struct {
	mu   sync.Mutex
	list []blenderlink.Grant
}

func (g *grants) add(more []blenderlink.Grant) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.list = append(g.list, more...)
}

func (g *grants) all() []blenderlink.Grant {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.list)
}

// ForgetGrants ends what was allowed for the conversation.
func (r *Runner) ForgetGrants() { r.grants.Store(&grants{}) }

func (r *Runner) conversationGrants() *grants {
	r.grants.CompareAndSwap(nil, &grants{})
	return r.grants.Load()
}

func (t *RunningTurn) allGrants() []blenderlink.Grant {
	return append(t.runner.conversationGrants().all(), t.grants...)
}
