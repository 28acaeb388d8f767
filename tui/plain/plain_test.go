package plain

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzFilters(f *testing.F) {
	f.Add("\x1b[31mred\x1b]8;;http://a\x1b\\link\x9b\u009b\r\a\u202e")
	f.Add("\x1b\x1b[m[2J")
	f.Fuzz(func(t *testing.T, text string) {
		for _, clean := range []string{Text(text), Line(text), Block(text)} {
			acts := strings.ContainsFunc(
				clean,
				func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' },
			)
			if acts || !utf8.ValidString(clean) {
				t.Fatalf("%q became %q", text, clean)
			}
		}
	})
}
