// Package plain keeps text from models, scenes and services from acting on a terminal.
package plain

import (
	"regexp"
	"strings"
	"unicode"
)

// Text drops control characters, keeping line ends and tabs. It works on pieces of a stream too.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		reorders := (r >= 0x202A && r <= 0x202E) || (r >= 0x2066 && r <= 0x2069)
		if reorders || (unicode.IsControl(r) && r != '\n' && r != '\t') {
			return -1
		}
		return r
	}, text)
}

// Block is Text with tabs as spaces, so that widths can be measured.
func Block(text string) string { return strings.ReplaceAll(Text(text), "\t", "    ") }

// Line is Text on one line.
func Line(text string) string { return strings.Join(strings.Fields(Text(text)), " ") }

var sequence = regexp.MustCompile("\x1b\\[[0-9;]*m|\x1b\\][^\x07\x1b\n]*(\x07|\x1b\\\\)")

// Styled is Block for a renderer's output: it keeps colours and emphasis, and drops links.
func Styled(text string) string {
	var out strings.Builder
	end := 0
	for _, span := range sequence.FindAllStringIndex(text, -1) {
		out.WriteString(Block(text[end:span[0]]))
		if end = span[1]; text[span[0]+1] == '[' {
			out.WriteString(text[span[0]:end])
		}
	}
	out.WriteString(Block(text[end:]))
	return out.String()
}
