package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"burin/agent/history"
)

// Checkpoint is a copy of the file from before a turn's first edit.
type Checkpoint struct {
	ID, Prompt, File, Document, Turn string
	UnixSeconds                      float64 `json:"time"`
}

// Time returns when the checkpoint was taken.
func (c Checkpoint) Time() time.Time { return time.UnixMicro(int64(c.UnixSeconds * 1e6)) }

// Restored is the new file that a checkpoint became.
type Restored struct {
	Path string
	// LostCaches lists the folders of simulation caches that have to be baked again.
	LostCaches []string `json:"lost_caches"`
}

// Checkpoints lists what can be restored, with the checkpoints of the conversation's file first.
func (s *Session) Checkpoints(ctx context.Context) ([]Checkpoint, error) {
	saved, err := s.savedCheckpoints(ctx)
	if err != nil {
		return nil, err
	}
	if len(saved) == 0 {
		return nil, errors.New("there is no checkpoint yet: one is saved before each turn's first edit")
	}
	var ofThisFile, others []Checkpoint
	for _, checkpoint := range saved {
		if checkpoint.File == s.agent.Conversation().File {
			ofThisFile = append(ofThisFile, checkpoint)
		} else {
			others = append(others, checkpoint)
		}
	}
	return slices.Concat(ofThisFile, others), nil
}

// Restore opens a checkpoint as a new file, and gives that file the conversation as it was then.
// If the result has a path, the file is open, even if there is an error about the conversation.
func (s *Session) Restore(ctx context.Context, checkpoint Checkpoint) (Restored, error) {
	restored, err := s.openCheckpoint(ctx, checkpoint.ID)
	if err == nil {
		err = s.link.Settle(ctx)
	}
	if err != nil {
		return Restored{}, err
	}
	point := history.ForkPoint{
		Place: history.Place{Document: checkpoint.Document, File: checkpoint.File},
		Turn:  checkpoint.Turn,
		Time:  checkpoint.Time(),
	}
	id, err := s.agent.Store.ForkAt(point, s.agent.Conversation().ID, restored.Path)
	if id == "" {
		s.agent.StartOver()
		return restored, err
	}
	return restored, s.agent.Resume(id)
}
