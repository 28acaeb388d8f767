package toolset

import (
	"encoding/json"

	"burin/agent/tool"
)

func (s Setup) makeMaterial() tool.Tool {
	made := kitTool("make_material", "materials.make", tool.Edits)
	fromWords := made.Plan
	made.Plan = func(raw json.RawMessage) (tool.Plan, error) {
		var arguments object
		err := json.Unmarshal(raw, &arguments)
		image, _ := arguments["image"].(string)
		if err != nil || image == "" {
			return fromWords(raw)
		}
		return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
			files, err := localFiles(localPath(image, job.Status().File))
			if err != nil {
				return tool.Result{}, err
			}
			return s.editWith(job, files, "materials.make", "image", arguments)
		}}, nil
	}
	return made
}
