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

// record is what a yes covers. Each has a file of its own, so that two Burins never overwrite each other's.
type record struct {
	Version int    `json:"version"`
	Folder  string `json:"folder"`
	SHA256  string `json:"sha256"`
}

// Check returns nil if the file may be used, and asks the question if the answer is not known.
func (k *Checker) Check(ctx context.Context, file File, question string) error {
	key := record{version, file.Folder, digest(file.Text)}
	yes, answered := k.answers[key]
	switch {
	case k.TrustAll || yes || k.isStored(key):
		return nil
	case answered:
		return ErrDeclined
	case k.Ask == nil:
		return ErrNobodyToAsk
	}
	yes, err := k.Ask(ctx, question, file.Text)
	if err != nil {
		return err
	}
	if k.answers == nil {
		k.answers = map[record]bool{}
	}
	k.answers[key] = yes
	if !yes {
		return ErrDeclined
	}
	_ = k.store(key) // at worst, the next run asks again
	return nil
}

func (k *Checker) path(key record) string {
	return filepath.Join(k.StateDir, "trusted", digest(key.Folder+"\x00"+key.SHA256)+".json")
}

func (k *Checker) isStored(key record) bool {
	if k.StateDir == "" {
		return false
	}
	var stored record
	data, err := os.ReadFile(k.path(key))
	return err == nil && json.Unmarshal(data, &stored) == nil && stored == key
}

func (k *Checker) store(key record) error {
	if k.StateDir == "" {
		return nil
	}
	data, err := json.Marshal(key)
	if err != nil {
		return fmt.Errorf("cannot encode the answer: %w", err)
	}
	if err := os.MkdirAll(filepath.Dir(k.path(key)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(k.path(key), data, 0o600)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
