package history

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"time"
)

// ForkPoint is when a checkpoint was taken: before Turn if a conversation has that turn, and otherwise at Time.
type ForkPoint struct {
	Place
	Turn string
	Time time.Time
}

// ForkAt copies the conversation as it was at a moment, for another file, and leaves the original whole.
// Current is the conversation to look in first. It returns the copy's id, or "" if nothing had been said by then.
func (s Store) ForkAt(moment ForkPoint, current, file string) (string, error) {
	source := s.conversationAt(moment, current)
	if source == nil {
		return "", nil
	}
	kept := slices.IndexFunc(source.Turns, func(t *StoredTurn) bool { return t.ID == moment.Turn })
	byTime := kept < 0
	if byTime {
		kept = slices.IndexFunc(source.Turns, func(t *StoredTurn) bool {
			return t.Started.After(moment.Time) || t.Ended.After(moment.Time)
		})
	}
	if kept == 0 {
		return "", nil
	}
	data, err := os.ReadFile(s.Path(source.ID))
	if err != nil {
		return "", err
	}
	length := 0
	for line := range bytes.Lines(data) {
		var record Record
		_ = json.Unmarshal(line, &record) // a damaged line is copied as it is
		if kept > 0 && record.Turn == source.Turns[kept].ID || byTime && record.Time.After(moment.Time) {
			break
		}
		length += len(line)
	}
	fork := s.New(file)
	if err := os.WriteFile(fork.log.path, data[:length], 0o600); err != nil {
		return "", err
	}
	return fork.ID, fork.log.flush()
}

// conversationAt finds the conversation that has the moment's turn, or else the one of its place.
func (s Store) conversationAt(moment ForkPoint, current string) (found *Conversation) {
	if c, err := s.Open(current); err == nil && c.Turn(moment.Turn) != nil {
		return c
	}
	if moment.Turn != "" {
		s.each(func(c *Conversation) {
			if c.Turn(moment.Turn) != nil {
				found = c
			}
		})
	}
	for _, key := range []string{moment.Document, moment.File} {
		if id, err := os.ReadFile(s.pointer(key)); found == nil && key != "" && err == nil {
			found, _ = s.Open(string(id)) // it may have been deleted
		}
	}
	return found
}
