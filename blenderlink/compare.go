package blenderlink

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Look is the kit function that looks at the result of a trial.
type Look struct {
	Function  string  `json:"function"`
	Arguments any     `json:"arguments"`
	Seconds   float64 `json:"seconds"`
}

// Side is a state of the scene that a comparison shows.
type Side string

// Now ends a comparison. So does any request that may edit, a click or a key in Blender, and the end of the link.
const (
	Before Side = "before"
	After  Side = "after"
	Now    Side = "now"
)

// Compare shows the scene as it was before or after a turn, and reports whether nothing has happened since that turn.
func (l *Link) Compare(ctx context.Context, turn string, side Side) (isPresent bool, err error) {
	var result struct {
		IsPresent bool            `json:"is_present"`
		SetAside  []SetAsideError `json:"set_aside"`
	}
	err = l.ask(ctx, request{"op": "compare", "turn": turn, "side": side}, &result)
	for _, edit := range result.SetAside {
		err = errors.Join(err, edit)
	}
	return result.IsPresent, err
}

// SetAsideError is an edit that was made to the past during a comparison, and that does not fit the present.
type SetAsideError struct {
	Names []string `json:"names"`
	// Path is a .blend file that holds the edited datablocks.
	Path string `json:"path"`
}

func (e SetAsideError) Error() string {
	return fmt.Sprintf(
		"something in Blender changed %.200s during the comparison, and that conflicts with later work: "+
			"to have its version, use File > Append on %s",
		strings.Join(e.Names, ", "),
		e.Path,
	)
}

// WhenComparisonEnds calls ended, which must not block, if anything but this link's Now ends its comparison.
// Nil stops that.
func (l *Link) WhenComparisonEnds(ended func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.onComparisonEnded = ended
}

func (l *Link) noteComparisonEnded() {
	l.mu.Lock()
	ended := l.onComparisonEnded
	l.mu.Unlock()
	if ended != nil {
		ended()
	}
}

// Rewind takes back all that a running turn has done, leaving nothing to redo, and the turn goes on.
// If other work would go too, it does nothing and returns false.
func (l *Link) Rewind(ctx context.Context, turn string) (rewound bool, err error) {
	err = l.ask(ctx, request{"op": "rewind", "turn": turn}, &rewound)
	return rewound, err
}
