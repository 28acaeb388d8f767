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

// PastRevision is a change that a turn made to a recipe's source.
type PastRevision struct {
	Name   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
	Now    string `json:"now"`
	// Unknown says that this user's Burin has never run Before or Now, whatever their values.
	Unknown bool `json:"unknown"`
}

// PastRevisions lists a turn's changes to recipes, latest first, if any of those recipes has changed again since.
// To revert such a turn takes a rebuild for each.
func (l *Link) PastRevisions(ctx context.Context, turn string) (revisions []PastRevision, err error) {
	err = l.ask(ctx, request{"op": "past_revisions", "of": turn}, &revisions)
	return revisions, err
}
