package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"burin/agent/chat"
)

// Report is a result as a person reads it. A result has one only where its Text is meant for the model.
type Report struct {
	Text string `json:"text,omitempty"`
	// Warnings name what is probably not as it was meant.
	Warnings []string `json:"warnings,omitempty"`
	Reviews  []Review `json:"reviews,omitempty"`
	// Assets are the ids of what a search found, in the order of their numbers.
	Assets []string `json:"assets,omitempty"`
	// Changes is the receipt of this call alone.
	Changes []string `json:"changes,omitempty"`
}

// ForPerson returns the result's Report, or one that holds its Text if that suits a person too.
func (r Result) ForPerson() Report {
	if r.Report != nil {
		return *r.Report
	}
	return Report{Text: r.TextWithoutReceipt()}
}

// Problem tells a person in one line why a call did not succeed.
func (r Result) Problem() string {
	line, _, _ := strings.Cut(cmp.Or(r.Cause, r.ForPerson().Text), "\n")
	return line
}

// String is the report as plain text, without the changes.
func (r Report) String() string {
	lines := append([]string{r.Text}, r.Warnings...)
	for _, review := range r.Reviews {
		lines = append(lines, fmt.Sprintf("%s %d/100", review.Area, review.Score))
		for _, finding := range review.Findings {
			lines = append(lines, strings.TrimSpace(finding.Prompt()))
		}
	}
	return joinLines(lines...)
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
