package tool

import (
	"cmp"
	"context"
	"fmt"

	"burin/agent/chat"
	"burin/blenderlink"
)

// Offer is a choice among variants that the model leaves to the user.
type Offer struct {
	// Name is the recipe, or empty for the latest script.
	Name     string
	Variants []Variant
	// Failures says, for each variant that is not offered, why.
	Failures []string
}

// Variant is one that worked when it was tried.
type Variant struct {
	// Number is the one on the sheet.
	Number int
	Label  string
	// Call makes the variant from the original. Revision makes it from any other variant too.
	Call     chat.ToolCall
	Revision blenderlink.Revision
}

// TrialError says why a trial gave nothing to look at. The next trial can still run.
type TrialError struct{ Reason string }

func (e TrialError) Error() string { return e.Reason }

// Try runs an action, decodes what look returns for its result, and has Blender take the action back.
func (j *Job) Try(call blenderlink.Call, look blenderlink.Call, value any) error {
	call = j.prepare(call)
	call.Trial = &blenderlink.Look{Function: look.Function, Arguments: look.Arguments, Seconds: look.Seconds}
	outcome, err := j.turn.Send(call)[0].Wait()
	if err != nil {
		return err
	}
	j.byOthers = append(j.byOthers, Describe(outcome.ByOthers)...)
	if !outcome.Receipt.Empty() { // what the rollback could not take back
		j.receipt = outcome.Receipt
	}
	switch outcome.Status {
	case blenderlink.OK:
		return outcome.Decode(value)
	case blenderlink.Blocked:
		return TrialError{"it would " + describeIntent(*outcome.Question) + ", which undo cannot take back"}
	case blenderlink.Failed, blenderlink.Timeout:
		failure := j.describeUnfinished(outcome)
		if outcome.Error != nil && outcome.Error.ForPerson != "" { // it is the model that tries variants
			failure.Cause = outcome.Error.Error()
		}
		if failure.Line > 0 {
			return TrialError{fmt.Sprintf("line %d: %s", failure.Line, failure.Cause)}
		}
		return TrialError{failure.Cause}
	}
	return cmp.Or(context.Cause(j.Context()), error(unfinishedError{outcome}))
}
