package blenderlink

import (
	"context"
	"encoding/json"
	"errors"
)

// Call is a script, a function of the kit such as "inspection.scene.survey", or an action of the runtime.
type Call struct {
	Code     string
	Function string
	// Action names work of the runtime, such as "revert". It always counts as an edit.
	Action    string
	Arguments any
	// Force lets an action overwrite what conflicts with it. Only the user may decide that.
	Force bool
	// Trial has an action taken back once this has looked at its result.
	Trial *Look
	// Edits says that the function writes. For a script the add-on decides.
	Edits bool
	// Approved lets a script have any effect outside undo.
	Approved bool
	// Permit lets a script have only the effects that it lists.
	Permit Permit
	// CanAnswer says that the client can answer a question while the script waits. A script that cannot be run again
	// from the start then pauses as Asking. Without this it would end as Blocked.
	CanAnswer bool
	// AtOnce does not wait while the user drags or renders.
	AtOnce bool
	// OnlyReads says that the function writes nothing at all, not even the selection. It leaves a comparison showing.
	OnlyReads bool
	// LoadsFile says that the function opens another .blend file.
	LoadsFile bool
	// Seconds is the time limit; zero means 60.
	Seconds float64
}

// CallStatus says how a call ended. Any but OK left the scene as it was, unless its receipt says otherwise.
type CallStatus string

// The ways a call ends.
const (
	OK      CallStatus = "ok"
	Failed  CallStatus = "failed"
	Stopped CallStatus = "stopped"
	Timeout CallStatus = "timeout"
	Blocked CallStatus = "blocked"
	Asking  CallStatus = "asking" // not an end yet: see Turn.Answer
	Skipped CallStatus = "skipped"
	Lost    CallStatus = "lost"
)

// Outcome is the add-on's report on a call.
type Outcome struct {
	Status CallStatus      `json:"status"`
	Value  json.RawMessage `json:"value"`
	Output string          `json:"output"`
	Error  *ScriptError    `json:"error"`
	// ForPerson stands in for a Value that is text worded for the model.
	ForPerson string `json:"for_person"`
	// Question is what a Blocked or Asking call needs approval for, and Effect the first of its effects.
	Question *Question `json:"question"`
	Effect   *Effect   `json:"effect"`
	// Request identifies an Asking call.
	Request string `json:"request"`
	// PutBack lists the files that a call had changed before it failed.
	PutBack []ChangedFile `json:"put_back"`
	Receipt *Receipt      `json:"receipt"`
	// ByOthers is what the user or another client changed since the turn's previous call.
	ByOthers *Receipt `json:"by_others"`
	// Script is what the action "revise" ran, with its values set.
	Script *Script `json:"script"`
	// Cancelled lists operators that returned CANCELLED.
	Cancelled []string `json:"cancelled"`
	Seconds   float64  `json:"seconds"`
}

// ScriptError is an exception in Blender.
type ScriptError struct {
	Type    string   `json:"type"`
	Message string   `json:"message"`
	Line    int      `json:"line"`
	Trace   string   `json:"trace"`
	Hints   []string `json:"hints"`
	// ForPerson stands in for Message where that names tools.
	ForPerson string `json:"for_person"`
	// Conflicts is why a merge was refused. The same call with Force would overwrite them.
	Conflicts []Conflict `json:"conflicts"`
}

// Conflict is something that both a merge and somebody else have changed.
type Conflict struct {
	Type string `json:"type"`
	Name string `json:"name"`
	// Property is empty if the conflict is about the whole datablock.
	Property string `json:"property"`
	Reason   string `json:"reason"`
}

func (e *ScriptError) Error() string {
	// The kit raises ValueError with a sentence written for the reader.
	if e.Type == "ValueError" && e.Line == 0 {
		return e.Message
	}
	return e.Type + ": " + e.Message
}

// Decode reads a function's return value, or returns why there is none.
func (o Outcome) Decode(value any) error {
	switch {
	case o.Status == Failed && o.Error != nil:
		return o.Error
	case o.Status != OK:
		return errors.New("the call ended early: " + string(o.Status))
	case value == nil:
		return nil
	}
	return json.Unmarshal(o.Value, value)
}

func (l *Link) callRequest(call Call) request {
	l.mu.Lock()
	fields := request{"op": "call", "kit": l.kitHash, "seconds": call.Seconds, "at_once": call.AtOnce}
	l.mu.Unlock()
	if call.Action != "" {
		fields["action"], fields["arguments"], fields["force"] = call.Action, call.Arguments, call.Force
		fields["trial"] = call.Trial
	} else if call.Function == "" {
		fields["code"] = call.Code
	}
	if call.Function == "" {
		fields["approved"], fields["permit"], fields["can_answer"] = call.Approved, call.Permit, call.CanAnswer
	} else {
		fields["function"], fields["arguments"] = call.Function, call.Arguments
		fields["edits"], fields["loads_file"] = call.Edits, call.LoadsFile
		fields["only_reads"] = call.OnlyReads
	}
	return fields
}

// Query runs a kit function outside any turn and decodes its value.
func (l *Link) Query(ctx context.Context, call Call, value any) error {
	c, err := l.connection(ctx)
	if err != nil {
		return err
	}
	var outcome Outcome
	if err := c.ask(ctx, l.callRequest(call), &outcome); err != nil {
		return err
	}
	return outcome.Decode(value)
}
