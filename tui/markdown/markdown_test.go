package markdown_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"burin/tui/markdown"
	"burin/tui/plain"
	"burin/tui/style"
)

var theme = style.On(style.Dark)

// shown returns what a reader sees, without colours and padding.
func shown(source string, width int) string {
	lines := markdown.Lines(theme, source, width)
	for i, line := range lines {
		lines[i] = strings.TrimRight(ansi.Strip(line), " ")
	}
	return strings.Join(lines, "\n")
}

const sample = "# The *ship*\n\nAn <Object> &amp; a [link](http://a.b), 2 \\* `a_b`.\nNext line.\n\n" +
	"9. nine\n10. ten, which is long enough to wrap\n    - inner\n\n> quoted\n\n---\n\n" +
	"- [x] done\n- [ ] open\n\n```python\nif a:\n    b()\n```\n\n" +
	"| Part | Faces |\n|---|--:|\n| The hull, with its many small plates | 12 |\n"

func TestEachKindOfBlockIsLaidOut(t *testing.T) {
	const want = `The ship

An <Object> & a link
(http://a.b), 2 * a_b.
Next line.

9. nine
10. ten, which is long enough
    to wrap
    • inner

│ quoted

──────────────────────────────

[✓] done
[ ] open

  if a:
      b()

 Part                 │ Faces
──────────────────────┼───────
 The hull, with its   │    12
 many small plates    │`
	if got := shown(sample, 30); got != want {
		t.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestTextIsShownAsWritten(t *testing.T) {
	for source, want := range map[string]string{
		"<div>\n<Object> <!-- a -->":  "<div>\n<Object> <!-- a -->",
		"~2 m by~3 m, ~~gone~~":       "~2 m by~3 m, gone",
		"a?x=1&copy=2 &amp;lt;":       "a?x=1&copy=2 &lt;",
		"`\\.001 &lt;` \\\\\\\\host":  `\.001 &lt; \\host`,
		"![plan](plan.png)":           "plan (plan.png)",
		"&#27;[8ma &#x1b;]8;;b&#7;c":  "[8ma ]8;;bc",
		"`&#27;[8m` ~~&amp;#27;[8m~~": "&#27;[8m &#27;[8m",
		"|a|\n|-|\n|`\\.1` &amp;lt;|": `\.1 &lt;`,
	} {
		if got := shown(source, 40); !strings.Contains(got, want) {
			t.Errorf("%q shows as %q, want %q", source, got, want)
		}
	}
}

func TestCodeIsColouredByItsLanguage(t *testing.T) {
	for _, c := range []struct{ language, code, want string }{
		{"json", `{"faces": 12}`, theme.Blue.Render("12")},
		{"GLSL", "uniform vec3 tint;", theme.Accent.Render("uniform")},
		{"c#", "public class Door {}", theme.Accent.Render("public")},
		{"diff", "-old\n+new", theme.Good.Render("+new")},
		{"shell", "ls # all", theme.Muted.Render("# all")},
		{"py", "'''one\ntwo'''", theme.Good.Render("two'''")},
		{"unheard-of", "if 1", "  if 1"},
	} {
		got := strings.Join(markdown.Lines(theme, "```"+c.language+"\n"+c.code+"\n```", 42), "\n")
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: %q lacks %q", c.language, got, c.want)
		}
	}
}

func TestATableKeepsItsWordsWholeAtAnyWidth(t *testing.T) {
	const table = "| Object | Triangles | Material | Notes |\n|-|-:|-|-|\n" +
		"| Hull | 12,400 | Steel | Has many overlapping plates |\n| Mast | 300 | Oak | Fine |\n"
	for width := 12; width <= 100; width++ {
		got := shown(table, width)
		for _, word := range []string{"Object", "Triangles", "Material", "12,400", "overlapping", "Fine"} {
			if !strings.Contains(got, word) {
				t.Fatalf("at %d columns %q is broken:\n%s", width, word, got)
			}
		}
	}
}

func TestALongTableRepeatsItsHeadingsInEachBlock(t *testing.T) {
	var splitter markdown.Splitter
	blocks := splitter.Write("| Part | Faces |\n|---|--:|\n")
	for i := range 300 {
		blocks = append(blocks, splitter.Write(fmt.Sprintf("| Plate%d | 12 |\n", i))...)
	}
	rows := 0
	for _, block := range append(blocks, splitter.Tail()) {
		got := shown(block.Source, 42)
		rows += strings.Count(got, "Plate")
		if !strings.Contains(got, "Faces") || strings.Contains(got, "|") {
			t.Fatalf("a block is no table:\n%s", got)
		}
	}
	if len(blocks) < 2 || rows != 300 {
		t.Fatalf("%d finished blocks with %d rows, want several with 300", len(blocks), rows)
	}
}

func TestAShortFenceDoesNotCloseALongOne(t *testing.T) {
	var splitter markdown.Splitter
	if blocks := splitter.Write("````md\n```\n\ntext\n```\n````\n"); len(blocks) > 0 {
		t.Fatalf("the code block was cut: %+v", blocks)
	}
}

func TestEmphasisCarriesOverALineEnd(t *testing.T) {
	lines := markdown.Lines(theme, "a **bold span** z", 7)
	if len(lines) != 2 || !strings.Contains(lines[1], "\x1b[1mspan") {
		t.Fatalf("got %q", lines)
	}
}

func FuzzMarkdownStaysText(f *testing.F) {
	f.Add(sample, 12)
	f.Add("&#27;[8m [&#x1b;](&#27;) ```\n> > 1. 椅子\n\n|a|b|\n|-|-|\n||", 1)
	colours := regexp.MustCompile("\x1b\\[[0-9;]*m")
	f.Fuzz(func(t *testing.T, source string, width int) {
		var splitter markdown.Splitter
		for _, block := range slices.Concat(splitter.Write(source), []markdown.Block{splitter.Tail()}) {
			for _, line := range markdown.Lines(theme, block.Source, width%200) {
				bare := colours.ReplaceAllString(line, "")
				if bare != plain.Block(bare) || strings.Contains(bare, "\n") || strings.Contains(line, "\x1b[8m") {
					t.Fatalf("more than text and colours: %q", line)
				}
			}
		}
	})
}
