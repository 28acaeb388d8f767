package trust

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"burin/agent/textfile"
)

// maxDepth is how many folders above a file its project's root may be.
const maxDepth = 8

var rootMarkers = []string{".git", ".hg", ".svn"}

// File is a text file of a project, as it was when it was read.
type File struct {
	// Folder is the real path of the folder that it was found in.
	Folder string
	Text   string
}

// Read reads a text file of up to limit bytes. It follows no link out of the folder.
func Read(folder, name string, limit int) (File, error) {
	path := filepath.Join(folder, name)
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return File{}, err
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return File{}, fmt.Errorf("cannot read %s: %w", path, err)
	}
	inside, err := filepath.Rel(folder, target)
	if err != nil || !filepath.IsLocal(inside) {
		return File{}, fmt.Errorf("%s is a link out of its folder: put a copy of the file there", path)
	}
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return File{}, fmt.Errorf("%s is no ordinary file: replace it with a text file", path)
	}
	source, err := os.OpenInRoot(folder, inside)
	if err != nil {
		return File{}, fmt.Errorf("cannot read %s: %w", path, err)
	}
	defer source.Close()
	text, err := textfile.Decode(source, path, limit)
	return File{Folder: folder, Text: text}, err
}

// ProjectFolders returns the folders from the project's root down to the given one. The root is the nearest folder
// under version control, below the home folder. Where there is none, the folder stands alone.
func ProjectFolders(folder string) []string {
	home, _ := os.UserHomeDir()
	var folders []string
	for at := folder; len(folders) <= maxDepth && at != home && at != filepath.Dir(at); at = filepath.Dir(at) {
		folders = slices.Insert(folders, 0, at)
		if isRoot(at) {
			return folders
		}
	}
	return []string{folder}
}

// FoldersAround returns the ProjectFolders of a .blend file. A scene that has no file has none.
func FoldersAround(file string) []string {
	if file == "" {
		return nil
	}
	return ProjectFolders(filepath.Dir(file))
}

func isRoot(folder string) bool {
	return slices.ContainsFunc(rootMarkers, func(marker string) bool {
		_, err := os.Lstat(filepath.Join(folder, marker))
		return err == nil
	})
}
