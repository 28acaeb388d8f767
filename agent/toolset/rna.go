package toolset

import (
	"encoding/json"
	"regexp"
	"strings"

	"burin/agent/tool"
)

var (
	guideAliases = map[string]string{
		"modes":             "context",
		"context and modes": "context",
		"geometry_nodes":    "geometry nodes",
		"geonodes":          "geometry nodes",
	}
	// A line that ends in such a comment is only for those versions.
	versionMark = regexp.MustCompile(`  # (before|from) (\d\.\d)$`)
)

const rnaInfoName = "get_rna_info"

func (s Setup) rnaInfo() tool.Tool {
	lookUp := kitTool(rnaInfoName, "reference.rna.look_up", tool.Reads)
	askBlender := lookUp.Plan
	lookUp.Plan = func(arguments json.RawMessage) (tool.Plan, error) {
		return tool.Typed(func(a struct{ Name string }) (tool.Plan, error) {
			if plan, isSkill := s.planSkill(a.Name); isSkill {
				return plan, nil
			}
			topic := strings.Trim(strings.ReplaceAll(strings.ToLower(a.Name), "guide", ""), " :")
			if alias, ok := guideAliases[topic]; ok {
				topic = alias
			}
			guide, found := document("guides/" + strings.ReplaceAll(topic, " ", "-"))
			if !found || a.Name == "Context" { // with a capital, it is Blender's type and not the guide
				return askBlender(arguments)
			}
			return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
				report := &tool.Report{Text: "The model read Burin's guide to this."}
				return tool.Result{Text: forVersion(guide, job.Status().Version), Report: report}, nil
			}}, nil
		})(arguments)
	}
	return lookUp
}

// forVersion returns the guide without the lines that are marked for other versions of Blender.
func forVersion(guide, version string) string {
	var kept []string
	for line := range strings.SplitSeq(strings.TrimSpace(guide), "\n") {
		if appliesTo(line, version) {
			kept = append(kept, versionMark.ReplaceAllString(line, ""))
		}
	}
	return strings.Join(kept, "\n")
}

func appliesTo(line, version string) bool {
	mark := versionMark.FindStringSubmatch(line)
	if mark == nil {
		return true
	}
	relation, boundary := mark[1], mark[2]
	if relation == "from" {
		return version >= boundary
	}
	return version < boundary
}
