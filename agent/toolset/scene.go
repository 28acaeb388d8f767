package toolset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"burin/agent/tool"
	"burin/agent/words"
	"burin/blenderlink"
)

// SceneInfo is the name of the tool that summarises the scene.
const SceneInfo = "get_scene_info"

// The summary's size limit in bytes, and the share of it that one list of names or one line may take. The facts
// about the selection can count on editBudget, and get more if the rows leave room.
const (
	summaryBudget = 4000
	editBudget    = 1800
	listBudget    = 200
	rowBudget     = 500
)

type survey struct {
	Version, File, Scene, Mode, Engine, Camera, Active string

	Scenes, Matched int
	// Passed counts the objects on the rows before the first of Rows.
	Passed                           int
	Frames                           [3]int
	Resolution                       [2]int
	Cursor                           vector
	FPS                              float64
	UnitScale                        float64 `json:"unit_scale"`
	Selected, Collections, Materials nameList
	Types                            map[string]int
	Lacks                            []string
	View                             *usersView
	Rows                             []sceneRow
	Edits                            []editFacts
	Recipes                          []recipeFacts
	Marks                            []markFacts
}

// sceneRow stands for one object, or for Count that are alike.
type sceneRow struct {
	Name, Type string
	Count      int
	Facts      [][2]any
}

// editFacts is what an edit of one selected object needs to know, the most important first.
type editFacts struct {
	Name  string
	Lines []string
}

type usersView struct {
	Projection, Shading string
	Local               bool
	Right, Up, Forward  vector
}

type vector [3]float64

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
				result := tool.Result{Text: s.describe(narrowed, page.Offset), HasMarks: len(s.Marks) > 0}
				result.Report = &tool.Report{Text: s.describeForPerson()}
				return result, err
			},
		}, err
	}}
}

func (s survey) describe(narrowed bool, offset int) string {
	if narrowed {
		heading := words.Count(s.Matched, "match") + "\n"
		return strings.TrimSpace(heading + s.rowsWithin(summaryBudget-len(heading), offset))
	}
	overview := s.overview()
	room := summaryBudget - len(overview)
	rows := s.rowsWithin(room-len(s.editsWithin(min(editBudget, room/2))), offset)
	return strings.TrimSpace(overview + rows + s.editsWithin(room-len(rows)))
}

// describeForPerson only says what was read, since the scene itself is in sight.
func (s survey) describeForPerson() string {
	read := nameList{Count: s.Matched - s.Passed}
	for _, row := range s.Rows[:min(len(s.Rows), 12)] {
		read.First = append(read.First, row.Name)
	}
	if read.First == nil {
		return "No objects."
	}
	return words.Count(read.Count, "object") + ": " + read.String()
}

func (s survey) rowsWithin(budget, offset int) string {
	footer := func(rows, objects int) string {
		if left := s.Matched - s.Passed - objects; left > 0 {
			return fmt.Sprintf("%d more objects left out: filter, or pass offset=%d\n", left, offset+rows)
		}
		return ""
	}
	text, objects := "", 0
	for i, row := range s.Rows {
		line := words.Clip(row.String(), rowBudget) + "\n"
		if len(text)+len(line)+len(footer(i+1, objects+row.Count)) > budget {
			return text + footer(i, objects)
		}
		text += line
		objects += row.Count
	}
	return text + footer(len(s.Rows), objects)
}

func (r sceneRow) String() string {
	line := r.Name + " " + r.Type
	if r.Count > 1 {
		line = fmt.Sprintf("%d× %s", r.Count, line)
	}
	for _, fact := range r.Facts {
		line += strings.TrimSuffix(fmt.Sprintf(" %v %s", fact[0], words.Value(fact[1])), " true")
	}
	return line
}

func (s survey) editsWithin(budget int) string {
	const cut = "  (get_object_info has the rest)\n"
	text := ""
	for _, edit := range s.Edits {
		heading := "Selected object " + edit.Name + ":\n"
		for _, line := range edit.Lines {
			line = heading + "  " + words.Clip(line, rowBudget) + "\n"
			if len(text)+len(line)+len(cut) > budget {
				if text == "" {
					return ""
				}
				return text + cut
			}
			text += line
			heading = ""
		}
	}
	return text
}

func (v vector) String() string { return words.Value([]any{v[0], v[1], v[2]}) }

// direction names the nearest axis, and adds the exact direction if that differs.
func (v vector) direction() string {
	nearest := 0
	for axis := range v {
		if math.Abs(v[axis]) > math.Abs(v[nearest]) {
			nearest = axis
		}
	}
	name := "+" + "XYZ"[nearest:nearest+1]
	if v[nearest] < 0 {
		name = "-" + name[1:]
	}
	if math.Abs(v[nearest]) == 1 {
		return name
	}
	return "nearest " + name + " " + v.String()
}

func (v usersView) String() string {
	text := v.Projection + ", " + v.Shading
	if v.Local {
		text += ", local view"
	}
	const directions = "%s; screen right is %s, up is %s, away is %s"
	return fmt.Sprintf(directions, text, v.Right.direction(), v.Up.direction(), v.Forward.direction())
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
		", mode %s, frame %d of %d-%d at %g fps, %s %dx%d, camera %s",
		s.Mode,
		s.Frames[0],
		s.Frames[1],
		s.Frames[2],
		s.FPS,
		s.Engine,
		s.Resolution[0],
		s.Resolution[1],
		words.Clip(cmp.Or(s.Camera, "none"), 60),
	)
	if s.UnitScale != 1 {
		fmt.Fprintf(&text, ", 1 unit = %g m", s.UnitScale)
	}
	if len(s.Lacks) > 0 {
		text.WriteString("\nThis Blender lacks " + strings.Join(s.Lacks, ", "))
	}
	if s.View != nil {
		text.WriteString("\nUser's view: " + s.View.String())
	}
	if s.Cursor != (vector{}) {
		text.WriteString("\n3D cursor at " + s.Cursor.String())
	}
	text.WriteString(describeMarks(s.Marks))
	text.WriteString(describeRecipes(s.Recipes))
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
