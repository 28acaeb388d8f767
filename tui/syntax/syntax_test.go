package syntax_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"burin/tui/plain"
	"burin/tui/style"
	"burin/tui/syntax"
)

func TestEachKindOfTokenHasItsColour(t *testing.T) {
	theme := style.Theme{Accent: "K", Muted: "C", Good: "S", Blue: "N"}
	line := `for x1 in range(2.5): a.set(f"it's # \" in") # or 'not'`
	want := `<K:for> x1 <K:in> <N:range>(<N:2.5>): a.set(<S:f"it's # \" in">) <C:# or 'not'>`
	marked := strings.NewReplacer("\x1b[m", ">", "\x1b[Km", "<K:", "\x1b[Cm", "<C:", "\x1b[Sm", "<S:", "\x1b[Nm", "<N:")
	if got := marked.Replace(syntax.Python(theme, line)); got != want {
		t.Fatalf("\n got %s\nwant %s", got, want)
	}
}

func FuzzColouringKeepsTheText(f *testing.F) {
	f.Add(`print(r'\', "é\`)
	f.Fuzz(func(t *testing.T, text string) {
		if line := plain.Line(
			text,
		); utf8.ValidString(line) &&
			ansi.Strip(syntax.Python(style.For(true), line)) != line {
			t.Fatalf("%q", syntax.Python(style.For(true), line))
		}
	})
}
