package markdown_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"burin/tui/markdown"
	"burin/tui/plain"
	"burin/tui/style"
)

const sample = "# The *ship*\n\nAn <Object> &amp; a [link](http://a.b), 2 \\* `a_b`.\nNext line.\n\n" +
	"9. nine\n10. ten, which is long enough to wrap\n    - inner\n\n> quoted\n\n---\n\n```python\nif a:\n    b()\n```\n\n" +
	"| Part | Faces |\n|---|--:|\n| The hull, with its many small plates | 12 |\n"

const shown = `The ship

An <Object> & a link
(http://a.b), 2 * a_b.
Next line.

9. nine
10. ten, which is long enough
    to wrap
    • inner

│ quoted

──────────────────────────────

  if a:
      b()

Part                     Faces
──────────────────────────────
The hull, with its many     12
small plates`

func TestEachKindOfBlockIsLaidOut(t *testing.T) {
	if got := ansi.Strip(strings.Join(markdown.Lines(style.For(true), sample, 30), "\n")); got != shown {
		t.Fatalf("got:\n%s", got)
	}
}

func TestEmphasisCarriesOverALineEnd(t *testing.T) {
	got := strings.Join(markdown.Lines(style.For(true), "a **bold span** z", 7), "|")
	if want := "a \x1b[1mbold\x1b[m|\x1b[1mspan\x1b[m z"; got != want {
		t.Fatalf("%q", got)
	}
}

func FuzzMarkdownStaysText(f *testing.F) {
	f.Add(sample, 12)
	f.Add("&#27;[2J [&#x1b;](&#27;) ```\n> > 1. 椅子\n\n|a|b|\n|-|-|\n||", 1)
	f.Fuzz(func(t *testing.T, source string, width int) {
		// In a theme without paints, bold and italic are all the sequences that there may be.
		emphasis := strings.NewReplacer("\x1b[m", "", "\x1b[1m", "", "\x1b[3m", "", "\x1b[1;3m", "", "\x1b[3;1m", "")
		for _, line := range markdown.Lines(style.Theme{}, source, width%200) {
			if bare := emphasis.Replace(line); bare != plain.Block(bare) || strings.Contains(bare, "\n") {
				t.Fatalf("%q", line)
			}
		}
	})
}
