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

func rnaInfo() tool.Tool {
	lookUp := kitTool("get_rna_info", "reference.rna.look_up", tool.Reads)
	askBlender := lookUp.Plan
	lookUp.Plan = func(arguments json.RawMessage) (tool.Plan, error) {
		return tool.Typed(func(a struct{ Name string }) (tool.Plan, error) {
			topic := strings.Trim(strings.ReplaceAll(strings.ToLower(a.Name), "guide", ""), " :")
			if alias, ok := guideAliases[topic]; ok {
				topic = alias
			}
			guide, found := document("guides/" + strings.ReplaceAll(topic, " ", "-"))
			if !found || a.Name == "Context" {
				return askBlender(arguments)
			}
			return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) {
				return tool.Result{Text: forVersion(guide, job.Status().Version)}, nil
			}}, nil
		})(arguments)
	}
	return lookUp
}

func forVersion(guide, version string) string {
	var kept []string
	for line := range strings.SplitSeq(strings.TrimSpace(guide), "\n") {
		mark := versionMark.FindStringSubmatch(line)
		if mark == nil || (version >= mark[2]) == (mark[1] == "from") {
			kept = append(kept, versionMark.ReplaceAllString(line, ""))
		}
	}
	return strings.Join(kept, "\n")
}
