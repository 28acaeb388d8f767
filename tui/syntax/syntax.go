// Package syntax colours Python. A general highlighter would load hundreds of grammars at every start of the program.
package syntax

import (
	"regexp"
	"slices"
	"strings"

	"burin/tui/style"
	"charm.land/lipgloss/v2"
)

// A longer line is data, and would be coloured again at every frame.
const longestLine = 1000

var (
	token    = regexp.MustCompile(`#.*|\b[rbfRBF]{0,2}["']|["']|\b\d[\w.]*|[\pL_][\pL\w]*`)
	keywords = strings.Fields(
		"False None True and as assert async await break class continue def del elif else except finally " +
			"for from global if import in is lambda nonlocal not or pass raise return try while with yield",
	)
	builtins = strings.Fields(
		"abs all any dict enumerate float getattr hasattr int isinstance len list max min next open " +
			"print range reversed round set setattr sorted str sum tuple zip",
	)
)

// Python paints one line without regard to the lines before it, so code that streams in costs only its new lines.
func Python(theme style.Theme, line string) string {
	if len(line) > longestLine {
		return line
	}
	var out strings.Builder
	for span := token.FindStringIndex(line); span != nil; span = token.FindStringIndex(line) {
		start, end := span[0], span[1]
		var paint lipgloss.Style
		switch word := line[start:end]; {
		case word[0] == '#':
			paint = theme.Muted
		case strings.ContainsAny(word, `"'`):
			paint, end = theme.Good, endOfString(line, end)
		case slices.Contains(keywords, word):
			paint = theme.Accent
		case word[0] <= '9' || (slices.Contains(builtins, word) && !strings.HasSuffix(line[:start], ".")):
			paint = theme.Blue
		}
		out.WriteString(line[:start] + paint.Render(line[start:end]))
		line = line[end:]
	}
	return out.String() + line
}

// endOfString returns where the string ends whose opening quote stands just before this position.
func endOfString(line string, position int) int {
	for quote := line[position-1]; position < len(line); position++ {
		switch line[position] {
		case '\\':
			position++
		case quote:
			return position + 1
		}
	}
	return len(line)
}
