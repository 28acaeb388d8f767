package script

import (
	"encoding/json"
	"fmt"
	"strings"

	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/recipe"
	"burin/agent/tool"
	"burin/agent/toolset"
)

// rebuildModule is what an exported script calls to build a recipe, or to revise a script.
const rebuildModule = "burin_export.runtime.recipes.exported"

// wholeScripts rewrites revisions so that each holds its whole source. As they were sent, they may rest on a call that
// failed, on a turn that was undone, or on a recipe from last week, and an export has none of those.
type wholeScripts struct {
	// latest is the source of the latest script that was exported, unless that is a recipe.
	latest string
}

func (w *wholeScripts) rewrite(call history.Call) chat.ToolCall {
	script := call.Result.Call.Script
	if script == nil {
		if call.Name == toolset.ExecuteCode {
			w.latest = recipe.Clean(tool.Argument(call.ToolCall, "code"))
		}
		return call.ToolCall
	}
	replaces := script.Replaced != "" && recipe.Clean(script.Replaced) == w.latest
	whole := chat.ToolCall{ID: call.ID, Name: toolset.ExecuteCode}
	arguments := map[string]any{"code": script.Source}
	if purpose := tool.Argument(call.ToolCall, "purpose"); purpose != "" {
		arguments["purpose"] = purpose
	}
	if script.Seconds > 0 {
		arguments["timeout"] = script.Seconds
	}
	if replaces {
		whole.Name = toolset.Revise
		arguments = map[string]any{"edits": []recipe.Edit{{Old: w.latest, New: script.Source}}}
	}
	w.latest = script.Source
	if script.Name != "" {
		arguments["name"], w.latest = script.Name, ""
	}
	whole.Arguments = quote(arguments)
	return whole
}

// rebuilding returns Python for a call that builds a recipe, revises a script, or is revised by one of the later
// calls. For any other it returns "".
func rebuilding(call chat.ToolCall, later []chat.ToolCall) string {
	code, name, extra := tool.Argument(call, "code"), strings.TrimSpace(tool.Argument(call, "name")), ""
	var revision struct{ Edits []recipe.Edit }
	switch {
	case call.Name == toolset.Revise && json.Unmarshal([]byte(call.Arguments), &revision) == nil &&
		len(revision.Edits) == 1:
		code, extra = revision.Edits[0].New, ", replaces_latest=True"
	case call.Name != toolset.ExecuteCode:
		return ""
	case name != "":
		extra = ", name=" + quote(name)
	case !isRevised(later):
		return ""
	}
	var lines strings.Builder
	for line := range strings.Lines(code) {
		fmt.Fprintf(&lines, "    %s\n", quote(line))
	}
	return fmt.Sprintf("import %s as recipes\nrecipes.run(\n%s    , globals()%s)", rebuildModule, &lines, extra)
}

// isRevised reports whether the next script among these calls is a revision.
func isRevised(later []chat.ToolCall) bool {
	for _, call := range later {
		if call.Name == toolset.Revise || call.Name == toolset.ExecuteCode {
			return call.Name == toolset.Revise
		}
	}
	return false
}
