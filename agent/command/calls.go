package command

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"burin/agent/chat"
	"burin/agent/recipe"
	"burin/agent/toolset"
)

// StepsOf turns a turn's calls, as package script exports them, into steps. Of a script that was revised only the
// last version stays. A recipe loses its name, since a command builds anew at each run.
func StepsOf(calls []chat.ToolCall) ([]Step, error) {
	var steps []Step
	// positions says which step holds each recipe, and under "" the latest script without a name.
	positions := map[string]int{}
	for _, call := range calls {
		if !slices.Contains([]string{toolset.ExecuteCode, toolset.Revise}, call.Name) {
			step := Step{Tool: call.Name}
			if err := json.Unmarshal([]byte(call.Arguments), &step.Arguments); err != nil {
				return nil, fmt.Errorf("the turn's call of %s cannot be read: %w", call.Name, err)
			}
			steps = append(steps, step)
			continue
		}
		var script struct {
			Name, Code string
			Edits      []recipe.Edit
		}
		if err := json.Unmarshal([]byte(call.Arguments), &script); err != nil {
			return nil, fmt.Errorf("the turn's script cannot be read: %w", err)
		}
		if len(script.Edits) == 1 { // an exported revision replaces the whole source
			script.Code = script.Edits[0].New
		}
		name, step := strings.TrimSpace(script.Name), Step{Code: recipe.Clean(script.Code)}
		if at, known := positions[name]; known && (name != "" || call.Name == toolset.Revise) {
			steps[at] = step
		} else {
			positions[name] = len(steps)
			steps = append(steps, step)
		}
	}
	return steps, nil
}
