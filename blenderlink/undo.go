package blenderlink

import "context"

// Travel reports an undo or a redo.
type Travel struct {
	Redo  bool            `json:"-"`
	Turns []TravelledTurn `json:"turns"`
	// Others names the steps of other authors that went along.
	Others []string `json:"others"`
}

// TravelledTurn is a turn that was undone or redone.
type TravelledTurn struct {
	ID      string   `json:"id"`
	Prompt  string   `json:"prompt"`
	Status  string   `json:"status"`
	Summary []string `json:"summary"`
}

// Undo takes back Blender's latest turns, whoever made them.
// Unless forced, it is refused with OthersEdits if other work would go too.
func (l *Link) Undo(ctx context.Context, turns int, force bool) (travel Travel, err error) {
	err = l.ask(ctx, request{"op": "undo", "count": turns, "force": force}, &travel)
	return travel, err
}

// Redo brings back the turn that was undone last.
func (l *Link) Redo(ctx context.Context, force bool) (travel Travel, err error) {
	travel.Redo = true
	err = l.ask(ctx, request{"op": "redo", "force": force}, &travel)
	return travel, err
}

// Stop ends every running turn and returns their prompts. A call inside native code ends when that returns.
func (l *Link) Stop(ctx context.Context) ([]string, error) {
	var result struct {
		Stopped []string `json:"stopped"`
	}
	err := l.ask(ctx, request{"op": "stop"}, &result)
	return result.Stopped, err
}

// Settle waits until Blender has finished what it was asked before, and refreshes the status.
func (l *Link) Settle(ctx context.Context) error {
	return l.ask(ctx, request{"op": "state"}, nil)
}
