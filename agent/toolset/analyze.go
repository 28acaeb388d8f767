package toolset

import (
	"fmt"
	"slices"
	"strings"

	"burin/agent/tool"
	"burin/agent/words"
	"burin/blenderlink"
)

// usualAreas run when no focus is given.
var usualAreas = []area{geometryArea, lightingArea, compositionArea, materialsArea, performanceArea}

// focusAreas run only when they are asked for.
var focusAreas = []area{renderArea, cleanupArea, animationArea, rigArea, printArea}

// An area is one focus of analyze_scene.
type area struct {
	name string
	// function is the kit's, and returns a report.
	function string
	// more, if set, adds what Go measures.
	more   func(*tool.Job, *report) error
	checks []check
	kinds  []findingKind
}

// A check words one of a report's counts, with %s for the number and its noun if they matter. Zero is left out.
type check struct{ key, noun, format string }

// A findingKind words the findings of one kind.
type findingKind struct {
	kind      string
	cost      int
	what, fix string
}

// What a kind of finding takes off its area's score of 100, once however many objects it names.
const (
	serious = 40
	warning = 20
	minor   = 5
)

// A report is what an area found and what it looked at. The kit's side is analysis/report.py.
type report struct {
	Findings []finding
	Checked  map[string]int
}

type finding struct {
	Kind     string
	Subjects []string
	Detail   string
}

func (r *report) add(kind, detail string, subjects ...string) {
	r.Findings = append(r.Findings, finding{Kind: kind, Subjects: subjects, Detail: detail})
}

func (f finding) String() string {
	names := strings.Join(f.Subjects, " and ")
	if names == "" || f.Detail == "" {
		return names + f.Detail
	}
	return names + " (" + f.Detail + ")"
}

func (s Setup) analyzeScene() tool.Tool {
	return tool.Tool{
		ToolSpec: spec("analyze_scene"),
		Plan: tool.Typed(func(a struct{ Focus string }) (tool.Plan, error) {
			chosen, err := chooseAreas(a.Focus)
			return tool.Plan{Run: func(job *tool.Job) (tool.Result, error) { return analyze(job, chosen) }}, err
		}),
	}
}

func chooseAreas(focus string) ([]area, error) {
	if focus == "" {
		return usualAreas, nil
	}
	for _, a := range slices.Concat(usualAreas, focusAreas) {
		if a.name == focus {
			return []area{a}, nil
		}
	}
	return nil, fmt.Errorf("there is no focus %q; leave it out to run the usual areas", focus)
}

func analyze(job *tool.Job, chosen []area) (tool.Result, error) {
	var sections []string
	shown := &tool.Report{}
	for _, a := range chosen {
		found, err := a.measure(job)
		if err != nil {
			return tool.Result{Text: strings.Join(sections, "\n")}, err
		}
		sections = append(sections, a.describe(found))
		shown.Reviews = append(shown.Reviews, a.review(found))
	}
	return tool.Result{Text: strings.Join(sections, "\n"), Report: shown}, nil
}

func (a area) measure(job *tool.Job) (report, error) {
	found := report{Checked: map[string]int{}}
	err := job.Query(blenderlink.Call{Function: a.function, Arguments: object{}, Seconds: slowKitSeconds}, &found)
	if err == nil && a.more != nil {
		err = a.more(job, &found)
	}
	return found, err
}

// describe gives the score, a line for each kind of finding, and what was checked.
func (a area) describe(found report) string {
	byKind := map[string][]string{}
	for _, f := range found.Findings {
		byKind[f.Kind] = append(byKind[f.Kind], f.String())
	}
	lines := ""
	for _, k := range a.kinds {
		if entries := byKind[k.kind]; entries != nil {
			lines += k.describe(entries) + "\n"
		}
	}
	return fmt.Sprintf("%s %d/100\n%sChecked %s.", a.name, a.score(found), lines, a.describeChecks(found))
}

func (a area) score(found report) int {
	score := 100
	for _, k := range a.kinds {
		if found.has(k.kind) {
			score -= k.cost
		}
	}
	return max(score, 0)
}

func listEntries(entries []string) string {
	return nameList{Count: len(entries), First: entries[:min(len(entries), 8)]}.within(400)
}

func (k findingKind) describe(entries []string) string {
	line := "- " + k.what + ": " + listEntries(entries)
	if k.fix != "" {
		line += ". Fix: " + k.fix
	}
	return line
}

func (a area) describeChecks(found report) string {
	var done []string
	for _, c := range a.checks {
		if count := found.Checked[c.key]; count > 0 {
			done = append(done, strings.Replace(c.format, "%s", words.Count(count, c.noun), 1))
		}
	}
	if done == nil && found.has("unchecked") {
		return "nothing"
	}
	if done == nil {
		return "nothing, since the scene has nothing of this kind"
	}
	return strings.Join(done, "; ")
}
