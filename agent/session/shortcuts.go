package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/toolset"
	"burin/agent/userpath"
)

// Shortcut is a slash command, such as /light, turned into one tool call.
type Shortcut struct {
	title, tool string
	arguments   arguments
}

// optional leaves out an argument that was not typed.
func optional(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// selection stands, as an argument, for the objects that are selected when the call runs.
type selection struct{ single bool }

// RunShortcut runs a shortcut as a turn without the model.
func (s *Session) RunShortcut(ctx context.Context, shortcut Shortcut, emit func(agent.Event)) error {
	return s.runShortcuts(ctx, strings.TrimSpace(shortcut.title), []Shortcut{shortcut}, emit)
}

func (s *Session) runShortcuts(ctx context.Context, title string, steps []Shortcut, emit func(agent.Event)) error {
	var calls []chat.ToolCall
	for i, step := range steps {
		call, err := s.callOf(ctx, step)
		if err != nil {
			return err
		}
		call.ID = fmt.Sprint("by-hand-", i)
		calls = append(calls, call)
	}
	return s.Do(ctx, title, calls, emit)
}

func (s *Session) callOf(ctx context.Context, shortcut Shortcut) (chat.ToolCall, error) {
	given := maps.Clone(shortcut.arguments)
	for key, value := range given {
		wanted, isSelection := value.(selection)
		if !isSelection {
			continue
		}
		names, err := s.Selection(ctx)
		switch {
		case err != nil:
			return chat.ToolCall{}, err
		case !wanted.single:
			given[key] = names
		case len(names) == 1:
			given[key] = names[0]
		default:
			return chat.ToolCall{}, errors.New("select one mesh, or name it with @")
		}
	}
	encoded, err := json.Marshal(given)
	return chat.ToolCall{Name: shortcut.tool, Arguments: string(encoded)}, err
}

func newShortcut(title, tool string, given arguments) Shortcut { return Shortcut{title, tool, given} }

var mention = regexp.MustCompile(`(?:^|\s)@(?:"([^"]+)"|(\S+))`)

// mentions splits what was typed into the words and the @names. Without names, it gives the fallback.
func mentions(typed string, fallback any) (words string, objects any) {
	var names []string
	for _, match := range mention.FindAllStringSubmatch(typed, -1) {
		names = append(names, match[1]+match[2])
	}
	if names == nil {
		return typed, fallback
	}
	return strings.TrimSpace(mention.ReplaceAllString(typed, "")), names
}

func isFile(typed string) bool {
	_, err := os.Stat(userpath.Clean(typed))
	return err == nil && strings.ContainsAny(typed, `/\.`)
}

// Material reads what follows /material: words or an image file, then @objects.
func Material(typed string) Shortcut {
	words, objects := mentions(typed, selection{})
	source := "description"
	if isFile(words) {
		source = "image"
	}
	return newShortcut("/material "+typed, "make_material", arguments{source: words, "objects": objects})
}

// Light reads what follows /light: a style, "camera" and @objects.
func Light(typed string) Shortcut {
	words, objects := mentions(typed, nil)
	style, camera := strings.CutSuffix(strings.ToLower(words), "camera")
	return newShortcut(
		"/light "+typed,
		"light_scene",
		arguments{"style": cmp.Or(strings.TrimSpace(style), "studio"), "objects": objects, "camera": camera},
	)
}

// Rig reads what follows /rig: a type of rig and a @mesh.
func Rig(typed string) Shortcut {
	kind, mesh := mentions(typed, selection{single: true})
	if names, ok := mesh.([]string); ok {
		mesh = names[0]
	}
	return newShortcut(
		"/rig "+typed,
		"rig_character",
		arguments{"mesh_name": mesh, "rig_type": optional(strings.ToLower(kind))},
	)
}

// Assets reads what follows /assets: words to search for, or an id or a file to import.
func Assets(typed string) Shortcut {
	title := "/assets " + typed
	words, objects := mentions(typed, selection{})
	first, rest, _ := strings.Cut(words, " ")
	switch lower := strings.ToLower(first); {
	case isFile(words):
		return newShortcut(title, "import_asset", arguments{"path": words, "objects": objects})
	case strings.Contains(first, ":"):
		return newShortcut(
			title,
			"import_asset",
			arguments{"id": first, "resolution": optional(rest), "objects": objects},
		)
	case lower == "sketchfab":
		return newShortcut(title, "search_assets", arguments{"source": lower, "query": rest})
	case lower == "hdri" || lower == "texture" || lower == "model":
		return newShortcut(title, "search_assets", arguments{"type": lower, "query": rest})
	}
	return newShortcut(title, "search_assets", arguments{"query": words})
}

// Python reads what follows /py: code.
func Python(code string) Shortcut {
	return newShortcut("/py "+code, toolset.ExecuteCode, arguments{"code": code})
}

// Look reads what follows /look: a view and a shading.
func Look(typed string) Shortcut {
	view, shading, _ := strings.Cut(strings.ToLower(typed), " ")
	return newShortcut(
		"/look "+typed,
		toolset.Screenshot,
		arguments{"view": cmp.Or(view, "viewport"), "shading": optional(shading)},
	)
}

// Analyze reads what follows /analyze: a focus.
func Analyze(focus string) Shortcut {
	return newShortcut("/analyze "+focus, "analyze_scene", arguments{"focus": optional(strings.ToLower(focus))})
}

var leadingFrames = regexp.MustCompile(`^(\d+(?:-\d+)?)?(?:\s+|$)|^`)

// Render reads what follows /render: frames and a file.
func Render(typed string) Shortcut {
	frames := leadingFrames.FindString(typed)
	return newShortcut(
		"/render "+typed,
		"render",
		arguments{"frames": optional(strings.TrimSpace(frames)), "path": optional(typed[len(frames):])},
	)
}

// Deliver reads what follows /deliver: a file and @objects.
func Deliver(typed string) Shortcut {
	path, objects := mentions(typed, nil)
	return newShortcut("/deliver "+typed, "export_asset", arguments{"path": path, "objects": objects})
}
