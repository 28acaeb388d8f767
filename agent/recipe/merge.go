package recipe

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A changed line is looked for among this many, which keeps the cost linear.
const maxPairingReach = 50

// Clash is a line that both sides of a merge changed, each in its own way.
type Clash struct {
	// Text is the line as the other side left it, or as it was if that side removed it.
	Text    string
	Removed bool
}

// Merge makes in other the change that leads from base to wanted. Neighbouring lines do not clash.
// Where the same line does, the result is as wanted has it.
func Merge(base, wanted, other string) (merged string, clashes []Clash) {
	lines := splitLines(base)
	ours, theirs := fatesOf(lines, splitLines(wanted)), fatesOf(lines, splitLines(other))
	followMoves(lines, ours, theirs)
	var result []string
	for i, our := range ours {
		their := theirs[i]
		result = append(result, bothInsertions(our.inserted, their.inserted)...)
		if i == len(lines) {
			break
		}
		if our.keeps(lines[i]) {
			result = append(result, their.becomes...)
			continue
		}
		result = append(result, our.becomes...)
		switch {
		case their.keeps(lines[i]) || slices.Equal(our.becomes, their.becomes):
		case their.becomes == nil:
			clashes = append(clashes, Clash{Text: lines[i], Removed: true})
		default:
			clashes = append(clashes, Clash{Text: their.becomes[0]})
		}
	}
	merged = strings.Join(result, "\n")
	if strings.HasSuffix(other, "\n") && result != nil {
		merged += "\n"
	}
	return merged, clashes
}

// bothInsertions joins what the two sides add at one place. Lines that both add come once.
func bothInsertions(ours, theirs []string) []string {
	if len(ours) > 0 && len(theirs) > 0 {
		our, their := "\n"+strings.Join(ours, "\n")+"\n", "\n"+strings.Join(theirs, "\n")+"\n"
		if strings.Contains(their, our) {
			return theirs
		}
		if strings.Contains(our, their) {
			return ours
		}
	}
	return slices.Concat(ours, theirs)
}

func splitLines(source string) (lines []string) {
	for line := range strings.Lines(Clean(source)) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	return lines
}

// fate is what one side did to a line of the base.
type fate struct {
	// inserted holds the new lines in front of it.
	inserted []string
	// becomes holds the one line that stands for it, or is nil if it was removed.
	becomes []string
}

func (f fate) keeps(line string) bool { return f.becomes != nil && f.becomes[0] == line }

// fatesOf returns a fate for each line of base, and one more for what was added at the end.
func fatesOf(base, side []string) []fate {
	fates := make([]fate, len(base)+1)
	for i := range base {
		fates[i].becomes = base[i : i+1]
	}
	for _, diff := range lcs.DiffLines(base, side) {
		old, replacement := base[diff.Start:diff.End], side[diff.ReplStart:diff.ReplEnd]
		for i := range old {
			fates[diff.Start+i].becomes = nil
		}
		next := 0
		for _, pair := range pairLines(old, replacement) {
			changed := &fates[diff.Start+pair.old]
			changed.inserted = append(changed.inserted, replacement[next:pair.new]...)
			changed.becomes, next = replacement[pair.new:pair.new+1], pair.new+1
		}
		fates[diff.End].inserted = append(fates[diff.End].inserted, replacement[next:]...)
	}
	return fates
}

type linePair struct{ old, new int }

// pairLines tells which line became which within a block that differs. Each line of the shorter side goes with the
// most similar one of the longer, in order.
func pairLines(old, replacement []string) (pairs []linePair) {
	if len(old) > len(replacement) {
		for _, pair := range pairLines(replacement, old) {
			pairs = append(pairs, linePair{pair.new, pair.old})
		}
		return pairs
	}
	next := 0
	for i, line := range old {
		best, last := next, min(i+len(replacement)-len(old), next+maxPairingReach)
		for candidate := next + 1; candidate <= last; candidate++ {
			if likeness(line, replacement[candidate]) > likeness(line, replacement[best]) {
				best = candidate
			}
		}
		pairs, next = append(pairs, linePair{i, best}), best+1
	}
	return pairs
}

// likeness counts the bytes that two lines share at their start and at their end.
func likeness(a, b string) int {
	a, b = strings.TrimSpace(a), strings.TrimSpace(b)
	start, end, shorter := 0, 0, min(len(a), len(b))
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}

// followMoves removes a line that we remove also from the place that they have moved it to.
// A diff shows a move as a removal and an insertion, so the line would otherwise stay.
func followMoves(base []string, ours, theirs []fate) {
	going := map[string]int{}
	for i, line := range base {
		if ours[i].becomes == nil && theirs[i].becomes == nil && strings.TrimSpace(line) != "" {
			going[line]++
		}
	}
	for _, our := range ours {
		for _, line := range our.inserted {
			delete(going, line) // we only move it too
		}
	}
	for i := range theirs {
		theirs[i].inserted = slices.DeleteFunc(theirs[i].inserted, func(line string) bool {
			going[line]--
			return going[line] >= 0
		})
	}
}
