package blenderlink

import "context"

// UndoResult reports an undo or a redo.
type UndoResult struct {
	Redo  bool             `json:"-"`
	Turns []UndoResultTurn `json:"turns"`
	// Others names the steps of other authors that went along.
	Others []string `json:"others"`
}

// UndoResultTurn is a turn that was undone or redone.
type UndoResultTurn struct {
	ID     string `json:"id"`
	Prompt string `json:"prompt"`
	Status string `json:"status"`
	// Outside lists the effects that undo cannot take back.
	Outside []Effect `json:"outside"`
}

// Undo takes back Blender's latest turns, whoever made them.
// Unless forced, it is refused with OthersEdits if other work would go too.
func (l *Link) Undo(ctx context.Context, turns int, force bool) (result UndoResult, err error) {
	err = l.ask(ctx, request{"op": "undo", "count": turns, "force": force}, &result)
	return result, err
}

// Redo brings back the turn that was undone last.
func (l *Link) Redo(ctx context.Context, force bool) (result UndoResult, err error) {
	result.Redo = true
	err = l.ask(ctx, request{"op": "redo", "force": force}, &result)
	return result, err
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
