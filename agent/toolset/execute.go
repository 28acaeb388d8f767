package toolset

import (
	"encoding/json"
	"slices"
	"strings"

	"burin/agent/tool"
	"burin/blenderlink"
)

// ExecuteCode is the name of the tool that runs Python.
const ExecuteCode = "execute_blender_code"

func (s Setup) executeCode() tool.Tool {
	type arguments struct {
		Code    string
		Final   string
		Timeout float64
		Picture json.RawMessage
	}
	return tool.Tool{
		ToolSpec: spec(ExecuteCode),
		Access:   tool.Edits,
		Plan: tool.Typed(func(a arguments) (tool.Plan, error) {
			call := blenderlink.Call{Code: strings.TrimPrefix(a.Code, "\uFEFF"), Seconds: a.Timeout}
			if a.Picture == nil || string(a.Picture) == `""` {
				present := func(outcome blenderlink.Outcome) (tool.Result, error) {
					result := presentScript(outcome)
					if result.Text == "" && isClean(outcome) { // what a script prints is there to be read
						result.Final = strings.TrimSpace(a.Final)
					}
					return result, nil
				}
				return tool.Plan{Call: call, Present: present}, nil
			}
			request, err := parsePicture(a.Picture)
			if err != nil {
				return tool.Plan{}, err
			}
			return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
				outcome, err := job.Blender(call)
				if err != nil {
					return tool.Result{}, err
				}
				result := presentScript(outcome)
				// The edit stays even if the picture fails, so that failure is only a footnote.
				shot, err := s.takePicture(job, request)
				result.Images = shot.Images
				if err != nil {
					job.Footnote = "No picture: " + err.Error()
				} else {
					result.Text = strings.TrimLeft(strings.TrimRight(result.Text, "\n")+"\n"+shot.Text, "\n")
				}
				return result, nil
			}}, nil
		}),
	}
}

func presentScript(outcome blenderlink.Outcome) tool.Result {
	text := outcome.Output
	for _, operator := range outcome.Cancelled {
		note := "bpy.ops." + operator + " returned CANCELLED and did nothing."
		text = strings.TrimLeft(strings.TrimRight(text, "\n")+"\n"+note, "\n")
	}
	return tool.Result{Text: text}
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
