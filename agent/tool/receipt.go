package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"burin/blenderlink"
)

const maxEffects = 10

// wording says how much a receipt's lines tell.
type wording int

const (
	brief wording = iota
	// inFull names the members of each group, and gives every detail.
	inFull
	// measured adds what a model needs in order to check its work: faults (marked ?), face counts and bounds.
	measured
)

// Describe turns a receipt into lines for the user.
// Each line starts with + (added), - (removed), ~ (changed) or ! (outside undo).
func Describe(r *blenderlink.Receipt) []string { return describe(r, brief) }

// DescribeInFull is Describe with the names and details that its lines leave out. It is nil if they leave out nothing.
func DescribeInFull(r *blenderlink.Receipt) []string {
	lines := describe(r, inFull)
	if slices.Equal(lines, Describe(r)) {
		return nil
	}
	return lines
}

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
	return steps
}

func describe(r *blenderlink.Receipt, how wording) []string {
	if r.Empty() {
		return nil
	}
	var faults []string
	if how == measured {
		faults = DescribeFaults(r)
	}
	lines := slices.Concat(
		faults,
		describeEntries("+", r.Added, how),
		describeEntries("-", r.Removed, how),
		describeEntries("~", r.Changed, how),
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

var faultWords = map[string]string{
	"idle boolean":  "the boolean %s changes nothing",
	"empty boolean": "the boolean %s leaves no faces",
	"invalid link":  "the link %s is invalid",
	"linked socket": "%s is linked, so its new value has no effect",
}

// DescribeFaults tells the model what a call left behind that is probably not meant.
func DescribeFaults(r *blenderlink.Receipt) (lines []string) {
	for _, fault := range listFaults(r, "Use export_asset, which bakes them, or call kit.bake(objects) before exporting") {
		lines = append(lines, "? "+fault)
	}
	return lines
}

func warningsForPerson(r *blenderlink.Receipt) []string {
	return listFaults(r, "/deliver FILE bakes them, and so keeps it")
}

func listFaults(r *blenderlink.Receipt, remedyForLostLooks string) (lines []string) {
	if r == nil {
		return nil
	}
	var floating []string
	for _, entry := range slices.Concat(r.Added, r.Changed) {
		if entry.Floats {
			floating = append(floating, entry.Name)
		}
		for _, fault := range entry.Faults {
			what := fmt.Sprintf(cmp.Or(faultWords[fault.Kind], fault.Kind+": %s"), fault.Detail)
			lines = append(lines, noun(entry.Type)+" "+entry.Name+": "+what)
		}
	}
	lines = lines[:min(len(lines), maxEffects)]
	if len(floating) > maxSeparate {
		floating = append(floating[:maxSeparate], "…")
	}
	if floating != nil {
		lines = append(lines, "floating, in touch with neither the ground nor the rest: "+strings.Join(floating, ", "))
	}
	if len(r.LostLooks) > 0 {
		lines = append(lines, describeLostLooks(r.LostLooks)+". "+remedyForLostLooks)
	}
	return lines
}

func describeLostLooks(lost []blenderlink.LostLook) string {
	var materials []string
	for _, one := range lost[:min(len(lost), maxEffects)] {
		materials = append(materials, one.Material+" ("+strings.Join(one.Channels, ", ")+")")
	}
	if len(lost) > maxEffects {
		materials = append(materials, fmt.Sprintf("%d more", len(lost)-maxEffects))
	}
	return "these materials lose their look in the exported file: " + strings.Join(materials, ", ")
}
