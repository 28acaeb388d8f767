package toolset

import (
	"errors"
	"fmt"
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

var imageFile = regexp.MustCompile(`(?i)\.(png|jpe?g|tiff?|exr|hdr|webp|tga|bmp|dds)$`)

// newFileSet takes absolute paths, and keeps them as they lie to one another.
func newFileSet(main string, files []string) fileSet {
	set := fileSet{dir: filepath.Dir(main)}
	for _, file := range files {
		for filepath.VolumeName(file) == filepath.VolumeName(main) && !filepath.IsLocal(relative(set.dir, file)) &&
			set.dir != filepath.Dir(set.dir) {
			set.dir = filepath.Dir(set.dir)
		}
	}
	set.main = relative(set.dir, main)
	seen := map[string]bool{"": true}
	for _, file := range files {
		if name := relative(set.dir, file); !seen[name] {
			seen[name] = true
			set.names = append(set.names, name)
		}
	}
	return set
}

// relative returns "" for a file on another drive.
func relative(dir, file string) string {
	name, _ := filepath.Rel(dir, file)
	return filepath.ToSlash(name)
}

// pictures returns the set's images, as seen from the main file's folder.
func (f fileSet) pictures() []string {
	pictures := []string{}
	for _, name := range imagesAmong(f.names) {
		pictures = append(pictures, relative(filepath.Dir(f.main), name))
	}
	return pictures
}

func imagesAmong(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !imageFile.MatchString(name) })
}

func inFolder(dir string, names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}

func statInput(path string) (os.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s (%w): check the path", path, errors.Unwrap(err))
	}
	if !info.IsDir() && (!info.Mode().IsRegular() || info.Size() == 0) {
		return nil, fmt.Errorf("%s is empty: check that it was copied whole", path)
	}
	return info, nil
}

// localFiles returns a file, or the images in a folder.
func localFiles(path string) (fileSet, error) {
	info, err := statInput(path)
	if err != nil {
		return fileSet{}, err
	}
	if !info.IsDir() {
		return newFileSet(path, []string{path}), nil
	}
	names := assets.FilesUnder(path)
	if len(names) > assets.MaxFiles {
		return fileSet{}, fmt.Errorf(
			"%s holds over %d files: give the folder of one texture set",
			path,
			assets.MaxFiles,
		)
	}
	images := imagesAmong(names)
	if len(images) == 0 {
		return fileSet{}, fmt.Errorf("the folder %s holds no images: check the path", path)
	}
	return newFileSet(path, inFolder(path, images)), nil
}

// localPath makes a path from a tool's arguments absolute. As in Blender, // stands for the open file's folder.
func localPath(given, blendFile string) string {
	if relative, ok := strings.CutPrefix(given, "//"); ok {
		given = filepath.Join(filepath.Dir(blendFile), relative)
	}
	return userpath.Clean(given)
}
