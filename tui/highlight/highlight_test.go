package highlight

import (
	"testing"

	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/charmbracelet/x/ansi"

	"burin/tui/plain"
	"burin/tui/style"
)

func TestChromaKnowsEachLanguageByOurName(t *testing.T) {
	for _, name := range languages {
		if lexer := lexers.Get(name); lexer == nil || lexer.Config().Name != name {
			t.Errorf("%s finds the lexer %v", name, lexer)
		}
	}
}

func FuzzColouringKeepsTheCode(f *testing.F) {
	f.Add("# The *ship* <a> &amp; `b\\.` ~2\n{\"a\": [1, 'é']} // c\n@@ -1 @@\nexport A=\"$B\" '''")
	theme := style.On(style.Dark)
	f.Fuzz(func(t *testing.T, code string) {
		code = plain.Block(code)
		for _, language := range append([]string{"jsonata", "jungle", "unheard-of"}, languages...) {
			if got := ansi.Strip(Code(theme, language, code)); got != code {
				t.Fatalf("%s turned %q into %q", language, code, got)
			}
		}
	})
}
