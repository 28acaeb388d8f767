// Package style holds the chat's colours and its few layout helpers.
package style

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Paint is the parameters of one SGR sequence. It costs far less per frame than a lipgloss.Style.
type Paint string

// Paints that are the same in every theme, and survive NO_COLOR.
const (
	Bold     Paint = "1"
	Italic   Paint = "3"
	Reversed Paint = "7"
)

const reset = "\x1b[m"

// With returns both paints together.
func (p Paint) With(other Paint) Paint {
	if p == "" || other == "" || strings.Contains(string(";"+p+";"), string(";"+other+";")) {
		return cmp.Or(p, other)
	}
	return p + ";" + other
}

// On paints one line of text.
func (p Paint) On(text string) string {
	if text == "" || p == "" {
		return text
	}
	return "\x1b[" + string(p) + "m" + text + reset
}

// Theme is a set of paints that is readable on one kind of background.
type Theme struct {
	Dark                                       bool
	Accent, Muted, Rule, Good, Bad, Warn, Blue Paint
	Undone, Bar                                Paint
}

// For returns the theme for a dark or a light background.
func For(dark bool) Theme {
	if dark {
		return Theme{
			true,
			"38;5;215",
			"38;5;246",
			"38;5;239",
			"38;5;114",
			"38;5;210",
			"38;5;221",
			"38;5;111",
			"9;38;5;243",
			"48;5;236",
		}
	}
	return Theme{
		false,
		"38;5;166",
		"38;5;241",
		"38;5;250",
		"38;5;28",
		"38;5;160",
		"38;5;130",
		"38;5;25",
		"9;38;5;245",
		"48;5;254",
	}
}

// Mark returns the paint for a receipt line that starts with this character.
func (t Theme) Mark(mark byte) Paint {
	switch mark {
	case '+':
		return t.Good
	case '-':
		return t.Bad
	case '!':
		return t.Warn
	}
	return t.Blue
}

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
func Wrap(lead, text string, paint Paint, width int) []string {
	indent := ansi.StringWidth(lead)
	lines := strings.Split(ansi.Wrap(text, max(1, width-indent), ""), "\n")
	for i, line := range lines {
		lines[i], lead = lead+paint.On(line), strings.Repeat(" ", indent)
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
	return t.Rule.On("─ ") + title + t.Rule.On(" "+strings.Repeat("─", max(0, width-3-ansi.StringWidth(title))))
}
