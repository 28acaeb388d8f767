package style

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

const reset = "\x1b[m"

// Fit cuts or pads a line to exactly this width.
func Fit(line string, width int) string {
	have := ansi.StringWidth(line)
	if have > width {
		line = ansi.Truncate(line, width, "…")
		have = ansi.StringWidth(line)
	}
	return line + strings.Repeat(" ", max(0, width-have))
}

// Spread puts left and right at the ends of a line. Left gives way first.
func Spread(left, right string, width int) string {
	room := width - ansi.StringWidth(right) - 1
	if right == "" || room < 4 {
		return Fit(left, width)
	}
	return Fit(left, room) + " " + right
}

// Wrap breaks text into painted lines. The first starts with lead, and the rest are indented as far.
func Wrap(lead, text string, paint lipgloss.Style, width int) []string {
	indent := ansi.StringWidth(lead)
	lines := strings.Split(ansi.Wrap(text, max(1, width-indent), ""), "\n")
	for i, line := range lines {
		lines[i], lead = lead+paint.Render(line), strings.Repeat(" ", indent)
	}
	return lines
}

// Lines splits painted text so that each line stands alone: a paint that crosses a line end is closed and opened again.
func Lines(painted string) []string {
	lines, open := strings.Split(painted, "\n"), ""
	for i, line := range lines {
		lines[i], open = open+line, ""
		if at := strings.LastIndex(lines[i], "\x1b["); at >= 0 && !strings.HasPrefix(lines[i][at:], reset) {
			open = lines[i][at : at+strings.IndexByte(lines[i][at:], 'm')+1]
			lines[i] += reset
		}
	}
	return lines
}

// Heading is a rule with a title in it.
func (t Theme) Heading(title string, width int) string {
	title = ansi.Truncate(title, max(0, width-4), "…")
	return t.Rule.Render("─ ") + title + t.Rule.Render(" "+strings.Repeat("─", max(0, width-3-ansi.StringWidth(title))))
}

// Fill puts a background behind a line that has styles of its own, each of which ends by resetting all colours.
func Fill(line string, background lipgloss.Style) string {
	var filled strings.Builder
	for part := range strings.SplitSeq(line, reset) {
		filled.WriteString(background.Render(part))
	}
	return filled.String()
}
