package skill

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"burin/agent/textfile"
	"burin/agent/trust"
)

// maxPerFolder bounds what is read before each prompt.
const maxPerFolder = 200

var (
	// These lie in the home folder or in a project, and other agents read them too.
	sharedFolders  = []string{".agents/skills", ".claude/skills"}
	projectFolders = append([]string{".burin/skills"}, sharedFolders...)
)

// Finder says where skills are looked for.
type Finder struct {
	// Own holds the user's own folders of skills, which need no trust.
	Own []string
	// Remote says that the open file's project is not on this disk.
	Remote bool
}

// OwnFolders returns where a user keeps skills.
func OwnFolders(settingsDir string) []string {
	folders := []string{filepath.Join(settingsDir, "skills")}
	if home, err := os.UserHomeDir(); err == nil {
		for _, shared := range sharedFolders {
			folders = append(folders, filepath.Join(home, shared))
		}
	}
	return folders
}

// Find returns the skills for a .blend file, and why any others were left out. Of two with one name, that of the
// project wins, as in other agents.
func (f Finder) Find(ctx context.Context, blendFile string, checker *trust.Checker) (skills []Skill, problems []error) {
	var found findings
	if !f.Remote {
		for _, project := range slices.Backward(trust.FoldersAround(blendFile)) {
			for _, folder := range projectFolders {
				if !slices.Contains(f.Own, filepath.Join(project, folder)) {
					found.addProject(ctx, project, folder, checker)
				}
			}
		}
	}
	for _, folder := range f.Own {
		for _, inside := range found.mainFilesIn(folder) {
			path := filepath.Join(folder, inside)
			text, err := textfile.Read(path, maxFile)
			if !found.failed(err) {
				found.add(path, text, filepath.Dir(path))
			}
		}
	}
	return found.skills, found.problems
}

type findings struct {
	skills   []Skill
	problems []error
}

func (f *findings) failed(err error) bool {
	if err != nil {
		f.problems = append(f.problems, err)
	}
	return err != nil
}

func (f *findings) add(path, text, folder string) {
	skill, err := parse(text, filepath.Base(filepath.Dir(path)))
	if err != nil {
		f.failed(fmt.Errorf("%s: %w", path, err))
		return
	}
	skill.folder = folder
	taken := slices.ContainsFunc(f.skills, func(other Skill) bool { return strings.EqualFold(other.Name, skill.Name) })
	if !taken && !skill.hidden {
		f.skills = append(f.skills, skill)
	}
}

// addProject asks one question about all the skills in one of a project's folders.
func (f *findings) addProject(ctx context.Context, project, folder string, checker *trust.Checker) {
	type candidate struct{ path, text, folder string }
	var candidates []candidate
	var shown trust.File
	for _, inside := range f.mainFilesIn(filepath.Join(project, folder)) {
		name := filepath.Join(folder, inside)
		file, err := trust.Read(project, name, maxFile)
		if f.failed(err) {
			continue
		}
		// The real file lies within the project, and so its folder does too.
		real, err := filepath.EvalSymlinks(filepath.Join(project, name))
		if f.failed(err) {
			continue
		}
		candidates = append(candidates, candidate{filepath.Join(project, name), file.Text, filepath.Dir(real)})
		shown.Folder, shown.Text = file.Folder, shown.Text+"# "+filepath.ToSlash(inside)+"\n"+file.Text+"\n"
	}
	if candidates == nil {
		return
	}
	path := filepath.Join(project, folder)
	if err := checker.Check(ctx, shown, "Let the model use the skills in "+path+", with their files?"); err != nil {
		f.failed(fmt.Errorf("%s needs your trust, and %w", path, err))
		return
	}
	for _, c := range candidates {
		f.add(c.path, c.text, c.folder)
	}
}

// mainFilesIn returns the SKILL.md of each skill in a folder, relative to that folder.
func (f *findings) mainFilesIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // most have no such folder
	for _, entry := range entries {
		name := textfile.Find(filepath.Join(folder, entry.Name()), mainFile)
		if name == "" || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if len(paths) == maxPerFolder {
			f.failed(fmt.Errorf("%s holds over %d skills: move some away", folder, maxPerFolder))
			break
		}
		paths = append(paths, filepath.Join(entry.Name(), name))
	}
	return paths
}
