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

// ForkAt copies a conversation up to the fork point, as the conversation of another file. The original stays whole.
// It looks for the point in the conversation with the id current first, and then in all others.
// It returns the copy's id, or "" if nothing had been said by then.
func (s Store) ForkAt(point ForkPoint, current, file string) (string, error) {
	source := s.conversationAt(point, current)
	if source == nil {
		return "", nil
	}
	kept := slices.IndexFunc(source.Turns, func(t *StoredTurn) bool { return t.ID == point.Turn })
	byTime := kept < 0
	if byTime {
		kept = slices.IndexFunc(source.Turns, func(t *StoredTurn) bool {
			return t.Started.After(point.Time) || t.Ended.After(point.Time)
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
		reachedTurn := kept > 0 && record.Turn == source.Turns[kept].ID
		reachedTime := byTime && record.Time.After(point.Time)
		if reachedTurn || reachedTime {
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

// conversationAt finds the conversation that has the fork point's turn, or else the one bound to its place.
func (s Store) conversationAt(point ForkPoint, current string) (found *Conversation) {
	if c, err := s.Open(current); err == nil && c.Turn(point.Turn) != nil {
		return c
	}
	if point.Turn != "" {
		s.each(func(c *Conversation) {
			if c.Turn(point.Turn) != nil {
				found = c
			}
		})
	}
	for _, key := range []string{point.Document, point.File} {
		if found != nil || key == "" {
			continue
		}
		if id, err := os.ReadFile(s.pointer(key)); err == nil {
			found, _ = s.Open(string(id)) // it may have been deleted
		}
	}
	return found
}
