// Package plain keeps text from models, scenes and services from acting on a terminal.
package plain

import (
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
