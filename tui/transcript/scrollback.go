package transcript

import (
	"maps"
	"slices"

	"burin/agent"
)

// A transcript that follows its end holds between this many rows and twice as many.
const keptRows = 250

// Shed drops the oldest turns, so that a long chat does not grow. When the user looks back that far,
// stored is asked for the whole conversation again.
func (t *Transcript) Shed(stored func() []agent.Event) {
	if len(t.rows) < 2*keptRows || t.scrolled || t.selected >= 0 {
		return
	}
	cut := len(t.rows) - keptRows
	for cut > 0 && (t.rows[cut].Turn == nil || t.rows[cut].Turn.first != t.rows[cut]) {
		cut--
	}
	if cut == 0 {
		return
	}
	for _, row := range t.rows[:cut] {
		if row.Turn != nil {
			delete(t.turns, row.Turn.ID)
		}
	}
	t.rows, t.stored = slices.Clone(t.rows[cut:]), stored
}

// reloadOldTurns puts back what Shed dropped.
func (t *Transcript) reloadOldTurns() {
	if t.stored == nil {
		return
	}
	earlier := New(t.Theme)
	for _, event := range t.stored() {
		if started, ok := event.(agent.Started); ok && started.ID == t.rows[0].Turn.ID {
			break
		}
		earlier.Apply(event)
	}
	maps.Copy(t.turns, earlier.turns)
	t.rows[0].clearCache() // it gains a gap above
	t.rows, t.stored = slices.Concat(earlier.rows, t.rows), nil
	t.top.row += len(earlier.rows)
	if t.selected >= 0 {
		t.selected += len(earlier.rows)
	}
}
