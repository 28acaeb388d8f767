package transcript

import (
	"fmt"

	"burin/agent/tool"
	"burin/tui/plain"
	"burin/tui/style"
)

// FixEffect says what /fix does about a finding.
func FixEffect(finding tool.Finding) string {
	if finding.Fix == nil {
		return "drafts a prompt"
	}
	return "applies it"
}

// ReportLines draws a result for a person: its text and warnings, and then its findings, numbered for /fix.
func ReportLines(theme style.Theme, result *tool.Result, width int) (lines []string) {
	report, textStyle := result.ForPerson(), style.Plain
	if result.Status == tool.Failed && result.Line == 0 {
		textStyle = theme.Bad
	}
	if report.Text != "" {
		lines = style.Wrap("  ", plain.Block(report.Text), textStyle, width)
	}
	for _, warning := range report.Warnings {
		lines = append(lines, style.Wrap(theme.Warn.Render("  ? "), plain.Line(warning), theme.Warn, width)...)
	}
	number := 0
	for _, review := range report.Reviews {
		title := style.Bold.Render(plain.Line(review.Area)) + fmt.Sprintf(" %d/100", review.Score)
		lines = append(lines, style.Fit("  "+title, width))
		for _, finding := range review.Findings {
			text := plain.Line(finding.String())
			if finding.Advice == "" {
				lines = append(lines, style.Wrap("     ", text, theme.Muted, width)...)
				continue
			}
			number++
			severity := theme.Warn
			if finding.Serious {
				severity = theme.Bad
			}
			lines = append(
				lines,
				style.Wrap(severity.Render(fmt.Sprintf("%3d. ", number)), text, style.Plain, width)...)
			advice := fmt.Sprintf("%s /fix %d %s.", plain.Line(finding.Advice), number, FixEffect(finding))
			lines = append(lines, style.Wrap("     ", advice, theme.Muted, width)...)
		}
		if len(review.Findings) == 0 { // a full score says little without this
			lines = append(lines, style.Wrap("     ", "Checked "+plain.Line(review.Checked)+".", theme.Muted, width)...)
		}
	}
	return lines
}
