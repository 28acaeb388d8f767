package recipe_test

import (
	"strings"
	"testing"

	"burin/agent/recipe"
)

const bolts = "COUNT = 12\nplate = kit.add('cube', 'Plate')\nbolt = kit.add('cylinder', 'Bolt')\nkit.repeat(bolt, COUNT)\n"

func TestEditsApplyInOrderWhateverTheLineEnds(t *testing.T) {
	edits := []recipe.Edit{{Old: "12\r\nplate", New: "14\r\nplate"}, {Old: "14", New: "16"}}
	got, err := recipe.Apply("\uFEFF"+strings.ReplaceAll(bolts, "\n", "\r\n"), edits)
	if want := strings.Replace(bolts, "12", "16", 1); err != nil || got != want {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestAnEditThatPicksNoOnePlaceShowsTheNearestLines(t *testing.T) {
	for old, want := range map[string]string{
		"kit.repeat( Bolt": "matches nowhere. The nearest lines are:\n   3| bolt = kit.add('cylinder', 'Bolt')\n   4| kit.rep",
		"kit.add":          "   2| plate = kit.add('cube', 'Plate')\n   3| bolt =",
		"COUNT":            "   1| COUNT = 12\n   4| kit.repeat",
		"":                 `empty "old"`,
	} {
		if _, err := recipe.Apply(
			bolts,
			[]recipe.Edit{{Old: old}},
		); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", old, err)
		}
	}
}

func FuzzApply(f *testing.F) {
	f.Add(bolts, "COUNT", "N")
	f.Add("aaa", "aa", "")
	f.Add("\n\n\n", "\n", "x")
	f.Add(bolts, "12", "16")
	f.Fuzz(func(t *testing.T, source, old, replacement string) {
		got, err := recipe.Apply(source, []recipe.Edit{{Old: old, New: replacement}})
		want := strings.ReplaceAll(recipe.Clean(source), recipe.Clean(old), recipe.Clean(replacement))
		if err == nil && got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
