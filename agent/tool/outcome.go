package tool

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"burin/blenderlink"
)

// unfinishedError is an outcome other than OK, as an error.
type unfinishedError struct{ blenderlink.Outcome }

func (u unfinishedError) Error() string {
	if conflicts := conflictsOf(u.Outcome); len(conflicts) > 0 {
		return DescribeConflicts(conflicts)
	}
	return u.Decode(nil).Error()
}

// completeResult adds what every result tells the model: what went wrong, what changed, and what others did.
func (j *Job) completeResult(result Result, err error) Result {
	if failed, ok := errors.AsType[unfinishedError](err); ok {
		result = j.describeUnfinished(failed.Outcome)
	} else if err != nil {
		result = j.turn.runner.failure(err)
	}
	result.Text = joinLines(result.Text, j.Footnote)
	if result.Report != nil {
		result.Report.Text = joinLines(result.Report.Text, j.Footnote)
	}
	result.Status = cmp.Or(result.Status, OK)
	result.Receipt = j.receipt
	changes := describe(j.receipt, true)
	ownText, hasChanges := result.Text, len(changes) > 0
	if hasChanges {
		changes = append([]string{receiptHeading}, changes...)
	} else if result.Status == OK && (j.receipt != nil || result.Text == "") {
		changes = []string{"Nothing changed."}
	}
	result.Text = joinLines(result.Text, joinLines(changes...))
	if len(j.byOthers) > 0 {
		result.Text = joinLines(result.Text, "Meanwhile the user or another client changed:", joinLines(j.byOthers...))
	}
	if hasChanges {
		receiptText := strings.TrimPrefix(result.Text[len(ownText):], "\n")
		result.ReceiptLines = strings.Count(receiptText, "\n") + 1
	}
	return result
}

func (j *Job) describeUnfinished(outcome blenderlink.Outcome) Result {
	result := Result{Status: Failed}
	if result.Conflicts = conflictsOf(outcome); len(result.Conflicts) > 0 {
		result.Cause = j.turn.runner.WithoutSecrets("Conflict: " + describeConflict(result.Conflicts[0]))
		result.Text = joinLines(DescribeConflicts(result.Conflicts), describeRollback(outcome.Receipt))
		return result
	}
	lines := []string{outcome.Output}
	if outcome.Error != nil {
		result.Line = outcome.Error.Line
	}
	switch outcome.Status {
	case blenderlink.Failed:
		result.Cause = j.turn.runner.WithoutSecrets(outcome.Error.Error())
		lines = append(lines, outcome.Error.Error(), outcome.Error.Trace)
		// Python's own wording helps with a script, but not with a tool whose code nobody sees.
		if failure := outcome.Error; failure.Line == 0 && failure.Type == "ValueError" {
			text := cmp.Or(failure.ForPerson, failure.Message)
			result.Report = &Report{Text: joinLines(text, describeRollback(outcome.Receipt))}
		}
		for _, hint := range outcome.Error.Hints {
			lines = append(lines, "Fix: "+hint)
		}
	case blenderlink.Timeout:
		const remedy = "Make the work smaller, or pass a larger timeout."
		result.Cause = fmt.Sprintf("Timed out after %.0f s.", outcome.Seconds)
		lines = append(lines, result.Cause+" "+remedy)
		result.Report = &Report{Text: joinLines(result.Cause, outcome.Output, describeRollback(outcome.Receipt))}
	case blenderlink.Lost:
		lines = append(lines, "The link to Blender broke before this call ran. Send it again.")
	default:
		result.Status = Stopped
		lines = append(lines, "Stopped.")
	}
	result.Text = joinLines(append(lines, describeRollback(outcome.Receipt))...)
	return result
}

// describeRollback says how much of an unfinished call was taken back, given the receipt of what remains.
func describeRollback(remains *blenderlink.Receipt) string {
	switch {
	case remains == nil:
		return ""
	case len(remains.Added)+len(remains.Removed)+len(remains.Changed) > 0:
		return "Blender's undo could not take all of the call back, so these changes remain:"
	case len(remains.Outside) > 0:
		return "The call was rolled back, except for the lines marked !"
	}
	return "The call was rolled back: the scene is as before it."
}

// joinLines puts each part on a line of its own, and leaves out empty parts.
func joinLines(parts ...string) string {
	var lines []string
	for _, part := range parts {
		part = strings.TrimRight(part, "\n")
		if part != "" {
			lines = append(lines, part)
		}
	}
	return strings.Join(lines, "\n")
}
