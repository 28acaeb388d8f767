package history

import (
	"fmt"
	"testing"
	"time"

	. "burin/blenderlink/blendertest"
)

func TestAForkHasTheTurnsBeforeItsMoment(t *testing.T) {
	store, place := Store{t.TempDir()}, Place{Document: "d", File: "a.blend"}
	c := store.New(place.File)
	addTurn(t, c, "first")
	addTurn(t, c, "second")
	Must(t, c.Append(Record{Turn: "first", Status: Undone}))
	Must(t, store.Bind(c, place))
	between := c.Turn("second").Started.Add(-time.Nanosecond)
	for _, test := range []struct {
		point ForkPoint
		want  string
	}{
		{ForkPoint{Turn: "first"}, ""},
		{ForkPoint{Turn: "second"}, "b.blend first:applied"},
		{ForkPoint{Place: place, Time: between}, "b.blend first:applied"},
		{ForkPoint{Place: place, Turn: "a call", Time: time.Now()}, "b.blend first:undone second:applied"},
		{ForkPoint{Place: Place{File: "other.blend"}, Time: time.Now()}, ""},
	} {
		id, err := store.ForkAt(test.point, "unrelated", "b.blend")
		Must(t, err)
		got := ""
		if id != "" {
			fork, err := store.Open(id)
			Must(t, err)
			got = fork.File
			for _, turn := range fork.Turns {
				got += fmt.Sprintf(" %s:%s", turn.ID, turn.Status)
			}
		}
		if got != test.want {
			t.Errorf("%+v: got %q, want %q", test.point, got, test.want)
		}
	}
	original, err := store.For(place)
	Must(t, err)
	Contains(t, original.Markdown(), "reply to first", "reply to second")
}
