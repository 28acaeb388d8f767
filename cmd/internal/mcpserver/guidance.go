package mcpserver

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent"
	"burin/agent/tool"
	"burin/agent/toolset"
)

// SkillListBudget is the room, in bytes, that the description of get_rna_info has for a list of skills.
// Claude Code cuts a server's instructions and each description at 2,048 characters.
const SkillListBudget = 1500

// rewordings holds pairs: a passage of the chat's prompt that is untrue over MCP, and what is said in its place.
var rewordings = []string{
	"You are Burin, a Blender assistant for 3D artists and technical directors. Your tools", "Burin's Blender tools",
	"Each prompt starts with a <blender> block:", "Begin each request with get_scene_info:",
	"For a plain edit pass final, your answer: without a fault, that ends the turn. ", "",
	"pass picture instead", "pass picture",
	"A reply's calls run in order. The turn is one undo step", "A call is one undo step (undo_group joins several)",
	"Never call undo.", "Never undo in a script.",
	"the block's Blender version", "the open Blender's version",
	" Do not repeat the receipt: they see it.", "",
}

// parts says where each part of the prompt begins, in order, and whose description carries it, since no client
// keeps it all in one place. A part without a tool goes into the server's instructions.
var parts = []struct{ start, tool string }{
	{"", ""},
	{"Scripts start afresh", toolset.ExecuteCode},
	{"Operations:", toolset.Revise},
	{"Motion:", "rig_character"},
	{"Looks:", "make_material"},
	{"For realistic props", toolset.Revise},
	{"Answer in the user's language", ""},
}

const (
	restOfKit = "Call get_scene_info first. More kit: see revise (operations), rig_character (motion) and " +
		"make_material (looks, nodes)."
	// Claude Code shows only the tools' names at first, and each look-up costs a round.
	loadTogether = "If tools load on demand, load get_scene_info, execute_blender_code, revise, make_material and " +
		"rig_character at once: their descriptions hold the kit."
	kitHeading  = "In scripts, kit.NAME(…) also has these."
	assetAdvice = "Poly Haven has skies, textures and everyday props. Sketchfab has specific objects: mind the " +
		"licence. Generate only what neither has, since it may cost money. Give imports a real-world size."
)

// chatOnly matches what the schemas offer only to the chat: a final answer, and pictures attached to a prompt.
var chatOnly = regexp.MustCompile(
	`,"final":\{[^{}]*\}| With final, the user picks one|, \\"attached\\" or \\"attached:2\\"`,
)

// prompt returns the chat's system prompt as it holds over MCP.
func prompt() string {
	return strings.NewReplacer(rewordings...).Replace(strings.ReplaceAll(agent.SystemPrompt, "\r\n", "\n"))
}

func instructions() string { return guidanceFor("") + "\n" + loadTogether }

// guidanceFor returns the parts of the prompt that a tool carries, or for "" the working advice.
func guidanceFor(name string) string {
	var lines []string
	current := 0
	for line := range strings.SplitSeq(prompt(), "\n") {
		if current+1 < len(parts) && strings.HasPrefix(line, parts[current+1].start) {
			current++
		}
		if parts[current].tool == name && line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func describe(t tool.Tool) *mcp.Tool {
	var more string
	switch guidance := guidanceFor(t.Name); {
	case t.Name == toolset.ExecuteCode:
		more = restOfKit + "\n" + guidance
	case t.Name == toolset.SceneInfo: // some clients never show the model a server's instructions
		more = guidanceFor("")
	case t.Name == "search_assets":
		more = assetAdvice
	case guidance != "":
		more = kitHeading + "\n" + guidance
	}
	return &mcp.Tool{
		Name:        t.Name,
		Description: strings.TrimSpace(t.Description + "\n" + more),
		InputSchema: json.RawMessage(chatOnly.ReplaceAll(t.Schema, nil)),
		Annotations: annotations(t),
	}
}

func annotations(t tool.Tool) *mcp.ToolAnnotations {
	// With approval, a script reaches as far as Python does.
	online := []string{toolset.ExecuteCode, toolset.Revise, "search_assets", "import_asset", "generate_model"}
	onlyAdds := t.Name == "generate_model"
	return &mcp.ToolAnnotations{
		ReadOnlyHint:    t.Access == tool.Reads,
		IdempotentHint:  t.Access == tool.Reads,
		DestructiveHint: new(t.Access != tool.Reads && !onlyAdds),
		OpenWorldHint:   new(slices.Contains(online, t.Name)),
	}
}
