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

// BoxFrame is how many columns of a Box go to its border and padding.
const BoxFrame = 4

// Box draws a border around lines, with a title in its top edge.
func (t Theme) Box(title string, lines []string, width int) []string {
	border := lipgloss.RoundedBorder()
	top := t.Rule.Render(border.TopLeft) + t.Heading(title, width-2) + t.Rule.Render(border.TopRight)
	box := Plain.Border(border, false, true, true).BorderForeground(t.Rule.GetForeground()).Padding(0, 1).Width(width)
	return append([]string{top}, strings.Split(box.Render(strings.Join(lines, "\n")), "\n")...)
}

// Fill puts a background behind a line that has styles of its own, each of which ends by resetting all colours.
func Fill(line string, background lipgloss.Style) string {
	var filled strings.Builder
	for part := range strings.SplitSeq(line, reset) {
		filled.WriteString(background.Render(part))
	}
	return filled.String()
}
