// Package addon carries the Python that runs inside Blender.
package addon

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"path"
	"sync"
)

// Version is the version of the program and of the add-on that it carries.
const Version = "0.2.0"

// Embedding a folder would leave out __init__.py, so the patterns name files.
//
//go:embed *.py burin/*.py burin/*.toml kit/*.py
var files embed.FS

// Bundle is a set of source files by slash-separated path.
type Bundle map[string]string

// Hash identifies the bundle's exact content.
func (b Bundle) Hash() string {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(b) // a map of strings always encodes
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// Kit is the tool code that a client sends to Blender.
var Kit = sync.OnceValue(func() Bundle { return bundle(path.Base, "kit/*") })

// Installer is the script that puts the add-on into a Blender.
func Installer() string { return bundle(path.Base, "installer.py")["installer.py"] }

// Installable is the add-on's package, as users install it.
func Installable() Bundle { return bundle(path.Base, "burin/*") }

// Bootable is the add-on with boot.py, which starts it without an install.
func Bootable() Bundle { return bundle(path.Clean, "boot.py", "burin/*") }

func bundle(name func(string) string, patterns ...string) Bundle {
	found := Bundle{}
	for _, pattern := range patterns {
		paths, _ := fs.Glob(files, pattern) // the patterns are constants
		for _, p := range paths {
			source, _ := files.ReadFile(p)
			found[name(p)] = string(source)
		}
	}
	return found
}
