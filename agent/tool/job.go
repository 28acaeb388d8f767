package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"burin/agent/chat"
	"burin/blenderlink"
)

var errAnsweredLate = declined(
	"stopped and rolled back: Blender could not wait any longer for the answer. Send the call again",
	"Stopped and rolled back: Blender could not wait any longer for your answer.",
)

// Job is one call while it runs. A tool with several stages works through it.
type Job struct {
	// Source is the code that questions show, for a call whose arguments do not hold it.
	Source string

	turn    *RunningTurn
	call    chat.ToolCall
	report  func(Update)
	tool    Tool
	plan    Plan
	invalid error

	started    time.Time
	timeAsking time.Duration // spent waiting for the user, which does not count as the call's duration
	receipt    *blenderlink.Receipt
	byOthers   []string

	footnote, footnoteForPerson string
}

// AddFootnote adds text to the result, however the call ends.
func (j *Job) AddFootnote(text string) { j.AddFootnotes(text, text) }

// AddFootnotes is AddFootnote for what the model and a person are told in different words.
func (j *Job) AddFootnotes(forModel, forPerson string) {
	j.footnote, j.footnoteForPerson = joinLines(j.footnote, forModel), joinLines(j.footnoteForPerson, forPerson)
}

// Context ends when the turn is stopped.
func (j *Job) Context() context.Context { return j.turn.Context() }

// Status describes the Blender that the job runs in.
func (j *Job) Status() blenderlink.Status { return j.turn.runner.Link.Status() }

// Progress tells the user how far the job is.
func (j *Job) Progress(format string, args ...any) {
	j.report(Update{Call: j.call, Progress: fmt.Sprintf(format, args...)})
}

// CleanUp runs a kit function that cleans up, also once the turn has been stopped.
func (j *Job) CleanUp(call blenderlink.Call) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(j.Context()), 5*time.Second)
	defer cancel()
	call.AtOnce = true
	_ = j.turn.runner.Link.Query(ctx, call, nil) // Blender cleans up after itself when it quits
}

// Pause waits a while, or until the turn is stopped.
func (j *Job) Pause(duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-j.Context().Done():
		return context.Cause(j.Context())
	}
}

// Approve returns an error unless the effect may happen.
func (j *Job) Approve(effect blenderlink.Effect) error {
	return j.ask(blenderlink.Question{Effects: []blenderlink.Effect{effect}}, false)
}

// ApproveAction returns an error unless the call may do this. The action completes "This call wants to …".
func (j *Job) ApproveAction(action string) error {
	_, err := j.approve(Question{Action: action})
	return err
}

// ApproveRecipe returns an error unless the user lets a recipe run that is a stranger's code. It shows Source.
func (j *Job) ApproveRecipe(name string) error {
	return j.ApproveAction(fmt.Sprintf("run the recipe %q, whose code your Burin has not run before", name))
}

// Versions returns what can be revised of a recipe, or with no name of the latest script.
func (j *Job) Versions(name string) ([]blenderlink.Script, error) {
	versions, err := j.turn.runner.Link.Versions(j.Context(), name)
	if j.turn.Direct && len(versions) > 1 {
		return versions[len(versions)-1:], err
	}
	return versions, err
}

// Record adds something that happened outside Blender to the turn's receipt.
func (j *Job) Record(effect blenderlink.Effect) { j.turn.outside = append(j.turn.outside, effect) }

// Blender runs one call to its end, approval included. Any outcome but OK is an error.
func (j *Job) Blender(call blenderlink.Call) (blenderlink.Outcome, error) {
	outcome, err := j.turn.Send(j.prepare(call))[0].Wait()
	return j.settle(call, outcome, err)
}

// Query runs a kit function and decodes its value.
func (j *Job) Query(call blenderlink.Call, value any) error {
	outcome, err := j.Blender(call)
	if err != nil {
		return err
	}
	return outcome.Decode(value)
}

// ask returns an error unless the answer is yes, and remembers a yes that covers a folder.
func (j *Job) ask(asked blenderlink.Question, paused bool) error {
	choice, err := j.approve(Question{
		Action:   describeIntent(asked),
		Line:     asked.Line,
		InFolder: describeGrants(asked.Grants),
		Paused:   paused,
	})
	if choice == ForTurn {
		j.turn.grants = append(j.turn.grants, asked.Grants...)
	}
	if choice == ForConversation {
		j.turn.runner.conversationGrants().add(asked.Grants)
	}
	return err
}

func (j *Job) approve(question Question) (Choice, error) {
	question.Call = j.call
	if j.Source != "" {
		arguments, _ := json.Marshal(map[string]string{"code": j.turn.runner.WithoutSecrets(j.Source)})
		question.Call.Arguments = string(arguments)
	}
	askedAt := time.Now()
	defer func() { j.timeAsking += time.Since(askedAt) }()
	if j.turn.runner.Ask != nil && j.turn.runner.Policy() != AskNothing {
		j.Progress("waiting for approval")
		defer j.report(Update{Call: j.call})
	}
	return j.turn.runner.approve(j.Context(), question)
}

func (j *Job) start() {
	j.started = time.Now()
	j.report(Update{Call: j.call})
}

func (j *Job) elapsed() time.Duration {
	if j.started.IsZero() {
		return 0
	}
	return time.Since(j.started) - j.timeAsking
}

func (j *Job) mustAskFirst() bool {
	policy := j.turn.runner.Policy()
	asksAboutEdits := policy == AskEveryEdit && !j.turn.Direct
	return (j.tool.Access == Edits && asksAboutEdits) || (j.tool.Access != Reads && policy == ReadOnly)
}

// mustRunAlone reports whether the job cannot be sent to Blender together with its neighbours.
func (j *Job) mustRunAlone() bool { return j.plan.Run != nil || j.mustAskFirst() }

// prepare takes a checkpoint if the call may edit, and adds to the call what the user has allowed so far.
func (j *Job) prepare(call blenderlink.Call) blenderlink.Call {
	if call.Edits || call.Function == "" {
		j.turn.takeCheckpoint(sharedCheckpointInterval)
	}
	call.Approved = call.Approved || j.turn.runner.Policy() == AskNothing
	call.Permit.Grants = j.turn.allGrants()
	call.CanAnswer = true
	call.Force = call.Force || j.turn.runner.Force
	return call
}

var accessWords = map[Access]string{Edits: "work on the scene", Writes: "write files"}

func (j *Job) runAlone() Result {
	if j.mustAskFirst() {
		if _, err := j.approve(Question{Action: accessWords[j.tool.Access]}); err != nil {
			return j.completeResult(Result{}, err)
		}
	}
	if j.plan.Run != nil {
		return j.completeResult(j.plan.Run(j))
	}
	return j.conclude(j.turn.Send(j.prepare(j.plan.Call))[0].Wait())
}

func (j *Job) conclude(outcome blenderlink.Outcome, err error) Result {
	outcome, err = j.settle(j.plan.Call, outcome, err)
	if err != nil {
		return j.completeResult(Result{}, err)
	}
	if j.plan.Present != nil {
		return j.completeResult(j.plan.Present(outcome))
	}
	return j.completeResult(Result{Text: outcome.Output}, nil)
}

// settle puts a call's questions to the user. A Blocked call has done nothing yet, so after a yes it runs again
// from the start. An Asking one goes on from where it stands.
func (j *Job) settle(call blenderlink.Call, outcome blenderlink.Outcome, err error) (blenderlink.Outcome, error) {
	var refusal error
	paused := outcome.Status == blenderlink.Asking
	for err == nil && outcome.Status == blenderlink.Asking {
		var permit *blenderlink.Permit
		refusal = j.ask(*outcome.Question, true)
		if refusal == nil {
			permit = &blenderlink.Permit{
				Questions: []blenderlink.Question{*outcome.Question},
				Grants:    j.turn.allGrants(),
			}
		}
		outcome, err = j.turn.Answer(outcome, permit).Wait()
	}
	if err != nil {
		return outcome, err
	}
	j.byOthers = append(j.byOthers, Describe(outcome.ByOthers)...)
	j.AddFootnote(joinLines(DescribePutBack(outcome.PutBack)...))
	if outcome.Status == blenderlink.Blocked && paused {
		j.receipt = outcome.Receipt
		return outcome, cmp.Or(refusal, errAnsweredLate)
	}
	if outcome.Status == blenderlink.Blocked {
		if err := j.ask(*outcome.Question, false); err != nil {
			return outcome, err
		}
		call.Permit.Questions = append(call.Permit.Questions, *outcome.Question)
		return j.Blender(call)
	}
	if conflicts := conflictsOf(outcome); len(conflicts) > 0 && !call.Force && j.mayOverwrite(conflicts) {
		call.Force = true
		return j.Blender(call)
	}
	j.receipt = cmp.Or(outcome.Receipt, j.receipt)
	if outcome.Status != blenderlink.OK {
		return outcome, unfinishedError{outcome}
	}
	return outcome, nil
}
