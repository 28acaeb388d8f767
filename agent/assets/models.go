package assets

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// modelFormats are in the order of how much of a model arrives from them: its materials, its rig, or only its shape.
var modelFormats = []string{
	".glb", ".gltf", ".blend", ".fbx", ".usdz", ".usd", ".usdc", ".usda", ".obj", ".dae", ".abc", ".x3d", ".wrl",
	".3ds", ".ply", ".stl", ".dxf", ".bvh", ".svg",
}

// sideModel matches the files that accompany a model: its lower levels of detail, colliders and single clips.
var sideModel = regexp.MustCompile(`(?i)lod[ _-]?0*[1-9]|collision|collider|(^|/)ucx_|@|(^|/)anim(ation)?s?/`)

// Suffix returns a file's extension in lower case.
func Suffix(name string) string { return strings.ToLower(path.Ext(name)) }

// isClutter reports whether a name is one that systems and programs add to a folder.
func isClutter(name string) bool { return strings.HasPrefix(name, ".") || name == "__MACOSX" }

// FilesUnder lists a folder's files at any depth. It stops once it has seen more than an asset may have.
func FilesUnder(dir string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case len(names) > MaxFiles:
			return fs.SkipAll
		case isClutter(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case !isClutter(entry.Name()) && !entry.IsDir():
			names = append(names, name)
		}
		return nil //nolint:nilerr // what cannot be read is left out
	})
	return names
}

// Models returns those of a folder's files that are models, the best first.
func Models(dir string, names []string) (models []string) {
	ranks := map[string][]int64{}
	for _, name := range names {
		format := slices.Index(modelFormats, Suffix(name))
		if format < 0 {
			continue
		}
		info, err := os.Stat(filepath.Join(dir, name))
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		var aside int64
		if sideModel.MatchString(name) || info.Size() == 0 {
			aside = 1
		}
		ranks[name] = []int64{aside, int64(format), int64(strings.Count(name, "/")), -info.Size()}
		models = append(models, name)
	}
	slices.SortFunc(models, func(a, b string) int {
		return cmp.Or(slices.Compare(ranks[a], ranks[b]), cmp.Compare(a, b))
	})
	return models
}

// findModel returns the model file in a download.
func findModel(dir string) (string, error) {
	if models := Models(dir, FilesUnder(dir)); models != nil {
		return models[0], nil
	}
	return "", errors.New("the download holds no model that Burin can import: choose another")
}
