// Package toolset holds the tools. Each has a .md file with its description and its schema.
package toolset

import (
	"bytes"
	"embed"
	"encoding/json"
	"strings"

	"burin/agent/assets"
	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/skill"
	"burin/agent/tool"
	"burin/agent/trust"
	"burin/agent/words"
	"burin/blenderlink"
)

//go:embed *.md guides/*.md
var documents embed.FS

// Setup is what the tools need from outside.
type Setup struct {
	Pictures picture.Store
	// Renders is the folder for renders that are given no path.
	Renders string
	Assets  *assets.Client
	Skills  skill.Finder
	// Trust knows which of a project's skills the user has allowed.
	Trust trust.Checker
	// Remote says that Blender's disk is not this one, even where paths look alike.
	Remote bool
}

// All returns the registry.
func All(s Setup) tool.Registry {
	tools := tool.Registry{
		s.executeCode(),
		s.revise(),
		sceneInfo(),
		objectInfo(),
		s.rnaInfo(),
		s.screenshot(),
		s.render(),
		s.analyzeScene(),
		s.makeMaterial(),
		kitTool(
			"light_scene",
			"looks.lighting.light",
			tool.Edits,
		),
		kitTool("rig_character", "rigs.rigging.rig", tool.Edits),
		s.searchAssets(),
		s.importAsset(),
		s.exportAsset(),
	}
	if s.Assets != nil && s.Assets.CanGenerate() {
		tools = append(tools, s.generateModel())
	}
	return tools
}

func document(name string) (string, bool) {
	text, err := documents.ReadFile(name + ".md")
	// A checkout on Windows may have CRLF line ends.
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err == nil
}

func spec(name string) chat.ToolSpec {
	text, _ := document(name)
	description, schema, _ := strings.Cut(text, "```json")
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(strings.Trim(schema, "`\n"))); err != nil {
		panic(name + ".md: " + err.Error())
	}
	return chat.ToolSpec{Name: name, Description: strings.TrimSpace(description), Schema: compact.Bytes()}
}

// textBudget is the most that a kit function's text may cost the model, in bytes.
const textBudget = 4000

// kitTool hands its arguments to a kit function that returns text.
func kitTool(name, function string, access tool.Access) tool.Tool {
	return tool.Tool{ToolSpec: spec(name), Access: access, Plan: func(arguments json.RawMessage) (tool.Plan, error) {
		call := blenderlink.Call{
			Function:  function,
			Arguments: arguments,
			Edits:     access == tool.Edits,
			Seconds:   slowKitSeconds,
		}
		return tool.Plan{Call: call, Present: presentText}, nil
	}}
}

// slowKitSeconds is the time limit of a kit function. These always end, but can take long in a large file.
const slowKitSeconds = 600

func presentText(outcome blenderlink.Outcome) (tool.Result, error) {
	var text string
	err := outcome.Decode(&text)
	result := tool.Result{Text: words.Clip(text, textBudget)}
	if outcome.ForPerson != "" {
		result.Report = &tool.Report{Text: words.Clip(outcome.ForPerson, textBudget)}
	}
	return result, err
}

type object = map[string]any

// kitCall makes the call for one stage of a tool. It does not wait for the user to finish a drag.
func kitCall(function string, arguments object) blenderlink.Call {
	return blenderlink.Call{Function: function, Arguments: arguments, AtOnce: true, Seconds: slowKitSeconds}
}
