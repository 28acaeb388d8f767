package blenderlink

import "context"

// EditingTurn is a turn that changed the open file, as Blender's journal knows it.
type EditingTurn struct {
	ID       string `json:"id"`
	Prompt   string `json:"prompt"`
	Reverted bool   `json:"reverted"`
	// Outside lists its effects that neither undo nor a revert can take back.
	Outside []Effect `json:"outside"`
}

// EditingTurns lists the turns of all clients that changed the open file and are not undone, latest first.
func (l *Link) EditingTurns(ctx context.Context) (turns []EditingTurn, err error) {
	err = l.ask(ctx, request{"op": "editing_turns"}, &turns)
	return turns, err
}
