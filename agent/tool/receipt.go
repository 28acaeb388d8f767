package tool

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"burin/agent/words"
	"burin/blenderlink"
)

const (
	// Up to this many entries of one type get a line each; more share one.
	maxSeparate     = 12
	maxNamedInGroup = 4
	maxDetails      = 6
	maxEffects      = 10
)

// Describe turns a receipt into lines for the user.
// Each line starts with + (added), - (removed), ~ (changed) or ! (outside undo).
func Describe(r *blenderlink.Receipt) []string { return describe(r, false) }

// DescribeUndoCoverage says what one Ctrl+Z does to a turn with this receipt.
func DescribeUndoCoverage(r *blenderlink.Receipt) string {
	steps := "No undo step"
	switch {
	case r.Steps == 1:
		steps = "One undo step"
	case r.Steps > 1:
		steps = fmt.Sprintf("%d undo steps, because other edits came in between", r.Steps)
	}
	if len(r.Outside) > 0 {
		return steps + ". Undo does not cover the lines marked !"
	}
	return steps + ". Undo skips files and preferences: none touched"
}

// describe can add the measurements that a model needs: face counts, bounds, and objects that touch nothing.
func describe(r *blenderlink.Receipt, withMeasurements bool) []string {
	if r.Empty() {
		return nil
	}
	lines := slices.Concat(
		describeEntries("+", r.Added, withMeasurements),
		describeEntries("-", r.Removed, withMeasurements),
		describeEntries("~", r.Changed, withMeasurements),
	)
	if r.Unlisted > 0 {
		lines = append(lines, fmt.Sprintf("~ %d more datablocks", r.Unlisted))
	}
	if len(lines) == 0 && r.Selection {
		lines = append(lines, "~ selection")
	}
	code := strings.Join(r.Unexplained, ", ")
	if r.Incomplete {
		lines = append(lines, "~ perhaps more: "+code+" ran, and the file is too large to compare whole")
	} else if code != "" {
		lines = append(lines, "~ "+code+" ran, with no difference that Burin can describe")
	}
	for i, effect := range r.Outside {
		if i == maxEffects {
			return append(lines, fmt.Sprintf("! %d more effects outside undo", len(r.Outside)-i))
		}
		lines = append(lines, "! "+describeEffect(effect))
	}
	return lines
}

// describeEntries relies on the add-on's order, which keeps each type together.
func describeEntries(mark string, entries []blenderlink.Entry, withMeasurements bool) (lines []string) {
	for len(entries) > 0 {
		size := slices.IndexFunc(entries, func(e blenderlink.Entry) bool { return e.Type != entries[0].Type })
		if size < 0 {
			size = len(entries)
		}
		group := entries[:size]
		entries = entries[size:]
		onlyNames := !slices.ContainsFunc(group, func(e blenderlink.Entry) bool {
			return len(e.What) > 0 || e.Credit != "" || (withMeasurements && e.Bounds != nil)
		})
		if size > maxSeparate || (size > 1 && onlyNames) {
			lines = append(lines, mark+" "+describeGroup(group))
			lines = append(lines, groupNotes(mark, group, withMeasurements)...)
			continue
		}
		for _, entry := range group {
			lines = append(lines, mark+" "+describeEntry(entry, withMeasurements))
		}
	}
	return lines
}

func describeGroup(group []blenderlink.Entry) string {
	var names, what []string
	for i, entry := range group {
		if i < maxNamedInGroup || len(group) <= maxSeparate {
			names = append(names, entry.Name)
		}
		for _, topic := range entry.What {
			if len(what) < maxDetails && !slices.Contains(what, topic) {
				what = append(what, topic)
			}
		}
	}
	text := words.Count(len(group), noun(group[0].Type)) + ": " + strings.Join(names, ", ")
	if len(names) < len(group) {
		text += " …"
	}
	if len(what) > 0 {
		text += " (" + strings.Join(what, ", ") + ")"
	}
	return text
}

// groupNotes keeps what matters of entries that share a line: their extent, loose parts and credits.
func groupNotes(mark string, group []blenderlink.Entry, withMeasurements bool) (lines []string) {
	var extent [][3]float64
	var floating []string
	for _, entry := range group {
		credit := mark + " credit: " + entry.Credit
		if entry.Credit != "" && !slices.Contains(lines, credit) {
			lines = append(lines, credit)
		}
		if entry.Floats && len(floating) < maxSeparate {
			floating = append(floating, entry.Name)
		}
		extent = enclose(extent, entry.Bounds)
	}
	if withMeasurements && extent != nil {
		lines = append(lines, "  together "+describeBounds(extent))
	}
	if withMeasurements && floating != nil {
		lines = append(lines, "  touching nothing: "+strings.Join(floating, ", "))
	}
	return lines
}

// enclose returns the smallest box around two boxes. A box is its lowest and its highest corner, or empty.
func enclose(a, b [][3]float64) [][3]float64 {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	var low, high [3]float64
	for axis := range 3 {
		low[axis] = min(a[0][axis], b[0][axis])
		high[axis] = max(a[1][axis], b[1][axis])
	}
	return [][3]float64{low, high}
}

func describeEntry(entry blenderlink.Entry, withMeasurements bool) string {
	var facts []string
	told := map[string]bool{}
	for _, detail := range entry.Details[:min(len(entry.Details), maxDetails)] {
		facts = append(facts, describeDetail(detail))
		told[detail.What] = true
	}
	for _, topic := range entry.What {
		if !told[topic] {
			facts = append(facts, topic)
		}
	}
	if len(entry.Details) > maxDetails {
		facts = append(facts, "…")
	}
	if withMeasurements && entry.Faces > 0 {
		facts = append(facts, words.Count(entry.Faces, "face"))
	}
	if withMeasurements && entry.Bounds != nil {
		facts = append(facts, describeBounds(entry.Bounds))
	}
	if withMeasurements && entry.Floats {
		facts = append(facts, "touches nothing")
	}
	if entry.Credit != "" {
		facts = append(facts, entry.Credit)
	}
	return strings.TrimSuffix(noun(entry.Type)+" "+entry.Name+": "+strings.Join(facts, "; "), ": ")
}

var pathShortener = strings.NewReplacer(
	"node_tree.", "",
	".default_value", "",
	"custom properties.cycles", "cycles",
	"custom properties.", "property ",
	`["`, "[",
	`"]`, "]",
)

func describeDetail(d blenderlink.Detail) string {
	path, from, to := pathShortener.Replace(d.Path), words.Value(d.From), words.Value(d.To)
	// The add-on sends a large value, such as a mesh's geometry, as an object that only sums it up.
	_, fromDigest := d.From.(map[string]any)
	_, toDigest := d.To.(map[string]any)
	switch {
	case d.Path == "keyframes":
		return "keyframes"
	case d.Path == "touched":
		return "touched (" + fmt.Sprint(d.To) + "), with no difference that Burin can describe"
	case d.Path == "pixels":
		return "pixels edited"
	case d.Path == "collections":
		return "collections " + from + " → " + to
	case d.From == nil && (d.To == "present" || d.To == true || toDigest):
		return path + " added"
	case d.To == nil && (d.From == "present" || d.From == true || fromDigest):
		return path + " removed"
	case from == to:
		return path + " edited"
	}
	return path + " " + from + " → " + to
}

func describeBounds(b [][3]float64) string {
	if b[0] == b[1] {
		return fmt.Sprintf("at (%g, %g, %g)", b[0][0], b[0][1], b[0][2])
	}
	return fmt.Sprintf("x %g..%g, y %g..%g, z %g..%g", b[0][0], b[1][0], b[0][1], b[1][1], b[0][2], b[1][2])
}

// noun turns a type such as NodeTree into "node tree".
func noun(kind string) string {
	var words strings.Builder
	for i, r := range kind {
		if i > 0 && unicode.IsUpper(r) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(r))
	}
	return words.String()
}
