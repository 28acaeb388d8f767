package blendertest

import (
	"os"
	"strings"
	"testing"
)

// DocTable fails the test unless the page holds this table after the comment <!-- name -->.
// With UPDATE_DOCS set, it writes the table there instead.
func DocTable(t testing.TB, page, name string, rows [][]string) {
	t.Helper()
	table := ""
	for i, row := range rows {
		for _, cell := range row {
			table += "| " + strings.ReplaceAll(cell, "|", `\|`) + " "
		}
		table += "|\n"
		if i == 0 {
			table += strings.Repeat("|---", len(row)) + "|\n"
		}
	}
	text, err := os.ReadFile(page)
	Must(t, err)
	opening, closing := "<!-- "+name+" -->\n", "<!-- end -->"
	before, rest, _ := strings.Cut(string(text), opening)
	present, after, _ := strings.Cut(rest, closing)
	if os.Getenv("UPDATE_DOCS") != "" {
		Must(t, os.WriteFile(page, []byte(before+opening+table+closing+after), 0o644))
	} else if present != table {
		t.Fatalf("the table %q in %s is out of date: run the test with UPDATE_DOCS=1", name, page)
	}
}
