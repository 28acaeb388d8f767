package blenderlink

import "context"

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
		IsPresent bool `json:"is_present"`
	}
	err = l.ask(ctx, request{"op": "compare", "turn": turn, "side": side}, &result)
	return result.IsPresent, err
}

// Rewind takes back all that a running turn has done, leaving nothing to redo, and the turn goes on.
// If other work would go too, it does nothing and returns false.
func (l *Link) Rewind(ctx context.Context, turn string) (rewound bool, err error) {
	err = l.ask(ctx, request{"op": "rewind", "turn": turn}, &rewound)
	return rewound, err
}
