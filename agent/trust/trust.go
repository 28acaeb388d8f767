// Package trust decides whether a file that came with a project may be used. The user is asked once per folder and
// content.
package trust

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const version = 1

// Asker shows the question with the file's text, and returns the user's answer.
type Asker func(ctx context.Context, question, text string) (bool, error)

// The reasons why a file is not trusted.
var (
	ErrDeclined    = errors.New("you declined it")
	ErrNobodyToAsk = errors.New("nobody can be asked here: allow it once in the chat, or add --yes")
)

// Checker remembers a yes for good, and a no until the program ends. One goroutine may use it at a time.
type Checker struct {
	// StateDir is Burin's state folder. Without one, no answer outlasts the program.
	StateDir string
	// Ask is nil where nobody can be asked.
	Ask Asker
	// TrustAll uses every file without asking, and remembers nothing.
	TrustAll bool

	answers map[record]bool
}

// record is what a yes covers: one text in one folder. Each record is stored in a file of its own, so that two Burins
// never overwrite each other's answers.
type record struct {
	Version int    `json:"version"`
	Folder  string `json:"folder"`
	SHA256  string `json:"sha256"`
}

// Check returns nil if the file may be used, and asks the question if the answer is not known.
func (c *Checker) Check(ctx context.Context, file File, question string) error {
	key := record{version, file.Folder, digest(file.Text)}
	yes, answered := c.answers[key]
	switch {
	case c.TrustAll || yes || c.isStored(key):
		return nil
	case answered:
		return ErrDeclined
	case c.Ask == nil:
		return ErrNobodyToAsk
	}
	yes, err := c.Ask(ctx, question, file.Text)
	if err != nil {
		return err
	}
	if c.answers == nil {
		c.answers = map[record]bool{}
	}
	c.answers[key] = yes
	if !yes {
		return ErrDeclined
	}
	_ = c.store(key) // at worst, the next run asks again
	return nil
}

func (c *Checker) path(key record) string {
	return filepath.Join(c.StateDir, "trusted", digest(key.Folder+"\x00"+key.SHA256)+".json")
}

func (c *Checker) isStored(key record) bool {
	if c.StateDir == "" {
		return false
	}
	var stored record
	data, err := os.ReadFile(c.path(key))
	return err == nil && json.Unmarshal(data, &stored) == nil && stored == key
}

func (c *Checker) store(key record) error {
	if c.StateDir == "" {
		return nil
	}
	data, err := json.Marshal(key)
	if err != nil {
		return fmt.Errorf("cannot encode the answer: %w", err)
	}
	if err := os.MkdirAll(filepath.Dir(c.path(key)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(c.path(key), data, 0o600)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
