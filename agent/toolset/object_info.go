package toolset

import (
	"fmt"
	"strings"

	"burin/agent/tool"
	"burin/blenderlink"
)

// A page of get_object_info ends at whichever of these limits comes first.
const (
	infoPageBytes = 8000
	infoPageLines = 300
)

type objectInfoArguments struct {
	Name   string `json:"object_name"`
	Offset int
}

func objectInfo() tool.Tool {
	plan := func(a objectInfoArguments) (tool.Plan, error) {
		// The one line too many shows whether another page follows.
		arguments := object{"object_name": a.Name, "offset": a.Offset, "limit": infoPageLines + 1}
		return tool.Plan{
			Call: blenderlink.Call{
				Function:  "inspection.lookup.describe",
				Arguments: arguments,
				Seconds:   slowKitSeconds,
			},
			Present: func(outcome blenderlink.Outcome) (tool.Result, error) {
				var lines []string
				err := outcome.Decode(&lines)
				return infoPage(lines, a.Offset), err
			},
		}, nil
	}
	return tool.Tool{ToolSpec: spec("get_object_info"), Plan: tool.Typed(plan)}
}

func infoPage(lines []string, offset int) tool.Result {
	if len(lines) == 0 {
		return tool.Result{
			Text:   fmt.Sprintf("The description ends before offset %d: pass a smaller one.", offset),
			Report: &tool.Report{Text: "There is no more to read."},
		}
	}
	size := 0
	for i, line := range lines {
		size += len(line) + 1
		if i == infoPageLines || (i > 0 && size > infoPageBytes) {
			page := strings.Join(lines[:i], "\n")
			return tool.Result{
				Text:   fmt.Sprintf("%s\nMore follows: pass offset=%d", page, offset+i),
				Report: &tool.Report{Text: page + "\n…"},
			}
		}
	}
	return tool.Result{Text: strings.Join(lines, "\n")}
}
