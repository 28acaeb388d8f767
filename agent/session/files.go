package session

import (
	"context"

	"burin/agent/history"
	"burin/agent/tool"
	"burin/blenderlink"
)

// FilesResult says what became of the files of undone turns.
type FilesResult struct {
	// Files without an obstacle were put back, unless Declined is set.
	Files    []blenderlink.ChangedFile
	Declined bool
}

// Lines words the result. There are none if the turns changed no files.
func (r FilesResult) Lines() []string {
	if !r.Declined {
		return tool.DescribePutBack(r.Files)
	}
	offer := "The files stay as they are. `burin undo --files` would " + tool.PutBackAction(r.Files) + "."
	return append([]string{offer}, tool.DescribeObstacles(r.Files)...)
}

// OfferFiles puts back the files of the turns that were just undone, if the user agrees. A nil ask declines.
func (s *Session) OfferFiles(ctx context.Context, ask Confirmer, undone UndoResult) (FilesResult, error) {
	action := tool.PutBackAction(undone.Files)
	if action == "" {
		return FilesResult{Files: undone.Files}, nil
	}
	agreed := false
	if ask != nil {
		agreed, _ = ask.Confirm(Question{PutFilesBack, action}) // backing out is a no
	}
	if !agreed {
		return FilesResult{Files: undone.Files, Declined: true}, nil
	}
	files, err := tool.ChangedFiles(ctx, s.link, tool.UndoneTurnIDs(undone.UndoResult), true)
	return FilesResult{Files: files}, err
}

// PutFilesBack puts back the files of all turns that are undone, without asking.
func (s *Session) PutFilesBack(ctx context.Context) (FilesResult, error) {
	if err := s.link.Settle(ctx); err != nil {
		return FilesResult{}, err
	}
	var undone []string
	for id, status := range s.link.Status().Undone {
		if status == history.Undone {
			undone = append(undone, id)
		}
	}
	files, err := tool.ChangedFiles(ctx, s.link, undone, true)
	return FilesResult{Files: files}, err
}
