package toolset

import (
	"cmp"
	"errors"
	"strings"

	"burin/agent/skill"
	"burin/agent/tool"
)

// fullSkillList is the most that the list of skills may cost when the model asks for it, in bytes.
const fullSkillList = 32_000

// planSkill returns the work for a name such as "skills" or "skill:NAME/PATH", and false for any other name.
func (s Setup) planSkill(name string) (tool.Plan, bool) {
	name = strings.TrimSpace(name)
	listing := strings.EqualFold(name, "skills")
	if !listing && !strings.HasPrefix(strings.ToLower(name), skill.Prefix) {
		return tool.Plan{}, false
	}
	return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
		checker := s.Trust // a copy, since calls from MCP may run side by side
		skills, problems := s.Skills.Find(job.Context(), job.Status().File, &checker)
		var text string
		var err error
		if listing {
			text = cmp.Or(skill.List(skills, fullSkillList), "There are no skills.")
		} else {
			text, err = skill.Read(skills, name[len(skill.Prefix):])
		}
		if (listing || err != nil) && problems != nil {
			job.AddFootnote("Not loaded: " + errors.Join(problems...).Error())
		}
		return tool.Result{Text: text}, err
	}}, true
}

// AdvertiseSkills adds a list of skills to the tool that reads them, for clients that get no system prompt.
func AdvertiseSkills(tools tool.Registry, list string) {
	const hint = `The name "skills" lists the user's and the project's skills. `
	for i := range tools {
		if tools[i].Name == rnaInfoName {
			tools[i].Description += "\n" + strings.TrimSpace(hint+list)
		}
	}
}
