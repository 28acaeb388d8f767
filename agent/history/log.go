package history

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockWait = 2 * time.Second

// log appends records to a file that another Burin may be appending to.
type log struct {
	path    string
	waiting [][]byte
}

func (l *log) queue(record Record) {
	line, _ := json.Marshal(record) // cannot fail: the raw JSON in a record is known to be valid
	l.waiting = append(l.waiting, append(line, '\n'))
}

func (l *log) append(record Record) error {
	l.queue(record)
	if err := l.flush(); err != nil {
		const remedy = "free some disk space; nothing is lost while Burin runs"
		return fmt.Errorf("history is not being saved (%w): %s", err, remedy)
	}
	return nil
}

func (l *log) flush() (err error) {
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(filepath.Dir(l.path), "lock"))
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	file, err := os.OpenFile(l.path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()

	info, err := file.Stat()
	if err != nil {
		return err
	}
	prefix := prefixForAppending(file, info.Size())
	for len(l.waiting) > 0 {
		line := append([]byte(prefix), l.waiting[0]...)
		written, err := file.Write(line)
		// A record that lacks only its line end can be read, so it must not be written twice.
		if written >= len(line)-1 {
			l.waiting = l.waiting[1:]
			prefix = ""
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// prefixForAppending returns what must come before the next record: the format line in a new file, or a line end where
// a crash or a full disk left the last line unfinished.
func prefixForAppending(file *os.File, size int64) string {
	lastByte := make([]byte, 1)
	if _, err := file.ReadAt(lastByte, size-1); err != nil {
		return fmt.Sprintf("{\"format\":%d}\n", Format)
	}
	if lastByte[0] != '\n' {
		return "\n"
	}
	return ""
}

// Parse reads a conversation, skipping lines that are damaged.
func Parse(data []byte) (*Conversation, error) {
	c := &Conversation{}
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
		var record Record
		switch {
		case len(bytes.TrimSpace(line)) == 0:
		case json.Unmarshal(line, &record) != nil:
			c.Damaged++
		case record.Format > Format:
			return nil, fmt.Errorf("the conversation has format %d, from a newer Burin: update this one", record.Format)
		default:
			c.apply(record)
		}
	}
	return c, nil
}
