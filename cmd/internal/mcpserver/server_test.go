package mcpserver

import (
	"bytes"
	"encoding/json"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent"
	"burin/agent/assets"
	"burin/agent/picture"
	"burin/agent/skill"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/blenderlink"
)

func TestThePromptReachesTheModelWithinWhatClientsKeep(t *testing.T) {
	for pair := range slices.Chunk(rewordings, 2) {
		if !strings.Contains(agent.SystemPrompt, pair[0]) {
			t.Errorf("the prompt no longer says %q: update rewordings", pair[0])
		}
	}
	for _, part := range parts[1:] {
		if !strings.Contains(prompt(), "\n"+part.start) {
			t.Errorf("no line of the prompt starts with %q: update parts", part.start)
		}
	}
	tools := toolset.All(toolset.Setup{Assets: &assets.Client{Has: func(string) bool { return true }}})
	skills := slices.Repeat([]skill.Skill{{Name: "studio", Description: strings.Repeat("words ", 99)}}, 99)
	toolset.AdvertiseSkills(tools, skill.List(skills, SkillListBudget))
	texts, schemas := map[string]string{"instructions": instructions()}, ""
	for _, each := range tools {
		described := describe(each)
		texts[each.Name] = described.Description
		schema, err := json.Marshal(described.InputSchema)
		if err != nil {
			t.Fatalf("%s: %v", each.Name, err)
		}
		schemas += string(schema)
	}
	all := ""
	for name, text := range texts {
		t.Log(name, len(text))
		if len(text) > 2048 {
			t.Errorf("%s takes %d bytes, and would be cut", name, len(text))
		}
		all += text + "\n"
	}
	for line := range strings.Lines(prompt()) {
		if !strings.Contains(all, strings.TrimSpace(line)) {
			t.Errorf("the model never reads %q", line)
		}
	}
	for _, word := range []string{"final", "<blender>", "attached"} {
		if strings.Contains(all+schemas, word) {
			t.Errorf("%q means nothing over MCP", word)
		}
	}
}

func TestResultsStayUnderOneMegabyte(t *testing.T) {
	noise := image.NewRGBA(image.Rect(0, 0, 1100, 900))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	for alpha := 3; alpha < len(noise.Pix); alpha += 4 {
		noise.Pix[alpha] = 255
	}
	stored, err := picture.Store{Dir: t.TempDir()}.Save(noise)
	if err != nil {
		t.Fatal(err)
	}
	escaped := strings.Repeat("<", 2_000_000)
	for _, count := range []int{0, 1, 3} {
		result := tool.Result{Status: tool.OK, Text: escaped}
		result.Receipt = &blenderlink.Receipt{Added: []blenderlink.Entry{{Name: escaped}}}
		for range count {
			result.Images = append(result.Images, stored)
		}
		answer := toMCP(result)
		if size := jsonSize(answer); size >= 1_000_000 || len(answer.Content) != count+1 {
			t.Fatalf("%d pictures gave %d parts in %d bytes", count, len(answer.Content), size)
		}
		if (answer.StructuredContent == nil) != (count > 0) {
			t.Errorf("with %d pictures, the structured content is a %T", count, answer.StructuredContent)
		}
		for _, content := range answer.Content[1:] {
			size, format, err := image.DecodeConfig(bytes.NewReader(content.(*mcp.ImageContent).Data))
			if err != nil || size.Width < 400 || "image/"+format != content.(*mcp.ImageContent).MIMEType {
				t.Errorf("one of %d pictures is a %s of width %d: %v", count, format, size.Width, err)
			}
		}
	}
}
