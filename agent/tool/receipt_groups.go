package tool

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"burin/blenderlink"
)

// A part stands out from its namesakes if it is this many times as large as the middle one of them.
const standsOut = 3

var numberInName = regexp.MustCompile(`[\d._ -]*\d+`)

// groupEntries decides which entries of one type share a line. Repeated parts do, and come after the single ones,
// so that twelve bolts do not push out the plinth.
func groupEntries(entries []blenderlink.Entry, how wording) [][]blenderlink.Entry {
	hasFacts := func(e blenderlink.Entry) bool {
		return len(e.What) > 0 || e.Credit != "" || (how == measured && (e.Bounds != nil || e.Keys != nil))
	}
	if !slices.ContainsFunc(entries, hasFacts) {
		return [][]blenderlink.Entry{entries}
	}
	families := map[string][]blenderlink.Entry{}
	for _, entry := range entries {
		families[familyOf(entry)] = append(families[familyOf(entry)], entry)
	}
	var single, repeated [][]blenderlink.Entry
	for _, family := range slices.Sorted(maps.Keys(families)) {
		if members := families[family]; len(members) >= minRepeated {
			main, rest := splitOffMainParts(members)
			single, repeated = slices.AppendSeq(single, slices.Chunk(main, 1)), append(repeated, rest)
		} else {
			single = slices.AppendSeq(single, slices.Chunk(members, 1))
		}
	}
	groups := bodiesFirst(append(single, repeated...))
	if len(groups) <= maxSeparate {
		return groups
	}
	slices.SortStableFunc(groups, func(a, b []blenderlink.Entry) int { return cmp.Compare(span(b), span(a)) })
	return append(groups[:maxSeparate-1:maxSeparate-1], slices.Concat(groups[maxSeparate-1:]...))
}

// span is the sum of the sides of the box around a group, or 0 if that is unknown.
func span(group []blenderlink.Entry) float64 {
	box := extent(group)
	if box == nil {
		return 0
	}
	return box[1][0] - box[0][0] + box[1][1] - box[0][1] + box[1][2] - box[0][2]
}

// extent returns the lowest and the highest corner of the box around the entries, or nil if none has bounds.
func extent(group []blenderlink.Entry) (box [][3]float64) {
	for _, entry := range group {
		if entry.Bounds == nil {
			continue
		}
		if box == nil {
			box = slices.Clone(entry.Bounds)
		}
		for axis := range 3 {
			box[0][axis] = min(box[0][axis], entry.Bounds[0][axis])
			box[1][axis] = max(box[1][axis], entry.Bounds[1][axis])
		}
	}
	return box
}

// familyOf is the name without its numbers.
func familyOf(entry blenderlink.Entry) string { return numberInName.ReplaceAllString(entry.Name, "") }

func spanOf(entry blenderlink.Entry) float64 { return span([]blenderlink.Entry{entry}) }

// splitOffMainParts finds the few namesakes that are far larger than the rest, as Cube.014 among fourteen bolts.
func splitOffMainParts(family []blenderlink.Entry) (main, rest []blenderlink.Entry) {
	var spans []float64
	for _, entry := range family {
		if entry.Bounds != nil {
			spans = append(spans, spanOf(entry))
		}
	}
	if len(spans) < minRepeated {
		return nil, family
	}
	slices.Sort(spans)
	limit := standsOut * spans[(len(spans)-1)/2]
	for _, entry := range family {
		if spanOf(entry) > limit {
			main = append(main, entry)
		} else {
			rest = append(rest, entry)
		}
	}
	if len(main) >= minRepeated {
		return nil, family
	}
	return main, rest
}

// rareNamesFirst orders a line that has no room for all names, so that it names the plinth before the bolts.
func rareNamesFirst(group []blenderlink.Entry) []blenderlink.Entry {
	families, sizes := map[string]string{}, map[string]int{}
	for _, entry := range group {
		families[entry.Name] = familyOf(entry)
		sizes[families[entry.Name]]++
	}
	return slices.SortedStableFunc(slices.Values(group), func(a, b blenderlink.Entry) int {
		return cmp.Compare(sizes[families[a.Name]], sizes[families[b.Name]])
	})
}

// bodiesFirst puts what has a size before the empties, of which an imported model may have many.
func bodiesFirst(groups [][]blenderlink.Entry) [][]blenderlink.Entry {
	var bodies, points [][]blenderlink.Entry
	for _, group := range groups {
		isPoint := len(group) == 1 && group[0].Bounds != nil && span(group) == 0
		if isPoint {
			points = append(points, group)
		} else {
			bodies = append(bodies, group)
		}
	}
	return append(bodies, points...)
}

func countMeasured(group []blenderlink.Entry) (count int) {
	for _, entry := range group {
		if entry.Bounds != nil {
			count++
		}
	}
	return count
}
