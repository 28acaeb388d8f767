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

var (
	hyperlink = regexp.MustCompile("\x1b]8;[^\a\x1b]*(\a|\x1b\\\\)")
	colours   = regexp.MustCompile(`^\[[0-9;]*m`)
)

// Styled is Text for the output of a renderer: colours stay, and hyperlinks and all other sequences go.
func Styled(rendered string) string {
	pieces := strings.Split(hyperlink.ReplaceAllString(rendered, ""), "\x1b")
	for i, piece := range pieces {
		pieces[i] = Text(piece)
		if i > 0 && colours.MatchString(piece) {
			pieces[i] = "\x1b" + pieces[i]
		}
	}
	return strings.Join(pieces, "")
}
