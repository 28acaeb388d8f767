package toolset

import (
	"encoding/json"
	"strings"

	"burin/agent/tool"
	"burin/blenderlink"
)

// ExecuteCode is the name of the tool that runs Python.
const ExecuteCode = "execute_blender_code"

func (s Setup) executeCode() tool.Tool {
	type arguments struct {
		Code    string
		Timeout float64
		Picture json.RawMessage
	}
	return tool.Tool{
		ToolSpec: spec(ExecuteCode),
		Access:   tool.Edits,
		Plan: tool.Typed(func(a arguments) (tool.Plan, error) {
			call := blenderlink.Call{Code: strings.TrimPrefix(a.Code, "\uFEFF"), Seconds: a.Timeout}
			if a.Picture == nil || string(a.Picture) == `""` {
				return tool.Plan{Call: call, Present: presentScript}, nil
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
				result, _ := presentScript(outcome)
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

func presentScript(outcome blenderlink.Outcome) (tool.Result, error) {
	text := outcome.Output
	for _, operator := range outcome.Cancelled {
		note := "bpy.ops." + operator + " returned CANCELLED and did nothing."
		text = strings.TrimLeft(strings.TrimRight(text, "\n")+"\n"+note, "\n")
	}
	return tool.Result{Text: text}, nil
}
