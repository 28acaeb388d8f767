package script

import (
	"encoding/json"
	"slices"

	"burin/agent/chat"
	"burin/agent/recipe"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/blenderlink"
)

// addRevertsRebuild exports the rebuild with which a revert took an earlier turn's change out of a recipe, as part of
// the last turn. The builds in between hold that change too, and may need what the reverted turn made, so it goes from
// them as well. The rebuild itself is added only if it then still changes something.
func addRevertsRebuild(turns []ExportedTurn, rebuild blenderlink.Script) {
	builds := buildsOf(turns, rebuild.Name)
	for _, build := range slices.Backward(builds) {
		code := tool.Argument(*build, "code")
		merged, clashes := recipe.Merge(rebuild.Replaced, rebuild.Source, code)
		if merged == code || clashes != nil {
			break // this one is from before the reverted turn, or differs on the same lines
		}
		var arguments map[string]any
		_ = json.Unmarshal([]byte(build.Arguments), &arguments) // wholeScripts wrote them
		arguments["code"] = merged
		build.Arguments = quote(arguments)
	}
	if builds != nil && tool.Argument(*builds[len(builds)-1], "code") == rebuild.Source {
		return
	}
	arguments := map[string]any{"name": rebuild.Name, "code": rebuild.Source}
	last := &turns[len(turns)-1]
	last.Calls = append(last.Calls, chat.ToolCall{ID: "revert", Name: toolset.ExecuteCode, Arguments: quote(arguments)})
}

// buildsOf returns the calls that build a recipe, in order.
func buildsOf(turns []ExportedTurn, name string) (builds []*chat.ToolCall) {
	for _, turn := range turns {
		for i, call := range turn.Calls {
			if call.Name == toolset.ExecuteCode && tool.Argument(call, "name") == name {
				builds = append(builds, &turn.Calls[i])
			}
		}
	}
	return builds
}
