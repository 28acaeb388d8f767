package history

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"
)

const stampFormat = 1

// coarsestClock is how much a file's time may change on its way to another disk. FAT keeps it in steps of two seconds.
const coarsestClock = 2 * time.Second

// stamp is what stays the same about a file when it is moved or renamed. Blender writes one after each save too.
type stamp struct {
	Format int    `json:"format"`
	File   string `json:"file"`
	Size   int64  `json:"size"`
	// Modified is in nanoseconds since 1970.
	Modified int64 `json:"modified"`
}

func stampOf(file string) (stamp, error) {
	info, err := os.Stat(file)
	if err != nil {
		return stamp{}, err
	}
	return stamp{stampFormat, file, info.Size(), info.ModTime().UnixNano()}, nil
}

func (s stamp) matches(other stamp) bool {
	apart := time.Duration(s.Modified - other.Modified).Abs()
	sameName := filepath.Base(s.File) == filepath.Base(other.File)
	return s.Format == other.Format && s.Size == other.Size && (apart == 0 || sameName && apart <= coarsestClock)
}

func (s Store) stamps() string { return filepath.Join(s.Root, "stamps") }

// noteStamp does nothing for a file on another machine.
func (s Store) noteStamp(file string) {
	if now, err := stampOf(file); err == nil && os.MkdirAll(s.stamps(), 0o700) == nil {
		data, _ := json.Marshal(now)
		_ = os.WriteFile(filepath.Join(s.stamps(), digest(file)+".json"), data, 0o600) // /resume works without it
	}
}

// movedTo returns the latest conversation of a file that is gone and that had this file's stamp, or nil.
// A copy finds none, because its original is still there.
func (s Store) movedTo(file string) (latest *Conversation) {
	now, err := stampOf(file)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(s.stamps())
	for _, entry := range entries {
		var old stamp
		data, _ := os.ReadFile(filepath.Join(s.stamps(), entry.Name()))
		if json.Unmarshal(data, &old) != nil || !old.matches(now) || !isGone(old.File) {
			continue
		}
		c, _ := s.boundTo(old.File, s.savedFrom(old.File))
		if c != nil && len(c.Turns) > 0 && (latest == nil || c.lastTurn().Started.After(latest.lastTurn().Started)) {
			latest = c
		}
	}
	return latest
}

func isGone(file string) bool {
	_, err := os.Stat(file)
	return file != "" && errors.Is(err, os.ErrNotExist)
}

func (c *Conversation) lastTurn() *StoredTurn { return c.Turns[len(c.Turns)-1] }

// continues reports whether c has all turns of an earlier conversation, and more.
func (c *Conversation) continues(earlier *Conversation) bool {
	return len(c.Turns) > len(earlier.Turns) && (len(earlier.Turns) == 0 || c.Turn(earlier.lastTurn().ID) != nil)
}
