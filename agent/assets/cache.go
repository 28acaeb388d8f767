package assets

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"burin/blenderlink"
)

const keepCache = 90 * 24 * time.Hour

// cached returns the cache folder for this key. If there is none yet, fill writes its files into a draft folder, which
// gets its name only when it is complete.
func (c *Client) cached(key string, fill func(*os.Root) error) (string, error) {
	sum := sha256.Sum256([]byte(key))
	dir := filepath.Join(c.Cache, hex.EncodeToString(sum[:10]))
	// Touching the folder shows that it exists, and keeps it from being pruned.
	if os.Chtimes(dir, time.Now(), time.Now()) == nil {
		return dir, nil
	}
	blenderlink.Prune(c.Cache, keepCache)
	if err := os.MkdirAll(c.Cache, 0o700); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(c.Cache, "part-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	root, err := os.OpenRoot(draft) // a Root refuses names that lead out of the folder
	if err != nil {
		return "", err
	}
	if err := errors.Join(fill(root), root.Close()); err != nil {
		return "", err
	}
	if err := os.Rename(draft, dir); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return dir, nil
}

func create(root *os.Root, name string) (*os.File, error) {
	if !filepath.IsLocal(name) || strings.Contains(name, `\`) {
		return nil, fmt.Errorf("the asset names the file %q, outside its own folder, "+
			"so it was refused: choose another", name)
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, err
	}
	return root.Create(name)
}
