package tool

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"burin/agent/words"
	"burin/blenderlink"
)

const (
	// Up to this many lines are given to the entries of one type; the rest share the last.
	maxSeparate = 16
	// From this many on, entries that differ only by a number in their names share a line.
	minRepeated     = 4
	maxNamedInGroup = 4
	maxDetails      = 6
	// maxInFull takes the place of the last two in an expanded receipt, which the history has to hold.
	maxInFull = 1000
)

// limit returns how many names or details to give, where a brief line gives this many.
func (how wording) limit(inBrief int) int {
	if how == inFull {
		return maxInFull
	}
	return inBrief
}

// describeEntries relies on the add-on's order, which keeps each type together.
func describeEntries(mark string, entries []blenderlink.Entry, how wording) (lines []string) {
	for len(entries) > 0 {
		size := slices.IndexFunc(entries, func(e blenderlink.Entry) bool { return e.Type != entries[0].Type })
		if size < 0 {
			size = len(entries)
		}
		for _, group := range groupEntries(entries[:size], how) {
			if len(group) == 1 {
				lines = append(lines, mark+" "+describeEntry(group[0], how))
			} else {
				lines = append(lines, mark+" "+describeGroup(group, how))
				lines = append(lines, groupCredits(mark, group)...)
			}
		}
		entries = entries[size:]
	}
	return lines
}

func describeGroup(group []blenderlink.Entry, how wording) string {
	var names, what []string
	if len(group) <= maxInFull {
		group = slices.SortedStableFunc(slices.Values(group), compareNumbered)
	}
	namesAll := len(group) <= max(how.limit(maxNamedInGroup), maxNamedInGroup*3)
	if !namesAll {
		group = rareNamesFirst(group)
	}
	for i, entry := range group {
		if namesAll || i < how.limit(maxNamedInGroup) {
			names = append(names, entry.Name)
		}
		for _, topic := range slices.Concat(entry.What, strings.Fields(entry.Origin)) {
			if len(what) < how.limit(maxDetails) && !slices.Contains(what, topic) {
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
	if box := extent(group); how == measured && box != nil {
		text += "; "
		if count := countMeasured(group); count < len(group) {
			text += fmt.Sprintf("%d of them ", count)
		}
		text += "together " + describeBounds(box)
	}
	return text
}

// compareNumbered puts "Peg 2" before "Peg 10".
func compareNumbered(a, b blenderlink.Entry) int {
	const numbering = "0123456789."
	byStem := cmp.Compare(strings.TrimRight(a.Name, numbering), strings.TrimRight(b.Name, numbering))
	return cmp.Or(byStem, cmp.Compare(len(a.Name), len(b.Name)))
}

func groupCredits(mark string, group []blenderlink.Entry) (lines []string) {
	for _, entry := range group {
		credit := mark + " credit: " + entry.Credit
		if entry.Credit != "" && !slices.Contains(lines, credit) {
			lines = append(lines, credit)
		}
	}
	return lines
}

func describeEntry(entry blenderlink.Entry, how wording) string {
	var facts []string
	told := map[string]bool{}
	for _, detail := range entry.Details[:min(len(entry.Details), how.limit(maxDetails))] {
		facts = append(facts, describeDetail(entry, detail))
		told[detail.What] = true
	}
	for _, topic := range entry.What {
		if !told[topic] {
			facts = append(facts, topic)
		}
	}
	if len(entry.Details) > how.limit(maxDetails) {
		facts = append(facts, "…")
	}
	if how == measured && entry.Faces > 0 {
		facts = append(facts, words.Count(entry.Faces, "face"))
	}
	if how == measured && entry.Bounds != nil {
		facts = append(facts, describeBounds(entry.Bounds))
	}
	if how == measured && len(entry.What) == 0 { // a new object's modifiers and constraints
		for _, path := range slices.Sorted(maps.Keys(entry.Settings)) {
			facts = append(facts, entry.Settings[path])
		}
	}
	if how == measured {
		facts = slices.Concat(facts, describeKeys(entry.Keys), describeLinks(entry.Links))
	}
	if entry.Credit != "" {
		facts = append(facts, entry.Credit)
	}
	title := noun(entry.Type) + " " + entry.Name
	if entry.Origin != "" {
		title += " (" + entry.Origin + ")"
	}
	return strings.TrimSuffix(title+": "+strings.Join(facts, "; "), ": ")
}

var pathShortener = strings.NewReplacer(
	"node_tree.", "",
	".default_value", "",
	"custom properties.cycles", "cycles",
	"custom properties.", "property ",
	"rotation_euler", "rotation",
	`["`, "[",
	`"]`, "]",
)

func describeDetail(entry blenderlink.Entry, d blenderlink.Detail) string {
	unit := entry.Units[d.Path]
	path, from, to := pathShortener.Replace(d.Path), inUnit(d.From, unit), inUnit(d.To, unit)
	// The add-on sends a large value, such as a mesh's geometry, as an object that only sums it up.
	_, fromDigest := d.From.(map[string]any)
	_, toDigest := d.To.(map[string]any)
	switch {
	case d.Path == "keyframes":
		return "keyframes"
	case d.Path == "touched":
		return "touched (" + fmt.Sprint(d.To) + "), with no difference that Burin can describe"
	case d.Path == "collections":
		return "collections " + from + " → " + to
	case d.From == nil && entry.Settings[d.Path] != "":
		return path + " added: " + entry.Settings[d.Path]
	case d.From == nil && (d.To == "present" || toDigest || d.To == true):
		return path + " added"
	case d.To == nil && (d.From == "present" || fromDigest || d.From == true):
		return path + " removed"
	case from == to || d.Path == "pixels" || (entry.Type == "Text" && d.Path == "text") || isMatrix(d.To):
		return path + " edited"
	}
	return path + " " + from + " → " + to
}

// inUnit writes a number, or a list of them, as Blender's interface shows it.
func inUnit(value any, unit blenderlink.Unit) string {
	if unit.Factor == 0 || value == nil {
		return words.Value(value)
	}
	return words.Value(scaled(value, unit.Factor)) + unit.Symbol
}

func scaled(value any, factor float64) any {
	switch value := value.(type) {
	case float64:
		const digits = 100 // the add-on has rounded the value, and the factor enlarges that error
		return math.Round(value*factor*digits) / digits
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = scaled(item, factor)
		}
		return items
	}
	return value
}

func isMatrix(value any) bool {
	rows, _ := value.([]any)
	if len(rows) == 0 {
		return false
	}
	_, nested := rows[0].([]any)
	return nested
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
