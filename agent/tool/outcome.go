package tool

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"burin/blenderlink"
)

// unfinished is an outcome other than OK, as an error.
type unfinished struct{ blenderlink.Outcome }

func (u unfinished) Error() string { return u.Decode(nil).Error() }

// word adds what every result tells the model: what went wrong, what changed, and what others did meanwhile.
func (j *Job) word(result Result, err error) Result {
	if failed, ok := errors.AsType[unfinished](err); ok {
		result = j.wordUnfinished(failed.Outcome)
	} else if err != nil {
		result = j.turn.runner.failure(err)
	}
	result.Text = joinLines(result.Text, j.Footnote)
	result.Status, result.Receipt = cmp.Or(result.Status, OK), j.receipt
	changes := describe(j.receipt, true)
	if len(changes) > 0 {
		changes = append([]string{receiptHeading}, changes...)
	} else if result.Status == OK && (j.receipt != nil || result.Text == "") {
		changes = []string{"Nothing changed."}
	}
	result.Text = joinLines(append([]string{result.Text}, changes...)...)
	if len(j.byOthers) > 0 {
		result.Text = joinLines(
			append([]string{result.Text, "Meanwhile the user or another client changed:"}, j.byOthers...)...)
	}
	return result
}

func (j *Job) wordUnfinished(outcome blenderlink.Outcome) Result {
	result := Result{Status: Failed}
	lines := []string{outcome.Output}
	if outcome.Error != nil {
		result.Line = outcome.Error.Line
	}
	switch outcome.Status {
	case blenderlink.Failed:
		lines = append(lines, outcome.Error.Error(), outcome.Error.Trace)
		for _, hint := range outcome.Error.Hints {
			lines = append(lines, "Fix: "+hint)
		}
	case blenderlink.Timeout:
		lines = append(
			lines,
			fmt.Sprintf("Timed out after %.0f s. Make the work smaller, or pass a larger timeout.", outcome.Seconds),
		)
	case blenderlink.Lost:
		lines = append(lines, "The link to Blender broke before this call ran. Send it again.")
	default:
		result.Status = Stopped
		lines = append(lines, "Stopped.")
	}
	if r := outcome.Receipt; r != nil && len(r.Added)+len(r.Removed)+len(r.Changed) > 0 {
		lines = append(lines, "Blender's undo could not take all of the call back, so these changes remain:")
	} else if r != nil && len(r.Outside) > 0 {
		lines = append(lines, "The call was rolled back, except for the lines marked !")
	} else if r != nil {
		lines = append(lines, "The call was rolled back: the scene is as before it.")
	}
	result.Text = joinLines(lines...)
	return result
}

func joinLines(parts ...string) string {
	var lines []string
	for _, part := range parts {
		if part = strings.TrimRight(part, "\n"); part != "" {
			lines = append(lines, part)
		}
	}
	return strings.Join(lines, "\n")
}
