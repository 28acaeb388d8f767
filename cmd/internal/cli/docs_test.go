package cli

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"burin/addon"
	"burin/agent/assets"
	"burin/agent/toolset"
	"burin/blenderlink/blendertest"
	"burin/cmd/internal/config"
)

const docs = "../../../docs/"

func TestTheManualListsTheCommandsAndSettings(t *testing.T) {
	root := newRootCommand(newFactory(newConsole(nil, nil, nil)))
	rows := [][]string{{"Command", "Does"}, {"`" + root.Use + "`", "The chat"}}
	for _, cmd := range root.Commands() {
		rows = append(rows, []string{"`burin " + cmd.Use + "`", cmd.Short})
	}
	blendertest.DocTable(t, docs+"commands.md", "cli", rows)

	rows = [][]string{{"Setting", "Has a flag", "Meaning"}}
	for _, setting := range config.Table {
		hasFlag := ""
		if setting.Flag {
			hasFlag = "yes"
		}
		rows = append(rows, []string{"`" + setting.Name + "`", hasFlag, setting.Help})
	}
	blendertest.DocTable(t, docs+"settings.md", "settings", rows)
}

func TestTheManualListsTheTools(t *testing.T) {
	rows := [][]string{{"Tool", "Arguments", "What the model is told"}}
	withEveryKey := &assets.Client{Has: func(string) bool { return true }}
	for _, spec := range toolset.All(toolset.Setup{Assets: withEveryKey}).Specs() {
		var schema struct {
			Required   []string
			Properties map[string]any
		}
		blendertest.Must(t, json.Unmarshal(spec.Schema, &schema))
		names := schema.Required
		for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
			if !slices.Contains(schema.Required, name) {
				names = append(names, name+"?")
			}
		}
		rows = append(rows, []string{"`" + spec.Name + "`", "`" + strings.Join(names, "`, `") + "`", spec.Description})
	}
	blendertest.DocTable(t, docs+"tools.md", "tools", rows)
}

func TestEveryPlaceHasTheSameVersion(t *testing.T) {
	files := addon.Installable()
	changelog, err := os.ReadFile("../../../CHANGELOG.md")
	blendertest.Must(t, err)
	blendertest.Contains(t, files["blender_manifest.toml"], "\nversion = \""+addon.Version+`"`)
	blendertest.Contains(t, files["__init__.py"], "("+strings.ReplaceAll(addon.Version, ".", ", ")+")")
	blendertest.Contains(t, string(changelog), "## "+addon.Version)
}
