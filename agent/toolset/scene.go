package toolset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"burin/agent/tool"
	"burin/agent/words"
	"burin/blenderlink"
)

// SceneInfo is the name of the tool that summarises the scene.
const SceneInfo = "get_scene_info"

// The summary's size limit in bytes, and the share of it that one list of names or one row may take.
const (
	summaryBudget = 1500
	listBudget    = 130
	rowBudget     = 400
)

type survey struct {
	Version, File, Scene, Mode, Engine, Camera, Active string

	Scenes, Matched                  int
	Frames                           [3]int
	FPS                              float64
	UnitScale                        float64 `json:"unit_scale"`
	Selected, Collections, Materials nameList
	Types                            map[string]int
	Rows                             []struct {
		Name, Type string
		Facts      [][2]any
	}
}

type nameList struct {
	Count int
	First []string
}

func sceneInfo() tool.Tool {
	return tool.Tool{ToolSpec: spec(SceneInfo), Plan: func(arguments json.RawMessage) (tool.Plan, error) {
		var page struct {
			Name, Type, Collection string
			Selected               bool
			Offset                 int
		}
		err := json.Unmarshal(arguments, &page)
		narrowed := page.Name+page.Type+page.Collection != "" || page.Selected || page.Offset > 0
		return tool.Plan{
			Call: blenderlink.Call{Function: "inspection.scene.survey", Arguments: arguments},
			Present: func(outcome blenderlink.Outcome) (tool.Result, error) {
				var s survey
				err := outcome.Decode(&s)
				return tool.Result{Text: s.describe(narrowed, page.Offset)}, err
			},
		}, err
	}}
}

func (s survey) describe(narrowed bool, offset int) string {
	text := s.overview()
	if narrowed {
		text = words.Count(s.Matched, "match") + "\n"
	}
	footer := func(shown int) string {
		if left := s.Matched - offset - shown; left > 0 {
			return fmt.Sprintf("%d more objects left out: filter, or pass offset=%d", left, offset+shown)
		}
		return ""
	}
	for i, row := range s.Rows {
		line := row.Name + " " + row.Type
		for _, fact := range row.Facts {
			line += strings.TrimSuffix(fmt.Sprintf(" %v %s", fact[0], words.Value(fact[1])), " true")
		}
		line = words.Clip(line, rowBudget) + "\n"
		if len(text)+len(line)+len(footer(i+1)) > summaryBudget {
			return text + footer(i)
		}
		text += line
	}
	return strings.TrimSpace(text + footer(len(s.Rows)))
}

func (s survey) overview() string {
	var text strings.Builder
	fmt.Fprintf(
		&text,
		"Blender %s, file %s, scene %s",
		s.Version,
		words.Clip(cmp.Or(s.File, "unsaved"), 60),
		words.Clip(s.Scene, 60),
	)
	if s.Scenes > 1 {
		fmt.Fprintf(&text, " (1 of %d)", s.Scenes)
	}
	fmt.Fprintf(
		&text,
		", mode %s, frame %d of %d-%d at %g fps, %s, camera %s",
		s.Mode,
		s.Frames[0],
		s.Frames[1],
		s.Frames[2],
		s.FPS,
		s.Engine,
		words.Clip(cmp.Or(s.Camera, "none"), 60),
	)
	if s.UnitScale != 1 {
		fmt.Fprintf(&text, ", 1 unit = %g m", s.UnitScale)
	}
	fmt.Fprintf(
		&text,
		"\nActive: %s. Selected: %s\nCollections: %s\nMaterials: %s\n%s",
		words.Clip(cmp.Or(s.Active, "none"), 260),
		s.Selected,
		s.Collections,
		s.Materials,
		words.Count(s.Matched, "object"),
	)
	separator := ":"
	for _, kind := range slices.Sorted(maps.Keys(s.Types)) {
		fmt.Fprintf(&text, "%s %d %s", separator, s.Types[kind], kind)
		separator = ","
	}
	return text.String() + "\n"
}

func (l nameList) String() string { return l.within(listBudget) }

func (l nameList) within(budget int) string {
	shown := len(l.First)
	for len(strings.Join(l.First[:shown], ", ")) > budget {
		shown--
	}
	text := strings.Join(l.First[:shown], ", ")
	if shown < l.Count {
		return strings.TrimSpace(fmt.Sprintf("%s (+%d more)", text, l.Count-shown))
	}
	return cmp.Or(text, "none")
}
