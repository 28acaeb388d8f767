package toolset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"burin/agent/assets"
	"burin/agent/userpath"
)

// fileSet is a file or folder to import, with the files that it needs. Names are relative to dir.
type fileSet struct {
	dir, main string
	names     []string
}

var (
	imageFile    = regexp.MustCompile(`(?i)\.(png|jpe?g|tiff?|exr|hdr|webp|tga|bmp)$`)
	objReference = regexp.MustCompile(
		`(?m)^\s*(?:mtllib|map_\w+|bump|norm|disp)\s+(?:-\w+(?:\s+[\d.-]+)+\s+)*(.+?)\s*$`,
	)
)

func downloadedFiles(download assets.Download) fileSet {
	return fileSet{download.Dir, download.Main, filesUnder(download.Dir, ".")}
}

func filesUnder(dir, folder string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return nil //nolint:nilerr // what cannot be read is left out
	})
	return names
}

func localFiles(path string) (fileSet, error) {
	info, err := os.Stat(path)
	if err != nil {
		return fileSet{}, fmt.Errorf("cannot read %s (%w): check the path", path, errors.Unwrap(err))
	}
	set := fileSet{dir: filepath.Dir(path), main: filepath.Base(path)}
	if !info.IsDir() {
		set.names = append([]string{set.main}, companions(set.dir, set.main)...)
		return set, nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if imageFile.MatchString(entry.Name()) {
			set.names = append(set.names, set.main+"/"+entry.Name())
		}
	}
	if err == nil && set.names == nil {
		err = fmt.Errorf("the folder %s holds no images: check the path", path)
	}
	return set, err
}

// companions returns the files beside a model that it refers to.
func companions(dir, name string) (names []string) {
	extension := strings.ToLower(filepath.Ext(name))
	if extension == ".fbx" || extension == ".blend" {
		return filesUnder(dir, "textures")
	}
	if !slices.Contains([]string{".gltf", ".obj", ".mtl"}, extension) {
		return nil
	}
	data, _ := os.ReadFile(filepath.Join(dir, name))
	var gltf struct{ Buffers, Images []struct{ URI string } }
	if json.Unmarshal(data, &gltf) == nil {
		for _, part := range append(gltf.Buffers, gltf.Images...) {
			reference, _ := url.PathUnescape(part.URI)
			names = append(names, reference)
		}
	}
	for _, match := range objReference.FindAllSubmatch(data[:min(len(data), 1<<20)], -1) {
		reference := string(match[1])
		names = append(names, reference)
		if extension == ".obj" && strings.EqualFold(filepath.Ext(reference), ".mtl") {
			names = append(names, companions(dir, reference)...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(name)
	})
}

// localPath makes a path from a tool's arguments absolute. As in Blender, // stands for the open file's folder.
func localPath(given, blendFile string) string {
	if relative, ok := strings.CutPrefix(given, "//"); ok {
		given = filepath.Join(filepath.Dir(blendFile), relative)
	}
	return userpath.Clean(given)
}
