package assets

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// fileTree is Poly Haven's list of an asset's files. Most entries hold files by resolution and then by format.
type fileTree = map[string]json.RawMessage

type packagedFile struct {
	remoteFile
	Include map[string]remoteFile
}

// wantedFile is a file to download: its local name, by which the kit knows a map's role, and the keys that Poly Haven
// may list it under, best first.
type wantedFile struct {
	name string
	keys []*regexp.Regexp
	// needless names the file that makes this one unnecessary.
	needless string
}

func want(name, needless string, keys ...string) wantedFile {
	file := wantedFile{name: name, needless: needless}
	for _, key := range keys {
		file.keys = append(file.keys, regexp.MustCompile("(?i)^(?:"+key+")$"))
	}
	return file
}

// wantedFiles lists them for each kind of asset. A texture that comes in several colours has col_1, col_2 and so on.
func wantedFiles(kind string) []wantedFile {
	switch kind {
	case "hdri":
		return []wantedFile{want("hdri", "", "hdri")}
	case "model":
		return []wantedFile{want("gltf", "", "gltf"), want("blend", "gltf", "blend")}
	}
	const colour = `(diff(use)?|albedo|(base_?)?colou?r|coll?)`
	return []wantedFile{
		want("diffuse", "", colour, colour+`[_\d].*`, `.*_`+colour+`([_\d].*)?`),
		want("nor_gl", "", "nor_gl", "nor|normal"),
		want("nor_dx", "nor_gl", "nor_dx"),
		want("arm", "", "arm"),
		want("rough", "arm", "rough(ness)?"),
		want("metal", "arm", "metal(lic|ness)?"),
		want("ao", "arm", "ao"),
		want("displacement", "", "disp(lacement)?|height"),
		want("bump", "displacement", "bump"),
		want("alpha", "", "alpha|opacity"),
		want("emission", "", "emission|emissive"),
	}
}

// chooseFiles returns the files to download by their local names, and the file or folder to import.
func chooseFiles(tree fileTree, kind, resolution string) (files map[string]remoteFile, main string, err error) {
	files = map[string]remoteFile{}
	chosen, offered := map[string]bool{}, map[string]bool{}
	for _, wanted := range wantedFiles(kind) {
		if chosen[wanted.needless] {
			continue
		}
		if file, format := wanted.find(tree, resolution, offered); format != "" {
			main = wanted.name + "." + format
			maps.Copy(files, file.Include)
			files[main], chosen[wanted.name] = file.remoteFile, true
		}
	}
	if len(files) == 0 {
		return nil, "", fmt.Errorf("Poly Haven has no %s files for it: "+
			"choose a resolution from %v", resolution, slices.Sorted(maps.Keys(offered)))
	}
	if kind == "texture" {
		main = "."
	}
	return files, main, nil
}

// find returns the best file and its format, and notes the resolutions that it comes across.
func (w wantedFile) find(tree fileTree, resolution string, offered map[string]bool) (packagedFile, string) {
	for _, pattern := range w.keys {
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			var sizes map[string]map[string]packagedFile
			if !pattern.MatchString(key) || json.Unmarshal(tree[key], &sizes) != nil {
				continue
			}
			for size := range sizes {
				offered[size] = true
			}
			for _, format := range []string{"hdr", "gltf", "blend", "jpg", "png", "exr"} {
				if file, ok := sizes[resolution][format]; ok {
					return file, format
				}
			}
		}
	}
	return packagedFile{}, ""
}
