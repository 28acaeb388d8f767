package recipe_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"burin/agent/recipe"
)

// check is repeatable, unless the command line gives a seed.
func check(t *testing.T, property func(*rapid.T)) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "7")
	}
	_ = flag.Set("rapid.nofailfile", "true")
	rapid.Check(t, property)
}

func TestMerge(t *testing.T) {
	// A space stands for a line break.
	cases := []struct{ name, base, wanted, other, merged, clash string }{
		{"neighbours", "A=2 B=1", "A=1 B=1", "A=2 B=5", "A=1 B=5", ""},
		{"the same line", "A=2 B=1", "A=1 B=1", "A=3 B=5", "A=1 B=5", "A=3"},
		{"the same change", "A=2 B=1", "A=1 B=1", "A=1 B=5", "A=1 B=5", ""},
		{"a removal next to an addition", "a stamp ", "a", "a stamp b ", "a b ", ""},
		{"an addition within a removal", "a one two", "a", "a one b two", "a b", ""},
		{"two additions at one place", "a c", "a old c", "a new c", "a old new c", ""},
		{"a line that is back already", "a c", "a old c", "a old new c", "a old new c", ""},
		{"a changed line goes", "a stamp(1)", "a", "a b stamp(2)", "a b", "stamp(2)"},
		{"a removed line changes", "A=2 b", "A=1 b", "b", "A=1 b", "A=2"},
		{"a moved line goes", "a stamp b c d", "a b c d", "a b c d stamp", "a b c d", ""},
		{"a line comes back among changed ones", "A=1 B=1", "A=1 x B=1", "n A=2 B=2", "n A=2 x B=2", ""},
		{"CRLF", "a\r b\r ", "a ", "c a b ", "c a ", ""},
	}
	lines := strings.NewReplacer(" ", "\n").Replace
	for _, c := range cases {
		merged, clashes := recipe.Merge(lines(c.base), lines(c.wanted), lines(c.other))
		var texts []string
		for _, clash := range clashes {
			texts = append(texts, clash.Text)
		}
		if merged != lines(c.merged) || strings.Join(texts, " ") != c.clash {
			t.Errorf("%s: got %q with %q, want %q with %q", c.name, merged, texts, lines(c.merged), c.clash)
		}
	}
}

// Each side keeps, changes or removes each line, or adds one behind it.
func TestMergeKeepsBothSidesAndClashesOnlyOnOneLine(t *testing.T) {
	const keep, change, remove, add = 0, 1, 2, 3
	check(t, func(t *rapid.T) {
		var base, ours, theirs, want []string
		wantedClashes := 0
		last := map[string]int{}
		for i := range rapid.IntRange(1, 20).Draw(t, "lines") {
			name := strings.Repeat(string(rune('a'+i)), 8)
			line := name + " = 0"
			draw := func(side string) (becomes, added []string) {
				edit := rapid.IntRange(keep, add).Draw(t, side)
				if edit == remove && last[side] == add || edit == add && last[side] == remove {
					edit = keep // a removal beside an addition cannot be told from a change
				}
				if edit != change {
					last[side] = edit
				}
				switch edit {
				case change:
					return []string{name + " = " + side}, nil
				case remove:
					return nil, nil
				case add:
					return []string{line}, []string{fmt.Sprintf("%s(%d)", side, i)}
				}
				return []string{line}, nil
			}
			our, weAdd := draw("ours")
			their, theyAdd := draw("theirs")
			base, ours, theirs = append(
				base,
				line,
			), slices.Concat(
				ours,
				our,
				weAdd,
			), slices.Concat(
				theirs,
				their,
				theyAdd,
			)
			winner := our
			if slices.Contains(our, line) {
				winner = their
			} else if !slices.Contains(their, line) && !slices.Equal(our, their) {
				wantedClashes++
			}
			want = slices.Concat(want, winner, weAdd, theyAdd)
		}
		text := func(lines []string) string { return strings.Join(lines, "\n") }
		merged, clashes := recipe.Merge(text(base), text(ours), text(theirs))
		if merged != text(want) || len(clashes) != wantedClashes {
			t.Fatalf("got %q with %v, want %q with %d clashes", merged, clashes, text(want), wantedClashes)
		}
	})
}

func TestMergeWithAnUnchangedSideGivesTheOther(t *testing.T) {
	script := rapid.Map(
		rapid.SliceOfN(rapid.SampledFrom([]string{"\n", "a\n", "b\n", "    a\n", "ab\n"}), 1, 150),
		func(lines []string) string { return strings.Join(lines, "") },
	)
	check(t, func(t *rapid.T) {
		base, changed := script.Draw(t, "base"), script.Draw(t, "changed")
		for _, sides := range [][2]string{{base, changed}, {changed, base}, {changed, changed}} {
			if merged, clashes := recipe.Merge(base, sides[0], sides[1]); merged != changed || clashes != nil {
				t.Fatalf("got %q with %v for %q", merged, clashes, sides)
			}
		}
	})
}
