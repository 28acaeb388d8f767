package toolset

import (
	"encoding/json"
	"slices"
	"strings"

	"burin/agent/tool"
	"burin/blenderlink"
)

// These descriptions ask for the list of presets.
var presetListWords = []string{"", "list", "presets"}

func presentPresets(outcome blenderlink.Outcome) (tool.Result, error) {
	result, err := presentText(outcome)
	result.Report = &tool.Report{Text: "These words combine, as in /material weathered oak.\n" + result.Text}
	return result, err
}

func (s Setup) makeMaterial() tool.Tool {
	made := kitTool("make_material", "looks.materials.make", tool.Edits)
	fromWords := made.Plan
	made.Plan = func(raw json.RawMessage) (tool.Plan, error) {
		var arguments object
		err := json.Unmarshal(raw, &arguments)
		image, _ := arguments["image"].(string)
		if err != nil || image == "" {
			plan, err := fromWords(raw)
			description, _ := arguments["description"].(string)
			plan.Call.Edits = !slices.Contains(presetListWords, strings.ToLower(strings.TrimSpace(description)))
			if !plan.Call.Edits {
				plan.Call.Function, plan.Call.Arguments = "looks.presets.catalogue", nil
				plan.Present = presentPresets
			}
			return plan, err
		}
		return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
			files, err := localFiles(localPath(image, job.Status().File))
			if err != nil {
				return tool.Result{}, err
			}
			return s.editWith(job, files, "looks.materials.make", "image", arguments)
		}}, nil
	}
	return made
}
