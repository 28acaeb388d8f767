package toolset

import (
	"encoding/json"
	"slices"
	"strings"

	"burin/agent/tool"
	"burin/agent/words"
	"burin/blenderlink"
)

// ExecuteCode is the name of the tool that runs Python.
const ExecuteCode = "execute_blender_code"

// ending holds the arguments that say what follows a script that succeeds.
type ending struct {
	Final   string
	Picture json.RawMessage
}

func (e ending) wantsPicture() bool { return e.Picture != nil && string(e.Picture) != `""` }

func (s Setup) executeCode() tool.Tool {
	type arguments struct {
		Code, Name string
		Timeout    float64
		ending
	}
	return tool.Tool{
		ToolSpec: spec(ExecuteCode),
		Access:   tool.Edits,
		Plan: tool.Typed(func(a arguments) (tool.Plan, error) {
			call := blenderlink.Call{Code: strings.TrimPrefix(a.Code, "\uFEFF")}
			if strings.TrimSpace(a.Name) != "" {
				call = blenderlink.Revision{Name: a.Name, Code: call.Code}.Call()
			}
			call.Seconds = a.Timeout
			if !a.wantsPicture() {
				return tool.Plan{Call: call, Present: a.present}, nil
			}
			return s.planScript(a.ending, func(job *tool.Job) (blenderlink.Outcome, error) { return job.Blender(call) })
		}),
	}
}

// planScript runs a script, and then takes its picture or passes on its final answer.
func (s Setup) planScript(end ending, run func(*tool.Job) (blenderlink.Outcome, error)) (tool.Plan, error) {
	if !end.wantsPicture() {
		return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
			outcome, err := run(job)
			if err != nil {
				return tool.Result{}, err
			}
			return end.present(outcome)
		}}, nil
	}
	request, err := parsePicture(end.Picture)
	if err != nil {
		return tool.Plan{}, err
	}
	return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
		outcome, err := run(job)
		if err != nil {
			return tool.Result{}, err
		}
		result := presentScript(outcome)
		// The edit stays even if the picture fails, so that failure is only a footnote.
		shot, err := s.takePicture(job, request)
		result.Images = shot.Images
		if err != nil {
			job.AddFootnotes("No picture: "+err.Error(), "No picture: "+words.ForPerson(err))
		} else {
			job.AddFootnotes(shot.Text, shot.ForPerson().Text)
		}
		return result, nil
	}}, nil
}

func (e ending) present(outcome blenderlink.Outcome) (tool.Result, error) {
	result := presentScript(outcome)
	if result.Text == "" && isClean(outcome) { // what a script prints is there to be read
		result.Final = strings.TrimSpace(e.Final)
	}
	return result, nil
}

func presentScript(outcome blenderlink.Outcome) tool.Result {
	text := outcome.Output
	for _, operator := range outcome.Cancelled {
		note := "bpy.ops." + operator + " returned CANCELLED and did nothing."
		text = strings.TrimLeft(strings.TrimRight(text, "\n")+"\n"+note, "\n")
	}
	return tool.Result{Text: text, Script: outcome.Script}
}

// isClean reports whether a script changed something that its receipt describes in full, and left no fault behind.
func isClean(outcome blenderlink.Outcome) bool {
	r := outcome.Receipt
	if r.Empty() || len(r.Unexplained) > 0 || tool.DescribeFaults(r) != nil || !outcome.ByOthers.Empty() {
		return false
	}
	isDescribed := func(entry blenderlink.Entry) bool { return !slices.Equal(entry.What, []string{"touched"}) }
	return r.Selection || len(r.Added)+len(r.Removed)+len(r.Outside) > 0 || slices.ContainsFunc(r.Changed, isDescribed)
}
