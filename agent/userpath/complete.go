package userpath

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

const maxCompletions = 50

// Complete returns the folders and the wanted files whose path starts as typed, in any letter case.
// A folder's path ends in a slash. Hidden entries are offered once their dot is typed.
func Complete(typed string, wanted func(name string) bool) (paths []string) {
	folder, start := filepath.Split(typed)
	dir := expand(cmp.Or(folder, "."))
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has nothing to offer
	for _, entry := range entries {
		name := entry.Name()
		isHidden := strings.HasPrefix(name, ".") && start == ""
		if isHidden || !strings.HasPrefix(strings.ToLower(name), strings.ToLower(start)) {
			continue
		}
		if isFolder(dir, entry) {
			paths = append(paths, folder+name+"/")
		} else if wanted(name) {
			paths = append(paths, folder+name)
		}
		if len(paths) == maxCompletions {
			break
		}
	}
	return paths
}

func isFolder(dir string, entry os.DirEntry) bool {
	if entry.Type()&os.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(filepath.Join(dir, entry.Name()))
	return err == nil && info.IsDir()
}
