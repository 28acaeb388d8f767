package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"burin/agent/chat"
	"burin/agent/words"
)

// titles say what each tool does, without its name.
var titles = map[string]string{
	"execute_blender_code":    "Run Python",
	"revise":                  "Revise",
	"get_scene_info":          "Read the scene",
	"get_object_info":         "Inspect",
	"get_rna_info":            "Look up",
	"get_viewport_screenshot": "Take a picture",
	"render":                  "Render",
	"analyze_scene":           "Check the scene",
	"make_material":           "Make a material",
	"light_scene":             "Light the scene",
	"rig_character":           "Rig",
	"search_assets":           "Search for assets",
	"import_asset":            "Import",
	"export_asset":            "Export",
	"generate_model":          "Generate a model",
}

// Title is Purpose for a person, who knows neither the tools' names nor what a line of code is for.
func Title(call chat.ToolCall) string {
	if purpose := cmp.Or(Argument(call, "purpose"), openingComment(Argument(call, "code"))); purpose != "" {
		return purpose
	}
	title := cmp.Or(titles[call.Name], call.Name)
	if hasVariants(call) { // they are only pictured, so nothing is revised
		title = "Try variants"
	}
	return strings.TrimSuffix(title+": "+subject(call), ": ")
}

func hasVariants(call chat.ToolCall) bool {
	var given struct{ Variants []json.RawMessage }
	return call.Name == "revise" && json.Unmarshal([]byte(call.Arguments), &given) == nil && len(given.Variants) > 0
}

func openingComment(code string) string {
	if line := firstLine(code); strings.HasPrefix(line, "#") {
		return strings.Trim(line, "# \t")
	}
	return ""
}

// Setting is one argument of a call, as a person reads it.
type Setting struct {
	Label, Value string
	// Old and New are set in place of the others for an edit of a script.
	Old, New string
}

// argumentLabels hold the arguments whose names do not read as words.
var argumentLabels = map[string]string{
	"object_name": "object", "mesh_name": "mesh", "ik": "IK", "hdri": "HDRI", "lods": "LODs", "path": "file",
	"color": "colour", "max_size": "size", "query": "search text", "offset": "from line", "again": "order anew",
}

func argumentLabel(name string) string {
	return cmp.Or(argumentLabels[name], strings.ReplaceAll(name, "_", " "))
}

// A longer subject may be cut off in the title.
const maxInTitle = 24

// Settings lists the arguments that have arrived whole, but not those that show elsewhere: the code, the answer,
// and what the title says.
func Settings(call chat.ToolCall) (settings []Setting) {
	decoder := json.NewDecoder(strings.NewReader(call.Arguments))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil
	}
	title := Title(call)
	for {
		var value any
		name, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return settings
		}
		if text, _ := value.(string); len(text) > maxInTitle || !strings.HasSuffix(title, ": "+text) {
			settings = append(settings, settingsOf(fmt.Sprint(name), value)...)
		}
	}
}

func settingsOf(name string, value any) (settings []Setting) {
	fields, _ := value.(map[string]any)
	items, _ := value.([]any)
	switch {
	case name == "code" || name == "purpose" || name == "final" || settingText(value) == "":
	case name == "values" && fields != nil:
		for _, constant := range slices.Sorted(maps.Keys(fields)) {
			settings = append(settings, Setting{Label: constant, Value: settingText(fields[constant])})
		}
	case name == "edits" && items != nil:
		for _, item := range items {
			edit, _ := item.(map[string]any)
			settings = append(settings, Setting{Old: settingText(edit["old"]), New: settingText(edit["new"])})
		}
	case name == "variants" && items != nil:
		for i, item := range items {
			variant, _ := item.(map[string]any)
			heading := Setting{Label: fmt.Sprint("variant ", i+1), Value: settingText(variant["label"])}
			settings = append(settings, heading)
			for _, change := range append(settingsOf("values", variant["values"]), settingsOf("edits", variant["edits"])...) {
				if change.Label != "" {
					change.Label = "  " + change.Label
				}
				settings = append(settings, change)
			}
		}
	default:
		settings = []Setting{{Label: argumentLabel(name), Value: settingText(value)}}
	}
	return settings
}

func settingText(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
	case string:
		return value
	case bool:
		return map[bool]string{true: "yes", false: "no"}[value]
	case []any:
		for _, item := range value {
			parts = append(parts, settingText(item))
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, argumentLabel(name)+" "+settingText(value[name]))
		}
		return strings.Join(parts, "; ")
	default:
		return words.Value(value)
	}
	return strings.Join(parts, ", ")
}
