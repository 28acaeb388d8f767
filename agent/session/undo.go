package session

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"burin/agent/tool"
	"burin/blenderlink"
)

// ErrDeclined says that the user answered no, so nothing was changed.
var ErrDeclined = errors.New("left as it is")

// UndoOptions says how far an undo or a redo may go.
type UndoOptions struct {
	// Turns is how many turns an undo takes back; zero means one. A redo always brings back one.
	Turns int
	// Force goes ahead even if other edits go too.
	Force bool
	// Ask decides about other edits without Force. If it is nil, the error is a blenderlink.OthersEdits refusal.
	Ask Confirmer
}

// UndoResult reports an undo or a redo. Show its Lines, and then pass it to OfferFiles.
type UndoResult struct {
	blenderlink.UndoResult
	// Files lists what the undone turns changed on disk, which undo itself leaves alone.
	Files []blenderlink.ChangedFile
}

// Lines words the result. It is silent about the files, since OfferFiles tells what becomes of them.
func (r UndoResult) Lines() []string { return tool.DescribeUndo(r.UndoResult, r.Files...) }

// Undo takes back Blender's latest turns, whichever client made them.
// With an error about their files, the result still tells which turns were undone.
func (s *Session) Undo(ctx context.Context, options UndoOptions) (UndoResult, error) {
	moved, err := askingAboutOthers(options, func(force bool) (blenderlink.UndoResult, error) {
		return s.link.Undo(ctx, max(1, options.Turns), force)
	})
	if err != nil {
		return UndoResult{}, err
	}
	files, err := tool.ChangedFiles(ctx, s.link, tool.UndoneTurnIDs(moved), false)
	return UndoResult{moved, files}, err
}

// Redo brings back the turn that was undone last.
func (s *Session) Redo(ctx context.Context, options UndoOptions) (UndoResult, error) {
	moved, err := askingAboutOthers(options, func(force bool) (blenderlink.UndoResult, error) {
		return s.link.Redo(ctx, force)
	})
	if err != nil {
		return UndoResult{}, err
	}
	return UndoResult{moved, nil}, nil
}

// askingAboutOthers tries an undo or a redo, and forces it if other edits are in the way and the user agrees.
func askingAboutOthers(
	options UndoOptions,
	move func(force bool) (blenderlink.UndoResult, error),
) (blenderlink.UndoResult, error) {
	moved, err := move(options.Force)
	refusal, refused := blenderlink.Refused(err, blenderlink.OthersEdits)
	if !refused || options.Ask == nil {
		return moved, err
	}
	detail := fmt.Sprintf("%s (%s)", refusal.Message, strings.Join(refusal.Others, ", "))
	if yes, _ := options.Ask.Confirm(Question{OthersEdits, detail}); !yes { // backing out is a no
		return moved, ErrDeclined
	}
	return move(true)
}

// LastTurnIsUndoable reports whether the conversation's last turn is the one that an undo would take back.
// After stopping a turn that had changed nothing yet, an undo would hit the turn before it.
func (s *Session) LastTurnIsUndoable(ctx context.Context) (bool, error) {
	turns := s.agent.Conversation().Turns
	if err := s.link.Settle(ctx); err != nil || len(turns) == 0 {
		return false, err
	}
	return s.link.Status().Latest == turns[len(turns)-1].ID, nil
}

// Retry undoes the conversation's last turn if that changed anything, and returns its prompt for editing.
func (s *Session) Retry(ctx context.Context, ask Confirmer) (prompt string, undone UndoResult, err error) {
	turns := s.agent.Conversation().Turns
	if len(turns) == 0 {
		return "", undone, errors.New("there is no turn to retry")
	}
	last := turns[len(turns)-1]
	if len(last.Receipt) == 0 || last.TakenBack() {
		return last.Prompt, undone, nil
	}
	if s.link.Status().Latest != last.ID {
		return "", undone, errors.New("the last turn is not Blender's latest any more: use /undo, or /restore")
	}
	undone, err = s.Undo(ctx, UndoOptions{Ask: ask})
	return last.Prompt, undone, err
}

// OfferToEnableUndo turns undo on in Blender's preferences if the user agrees, and reports whether it did.
func (s *Session) OfferToEnableUndo(ctx context.Context, ask Confirmer) (bool, error) {
	if yes, err := ask.Confirm(Question{Topic: TurnUndoOn}); !yes {
		return false, err
	}
	err := s.enableUndo(ctx)
	return err == nil, err
}
