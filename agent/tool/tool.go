// Package tool validates, approves, runs and records calls. Every front end runs its calls in a RunningTurn.
package tool

import (
	"encoding/json"
	"strings"
	"time"

	"burin/agent/chat"
	"burin/blenderlink"
)

// Access says what a tool may do.
type Access int

// The kinds of access, from the most harmless.
const (
	Reads Access = iota
	Writes
	Edits
)

// Tool is something that a model, a script or a slash command can call.
type Tool struct {
	chat.ToolSpec
	// Access is Edits if it changes the scene, and Writes if it leaves the scene alone but may write files.
	Access Access
	// Plan turns arguments that fit the schema into work.
	Plan func(arguments json.RawMessage) (Plan, error)
}

// Plan is the work of one call. It sets either Call or Run.
type Plan struct {
	// Call is a single request to Blender. It can be sent together with the calls before and after it.
	Call blenderlink.Call
	// Present turns an OK outcome of Call into the result. Without it, the result is the output and the receipt.
	Present func(blenderlink.Outcome) (Result, error)
	// Run does work that has several stages.
	Run func(*Job) (Result, error)
}

// Status says how a call ended.
type Status string

// Only an OK call has changed the scene.
const (
	OK       Status = "ok"
	Failed   Status = "failed"
	Stopped  Status = "stopped"
	Declined Status = "declined"
	Skipped  Status = "skipped"
)

// Result is how a call ended. The model reads Text and Images; the rest is for screens and scripts.
type Result struct {
	// Conflicts is why a merge was refused.
	Conflicts []blenderlink.Conflict `json:"-"`
	Status    Status                 `json:"status"`
	Text      string                 `json:"text"`
	Images    []chat.Image           `json:"images,omitempty"`
	Receipt   *blenderlink.Receipt   `json:"receipt,omitempty"`
	// Report is what a person reads in place of Text, if that is worded for the model.
	Report *Report `json:"-"`
	// Final is the answer that came with a script, if the script gave no reason to go back to the model.
	Final string `json:"-"`
	// Script is the whole source that a recipe or a revision ran.
	Script *blenderlink.Script `json:"-"`
	// Rebuilds holds the recipes that a revert has rebuilt, in order.
	Rebuilds []blenderlink.Script `json:"-"`
	// Offer comes with Final if the user is to choose among variants.
	Offer *Offer `json:"-"`
	// Cause tells a person why a script failed. Where it is empty, the report begins with the cause.
	Cause string `json:"-"`
	// ReceiptLines counts the lines at the end of Text that describe changes to the scene.
	ReceiptLines int `json:"-"`
	// HasMarks says that a summary of the scene lists marks of the user.
	HasMarks bool `json:"-"`
	// Line is the script's failing line.
	Line     int           `json:"line,omitempty"`
	Duration time.Duration `json:"nanoseconds"`
	// Err is set when the failure is not the caller's to fix, so that trying again is pointless.
	Err error `json:"-"`
}

// TextWithoutReceipt returns Text without the receipt at its end, for where the receipt is shown on its own.
func (r Result) TextWithoutReceipt() string {
	lines := strings.Split(r.Text, "\n")
	return strings.Join(lines[:max(0, len(lines)-r.ReceiptLines)], "\n")
}

const receiptHeading = "Receipt:"

// Update reports on a running call. Result is set once, at its end.
type Update struct {
	Call     chat.ToolCall
	Progress string
	Result   *Result
}

// Typed adapts a function of decoded arguments to Tool.Plan.
func Typed[Arguments any](plan func(Arguments) (Plan, error)) func(json.RawMessage) (Plan, error) {
	return func(raw json.RawMessage) (Plan, error) {
		var arguments Arguments
		if err := json.Unmarshal(raw, &arguments); err != nil {
			return Plan{}, err
		}
		return plan(arguments)
	}
}
