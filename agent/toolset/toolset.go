// Package toolset holds the tools. Each has a .md file with its description and its schema.
package toolset

import (
	"bytes"
	"embed"
	"encoding/json"
	"strings"

	"burin/agent/chat"
	"burin/agent/tool"
)

//go:embed *.md
var descriptions embed.FS

// Setup is what the tools need from outside.
type Setup struct{}

// All returns the registry.
func All(Setup) tool.Registry {
	return tool.Registry{executeCode(), sceneInfo()}
}

func spec(name string) chat.ToolSpec {
	text, _ := descriptions.ReadFile(name + ".md")
	// A checkout on Windows may have turned the line ends.
	description, schema, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), "```json")
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(strings.Trim(schema, "`\n"))); err != nil {
		panic(name + ".md: " + err.Error())
	}
	return chat.ToolSpec{Name: name, Description: strings.TrimSpace(description), Schema: compact.Bytes()}
}
