package style

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Fit cuts or pads a line to exactly this width.
func Fit(line string, width int) string {
	have := ansi.StringWidth(line)
	if have > width {
		line = ansi.Truncate(line, width, "…")
		have = ansi.StringWidth(line)
	}
	return line + strings.Repeat(" ", max(0, width-have))
}

// Spread puts left and right at the ends of a line. If both do not fit, left is cut.
func Spread(left, right string, width int) string {
	room := width - ansi.StringWidth(right) - 1
	if right == "" || room < 4 {
		return Fit(left, width)
	}
	return Fit(left, room) + " " + right
}

// Wrap breaks text into styled lines. The first starts with lead, and the rest are indented as far.
func Wrap(lead, text string, textStyle lipgloss.Style, width int) []string {
	indent := ansi.StringWidth(lead)
	lines := strings.Split(ansi.Wrap(text, max(1, width-indent), ""), "\n")
	for i, line := range lines {
		lines[i] = lead + textStyle.Render(line)
		lead = strings.Repeat(" ", indent)
	}
	return lines
}

// WrapStyled breaks text that has styles of its own between words. Each line can be drawn alone.
func WrapStyled(styled string, width int) []string {
	return strings.Split(lipgloss.Wrap(styled, max(1, width), ""), "\n")
}

// BreakLines breaks styled code at the edge, keeping all its spaces. Each line can be drawn alone.
func BreakLines(styled string, width int) []string {
	var broken strings.Builder
	writer := lipgloss.NewWrapWriter(&broken) // ends a style at a line end, and starts it again on the next line
	_, _ = writer.Write([]byte(ansi.Hardwrap(styled, max(1, width), true)))
	_ = writer.Close() // a strings.Builder cannot fail
	return strings.Split(broken.String(), "\n")
}

// Heading is a rule with a title in it.
func (t Theme) Heading(title string, width int) string {
	title = ansi.Truncate(title, max(0, width-4), "…")
	rest := strings.Repeat("─", max(0, width-3-lipgloss.Width(title)))
	return t.Rule.Render("─ ") + title + t.Rule.Render(" "+rest)
}
