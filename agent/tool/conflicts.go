package tool

import (
	"fmt"
	"strings"
	"time"

	"burin/blenderlink"
)

const maxListedConflicts = 12

func conflictsOf(outcome blenderlink.Outcome) []blenderlink.Conflict {
	if outcome.Status != blenderlink.Failed || outcome.Error == nil {
		return nil
	}
	return outcome.Error.Conflicts
}

// DescribeConflicts says why a merge was refused, and what the user can do about it.
func DescribeConflicts(conflicts []blenderlink.Conflict) string {
	const remedy = "Only the user can choose to overwrite that: when asked in the chat, or with --force."
	return joinLines(describeConflictsForPerson(conflicts), remedy)
}

// describeConflictsForPerson has no remedy, since the chat has already offered to overwrite.
func describeConflictsForPerson(conflicts []blenderlink.Conflict) string {
	lines := []string{"Nothing was changed, because of a conflict with what was done since:"}
	for _, conflict := range listConflicts(conflicts, maxListedConflicts) {
		lines = append(lines, "- "+conflict)
	}
	return joinLines(lines...)
}

func listConflicts(conflicts []blenderlink.Conflict, limit int) []string {
	var lines []string
	for _, conflict := range conflicts[:min(limit, len(conflicts))] {
		lines = append(lines, describeConflict(conflict))
	}
	if len(conflicts) > limit {
		lines = append(lines, fmt.Sprintf("and %d more", len(conflicts)-limit))
	}
	return lines
}

func describeConflict(conflict blenderlink.Conflict) string {
	subject := fmt.Sprintf("%s %q", conflict.Type, conflict.Name)
	if conflict.Property != "" {
		subject += ": " + conflict.Property
	}
	return subject + " " + conflict.Reason
}

// Overwrite is for conflicts that a tool has found itself. It returns an error unless there are none, or the user
// lets the tool overwrite them.
func (j *Job) Overwrite(conflicts []blenderlink.Conflict) error {
	if len(conflicts) == 0 || j.turn.runner.Force || j.mayOverwrite(conflicts) {
		return nil
	}
	refusal := &blenderlink.ScriptError{Conflicts: conflicts}
	return unfinishedError{blenderlink.Outcome{Status: blenderlink.Failed, Error: refusal}}
}

// mayOverwrite asks the user whatever the approval mode is, since no mode is consent to losing their own work.
func (j *Job) mayOverwrite(conflicts []blenderlink.Conflict) bool {
	runner := j.turn.runner
	if runner.Ask == nil {
		return false
	}
	askedAt := time.Now()
	defer func() { j.timeAsking += time.Since(askedAt) }()
	j.Progress("waiting for approval")
	defer j.report(Update{Call: j.call})
	action := "overwrite later work (" + strings.Join(listConflicts(conflicts, maxNamed), "; ") + ")"
	answer, err := runner.Ask(j.Context(), Question{Call: j.call, Action: runner.WithoutSecrets(action)})
	if answer.Reason != "" {
		choice := " chose not to overwrite, and said: " + answer.Reason
		j.AddFootnotes("The user"+choice, "You"+choice)
	}
	return err == nil && answer.Choice != No
}
