package tui

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/toolset"
	"burin/agent/userpath"
	"burin/blenderlink"
)

// The commands in this file call tools without a model.

type arguments = map[string]any

// optional leaves out an argument that was not typed.
func optional(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// selection stands, as an argument, for the objects that are selected when the call runs.
type selection struct{ single bool }

func (m *model) call(title, name string, given arguments) tea.Cmd {
	return m.startTurn(false, func(t *task, emit func(agent.Event)) error {
		for key, value := range given {
			if wanted, ok := value.(selection); ok {
				var names []string
				if err := m.link.Query(
					t.ctx,
					blenderlink.Call{Function: "inspection.scene.selection", AtOnce: true},
					&names,
				); err != nil {
					return err
				}
				if given[key] = names; wanted.single && len(names) != 1 {
					return errors.New("select one mesh, or name it with @")
				} else if wanted.single {
					given[key] = names[0]
				}
			}
		}
		encoded, _ := json.Marshal(given)
		return m.Agent.Do(
			t.ctx,
			strings.TrimSpace(title),
			[]chat.ToolCall{{ID: "by-hand", Name: name, Arguments: string(encoded)}},
			emit,
		)
	})
}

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

func (m *model) material(typed string) tea.Cmd {
	words, objects := mentions(typed, selection{})
	source := "description"
	if isFile(words) {
		source = "image"
	}
	return m.call("/material "+typed, "make_material", arguments{source: words, "objects": objects})
}

func (m *model) light(typed string) tea.Cmd {
	words, objects := mentions(typed, nil)
	style, camera := strings.CutSuffix(strings.ToLower(words), "camera")
	return m.call(
		"/light "+typed,
		"light_scene",
		arguments{"style": cmp.Or(strings.TrimSpace(style), "studio"), "objects": objects, "camera": camera},
	)
}

func (m *model) rig(typed string) tea.Cmd {
	kind, mesh := mentions(typed, selection{single: true})
	if names, ok := mesh.([]string); ok {
		mesh = names[0]
	}
	return m.call(
		"/rig "+typed,
		"rig_character",
		arguments{"mesh_name": mesh, "rig_type": optional(strings.ToLower(kind))},
	)
}

func (m *model) assets(typed string) tea.Cmd {
	title := "/assets " + typed
	words, objects := mentions(typed, selection{})
	first, rest, _ := strings.Cut(words, " ")
	switch lower := strings.ToLower(first); {
	case isFile(words):
		return m.call(title, "import_asset", arguments{"path": words, "objects": objects})
	case strings.Contains(first, ":"):
		return m.call(title, "import_asset", arguments{"id": first, "resolution": optional(rest), "objects": objects})
	case lower == "sketchfab":
		return m.call(title, "search_assets", arguments{"source": lower, "query": rest})
	case lower == "hdri" || lower == "texture" || lower == "model":
		return m.call(title, "search_assets", arguments{"type": lower, "query": rest})
	}
	return m.call(title, "search_assets", arguments{"query": words})
}

func (m *model) credits(string) tea.Cmd {
	return m.start("Reading credits", func(t *task) error {
		var text string
		err := m.link.Query(t.ctx, blenderlink.Call{Function: "files.importing.credits"}, &text)
		if err == nil {
			t.Say(text)
		}
		return err
	})
}

func (m *model) python(code string) tea.Cmd {
	return m.call("/py "+code, toolset.ExecuteCode, arguments{"code": code})
}

func (m *model) look(typed string) tea.Cmd {
	view, shading, _ := strings.Cut(strings.ToLower(typed), " ")
	_, width := m.layout.split()
	m.layout.zoomed = m.layout.zoomed || width == 0
	return m.call(
		"/look "+typed,
		toolset.Screenshot,
		arguments{"view": cmp.Or(view, "viewport"), "shading": optional(shading)},
	)
}

func (m *model) analyze(focus string) tea.Cmd {
	return m.call("/analyze "+focus, "analyze_scene", arguments{"focus": optional(strings.ToLower(focus))})
}

var leadingFrames = regexp.MustCompile(`^(\d+(?:-\d+)?)?(?:\s+|$)|^`)

func (m *model) render(typed string) tea.Cmd {
	frames := leadingFrames.FindString(typed)
	return m.call(
		"/render "+typed,
		"render",
		arguments{"frames": optional(strings.TrimSpace(frames)), "path": optional(typed[len(frames):])},
	)
}
