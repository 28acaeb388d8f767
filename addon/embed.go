// Package addon carries the Python that runs inside Blender: the small add-on that users install, and the runtime and
// the kit that a client sends to it.
package addon

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"strings"
	"sync"
)

// Version is the version of the program, and of all the Python that it carries.
const Version = "0.3.0"

// Embedding a folder would leave out __init__.py, so the patterns name files.
//
//go:embed *.py burin/*.py burin/*.toml kit/*.py kit/*/*.py runtime/*.py runtime/*/*.py
var files embed.FS

// Bundle is a set of source files by slash-separated path.
type Bundle map[string]string

// Hash identifies the bundle's exact content.
func (b Bundle) Hash() string {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(b) // a map of strings always encodes
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// Under returns the files in one folder, with their paths unchanged.
func (b Bundle) Under(folder string) Bundle {
	found := maps.Clone(b)
	maps.DeleteFunc(found, func(name, _ string) bool { return !strings.HasPrefix(name, folder+"/") })
	return found
}

// Build is the runtime and the kit, which a client sends to Blender. Clone it before changing it.
var Build = sync.OnceValue(func() Bundle { return read("kit/*.py", "kit/*/*", "runtime/*.py", "runtime/*/*") })

// Standalone is the kit with the part of the runtime that it imports, for a Blender without Burin.
func Standalone() Bundle {
	return read("kit/*.py", "kit/*/*", "runtime/__init__.py", "runtime/common/*")
}

// Rebuilding is what Standalone also needs to build recipes and revise scripts.
func Rebuilding() Bundle { return read("runtime/merge/*", "runtime/receipt/*", "runtime/recipes/*") }

// Installer is the script that puts the add-on into a Blender.
func Installer() string { return read("installer.py")["installer.py"] }

// Installable is the add-on's package, as users install it.
func Installable() Bundle {
	stamp := strings.NewReplacer(
		`version = "0.0.0"`, `version = "`+Version+`"`,
		`"version": (0, 0, 0)`, `"version": (`+strings.ReplaceAll(Version, ".", ", ")+")",
	)
	installable := Bundle{}
	for name, source := range read("burin/*") {
		installable[path.Base(name)] = stamp.Replace(source)
	}
	return installable
}

// Bootable is the add-on with boot.py, which starts it without an install.
func Bootable() Bundle { return read("boot.py", "burin/*") }

func read(patterns ...string) Bundle {
	found := Bundle{}
	for _, pattern := range patterns {
		names, _ := fs.Glob(files, pattern) // the patterns are constants
		for _, name := range names {
			source, _ := files.ReadFile(name)
			found[name] = string(source)
		}
	}
	return found
}
