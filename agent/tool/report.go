package tool

import (
	"encoding/json"
	"strings"

	"burin/agent/chat"
)

// Report is a result as a person reads it. A result has one only where its Text is meant for the model.
type Report struct {
	Text    string   `json:"text,omitempty"`
	Reviews []Review `json:"reviews,omitempty"`
}

// Review is what the check of one area found, such as geometry or lighting.
type Review struct {
	Area     string    `json:"area"`
	Score    int       `json:"score"`
	Checked  string    `json:"checked"`
	Findings []Finding `json:"findings,omitempty"`
}

// Finding is one kind of fault, with all that have it.
type Finding struct {
	Heading  string `json:"heading"`
	Subjects string `json:"subjects"`
	Serious  bool   `json:"serious,omitempty"`
	// Advice is empty for a mere remark, which has nothing to fix.
	Advice string `json:"advice,omitempty"`
	// Fix follows the advice with no model. It is nil where that takes judgement.
	Fix *chat.ToolCall `json:"fix,omitempty"`
}

// String names the fault and those that have it.
func (f Finding) String() string {
	if f.Subjects == "" {
		return f.Heading
	}
	return f.Heading + ": " + f.Subjects
}

// Prompt asks a model to fix the fault.
func (f Finding) Prompt() string { return f.String() + ". " + f.Advice }

// Faults returns the findings that can be fixed, in the order in which they are numbered.
func (r *Report) Faults() (faults []Finding) {
	if r == nil {
		return nil
	}
	for _, review := range r.Reviews {
		for _, finding := range review.Findings {
			if finding.Advice != "" {
				faults = append(faults, finding)
			}
		}
	}
	return faults
}

func (r *Runner) redactReport(report *Report) *Report {
	if report == nil {
		return nil
	}
	text, _ := json.Marshal(report)
	var redacted Report
	_ = json.Unmarshal([]byte(r.WithoutSecrets(string(text))), &redacted) // a secret is replaced inside a string
	return &redacted
}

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

// Title is Purpose for a person, who does not know the tools' names.
func Title(call chat.ToolCall) string {
	title, known := titles[call.Name]
	if !known {
		return Purpose(call)
	}
	if stated := statedPurpose(call); stated != "" {
		return stated
	}
	return strings.TrimSuffix(title+": "+subject(call), ": ")
}
