package tool

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"burin/agent/words"
	"burin/blenderlink"
)

const (
	nothingChanged   = "Nothing changed."
	whollyRolledBack = "The call was rolled back: the scene is as before it."
)

// unfinishedError is an outcome other than OK, as an error.
type unfinishedError struct{ blenderlink.Outcome }

func (u unfinishedError) Error() string {
	if conflicts := conflictsOf(u.Outcome); len(conflicts) > 0 {
		return DescribeConflicts(conflicts)
	}
	return u.Decode(nil).Error()
}

// Unwrap gives the wording for a person, to a tool that carries on after the error.
func (u unfinishedError) Unwrap() error {
	if failure := u.Outcome.Error; failure != nil && failure.ForPerson != "" {
		return words.Fault{ForModel: failure.Message, ForPerson: failure.ForPerson}
	}
	return nil
}

// completeResult adds what every result tells the model: what went wrong, what changed, and what others did.
func (j *Job) completeResult(result Result, err error) Result {
	if failed, ok := errors.AsType[unfinishedError](err); ok {
		result = j.describeUnfinished(failed.Outcome)
	} else if err != nil {
		result = j.turn.runner.failure(err)
	}
	result.Status = cmp.Or(result.Status, OK)
	result.Receipt = j.receipt
	report := j.completeReport(result)
	result.Text = joinLines(result.Text, j.footnote)
	changes := describe(j.receipt, measured)
	ownText, hasChanges := result.Text, len(changes) > 0
	if hasChanges {
		changes = append([]string{receiptHeading}, changes...)
	} else if result.Status == OK && (j.receipt != nil || result.Text == "") {
		changes = []string{nothingChanged}
	}
	result.Text = joinLines(result.Text, joinLines(changes...))
	if len(j.byOthers) > 0 {
		result.Text = joinLines(result.Text, "Meanwhile the user or another client changed:", joinLines(j.byOthers...))
	}
	if hasChanges {
		receiptText := strings.TrimPrefix(result.Text[len(ownText):], "\n")
		result.ReceiptLines = strings.Count(receiptText, "\n") + 1
	}
	if result.Report != nil || report.Text != result.Text {
		result.Report = &report
	}
	return result
}

// completeReport leaves out what others did, since the person who reads it did that themselves.
func (j *Job) completeReport(result Result) Report {
	report := result.ForPerson()
	report.Text = joinLines(report.Text, j.footnoteForPerson)
	report.Warnings = append(report.Warnings, warningsForPerson(j.receipt)...)
	report.Changes = Describe(j.receipt)
	if result.Status == OK && report.Changes == nil && report.String() == "" {
		report.Text = nothingChanged
	}
	return report
}

func (j *Job) describeUnfinished(outcome blenderlink.Outcome) Result {
	result, rollback := Result{Status: Failed}, describeRollback(outcome.Receipt)
	if result.Conflicts = conflictsOf(outcome); len(result.Conflicts) > 0 {
		result.Cause = j.turn.runner.WithoutSecrets("Conflict: " + describeConflict(result.Conflicts[0]))
		result.Text = joinLines(DescribeConflicts(result.Conflicts), rollback)
		result.Report = &Report{Text: describeConflictsForPerson(result.Conflicts)}
		return result
	}
	if outcome.Error != nil {
		result.Line = outcome.Error.Line
	}
	var forModel, forPerson string
	switch outcome.Status {
	case blenderlink.Failed:
		failure := *outcome.Error
		forModel = describeException(failure)
		failure.Message = cmp.Or(failure.ForPerson, failure.Message)
		forPerson = describeException(failure)
		result.Cause = j.turn.runner.WithoutSecrets(failure.Error())
	case blenderlink.Timeout:
		result.Cause = fmt.Sprintf("Timed out after %.0f s.", outcome.Seconds)
		forModel, forPerson = result.Cause+" Make the work smaller, or pass a larger timeout.", result.Cause
	case blenderlink.Lost:
		forPerson = "The link to Blender broke before this call ran."
		forModel = forPerson + " Send it again."
	default:
		result.Status = Stopped
		forModel, forPerson = "Stopped.", "Stopped."
	}
	result.Text = joinLines(outcome.Output, forModel, rollback)
	if rollback == whollyRolledBack {
		rollback = "The scene is as it was."
	}
	result.Report = &Report{Text: joinLines(outcome.Output, forPerson, rollback)}
	return result
}

func describeException(failure blenderlink.ScriptError) string {
	lines := []string{failure.Error(), failure.Trace}
	for _, hint := range failure.Hints {
		lines = append(lines, "Fix: "+hint)
	}
	return joinLines(lines...)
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
	return whollyRolledBack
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
