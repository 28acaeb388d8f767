package toolset

import (
	"strings"

	"burin/agent/tool"
	"burin/blenderlink"
)

// ExecuteCode is the name of the tool that runs Python.
const ExecuteCode = "execute_blender_code"

func executeCode() tool.Tool {
	type arguments struct {
		Code    string
		Timeout float64
	}
	return tool.Tool{ToolSpec: spec(ExecuteCode), Access: tool.Edits, Plan: tool.Typed(func(a arguments) (tool.Plan, error) {
		call := blenderlink.Call{Code: strings.TrimPrefix(a.Code, "\uFEFF"), Seconds: a.Timeout}
		return tool.Plan{Call: call, Present: presentScript}, nil
	})}
}

func presentScript(outcome blenderlink.Outcome) (tool.Result, error) {
	text := outcome.Output
	for _, operator := range outcome.Cancelled {
		text = strings.TrimLeft(strings.TrimRight(text, "\n")+"\nbpy.ops."+operator+" returned CANCELLED and did nothing.", "\n")
	}
	return tool.Result{Text: text}, nil
}
