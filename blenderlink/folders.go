package blenderlink

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"burin/addon"
)

// StateDir holds discovery files, checkpoints and history. It must agree with discovery.py.
func StateDir() string {
	if dir := os.Getenv("BURIN_HOME"); dir != "" {
		absolute, _ := filepath.Abs(dir)
		return absolute
	}
	home, _ := os.UserHomeDir()
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(os.Getenv("LOCALAPPDATA"), "burin")
	case "darwin":
		return filepath.Join(home, "Library", "Application Support", "burin")
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home, ".local", "state")), "burin")
}

// withStoreCopies returns a folder, and the places to which Windows may divert what a Blender from the Microsoft Store
// writes there.
func withStoreCopies(dir string) []string {
	dirs := []string{dir}
	appData := os.Getenv("LOCALAPPDATA")
	inside, err := filepath.Rel(appData, dir)
	if runtime.GOOS != "windows" || err != nil || !filepath.IsLocal(inside) {
		return dirs
	}
	packages, _ := fs.Glob(os.DirFS(appData), "Packages/BlenderFoundation.*") // the pattern is well formed
	for _, name := range packages {
		dirs = append(dirs, filepath.Join(appData, name, "LocalCache", "Local", inside))
	}
	return dirs
}

// Prune removes what has not been written for this long from one of Burin's own folders.
func Prune(dir string, age time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

// unpackAddon writes the add-on to a folder named by its content, and returns its boot script.
func unpackAddon() (string, error) {
	bundle := addon.Bootable()
	dir := filepath.Join(StateDir(), "addon", bundle.Hash())
	boot := filepath.Join(dir, "boot.py")
	if _, err := os.Stat(boot); err == nil {
		return boot, nil
	}
	// Several Burins may start at once, so the folder appears whole or not at all.
	draft := dir + "." + rand.Text()
	defer os.RemoveAll(draft)
	for name, source := range bundle {
		path := filepath.Join(draft, name)
		if err := errors.Join(
			os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(path, []byte(source), 0o600),
		); err != nil {
			return "", err
		}
	}
	err := os.Rename(draft, dir)
	if _, missing := os.Stat(boot); missing == nil {
		return boot, nil
	}
	return "", err
}
