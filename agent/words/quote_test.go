package words_test

import (
	"testing"

	"burin/agent/words"
)

func TestAQuotedTextReadsAsItWasTyped(t *testing.T) {
	for text, want := range map[string]string{
		`kit.add("cube")`:        `"kit.add("cube")"`,
		`open C:\maps`:           `"open C:\maps"`,
		"one\r\n\ttwo\x1b":       `"one two"`,
		"größer, größer, größer": `"größer, größer,…"`,
	} {
		if got := words.Quote(text, 16); got != want {
			t.Errorf("%q gave %s, not %s", text, got, want)
		}
	}
}
