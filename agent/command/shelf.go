package command

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"burin/agent/textfile"
	"burin/agent/trust"
)

// MaxSize is the size limit of a command's file, in bytes.
const MaxSize = 256 << 10

const (
	ownFolder     = "commands"
	projectFolder = ".burin/commands"
)

var (
	validName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_-]*$`)
	// Windows takes these for devices, whatever the extension.
	deviceName = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`)
)

// CleanName returns a command's name as it is stored: without a slash in front, and in lower case.
func CleanName(typed string) (string, error) {
	name := strings.ToLower(strings.TrimPrefix(typed, "/"))
	if !isValidName(name) || deviceName.MatchString(name) {
		return "", fmt.Errorf("%.50q cannot name a command: use up to 40 letters, digits, - and _", typed)
	}
	return name, nil
}

// Shelf says where commands are kept.
type Shelf struct {
	SettingsDir string
	// Project holds the project's folders, from its root down to the open file's.
	Project []string
}

// File is a command's file.
type File struct {
	Name, Path string
	// Project is the folder that it came with, or "" for one of the user's own.
	Project string
}

// Files lists the commands by name. The user's own come before a project's, so that a project cannot change what a
// familiar name does. Within a project the nearest folder wins.
func (s Shelf) Files() (files []File) {
	if s.SettingsDir != "" {
		files = filesIn(filepath.Join(s.SettingsDir, ownFolder), "")
	}
	for _, project := range slices.Backward(s.Project) {
		files = append(files, filesIn(filepath.Join(project, projectFolder), project)...)
	}
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Name == b.Name })
}

func filesIn(folder, project string) (files []File) {
	entries, _ := os.ReadDir(folder) // most have no such folder
	for _, entry := range entries {
		stem, isPython := strings.CutSuffix(strings.ToLower(entry.Name()), ".py")
		if name, err := CleanName(stem); isPython && err == nil && !entry.IsDir() {
			files = append(files, File{Name: name, Path: filepath.Join(folder, entry.Name()), Project: project})
		}
	}
	return files
}

// Find returns the file that a name runs.
func (s Shelf) Find(typed string) (File, error) {
	name, err := CleanName(typed)
	if err != nil {
		return File{}, err
	}
	for _, file := range s.Files() {
		if file.Name == name {
			return file, nil
		}
	}
	return File{}, fmt.Errorf("there is no saved command %s: `burin do` lists them, and /save makes one", name)
}

// Place returns the file to save a command to, which may exist.
func (s Shelf) Place(typed string, inProject bool) (File, error) {
	name, err := CleanName(typed)
	if err != nil {
		return File{}, err
	}
	existing, err := s.Find(name)
	switch exists := err == nil; {
	case exists && (existing.Project != "") == inProject:
		return existing, nil
	case exists && inProject:
		return File{}, fmt.Errorf("your own %s would hide it: choose another name, or delete that file", existing.Path)
	case inProject && s.Project == nil:
		return File{}, errors.New("the scene has no file on this machine, and so no project: " +
			"save the scene first, or leave out --project")
	case inProject:
		root := s.Project[0]
		return File{Name: name, Path: filepath.Join(root, projectFolder, name+".py"), Project: root}, nil
	case s.SettingsDir == "":
		return File{}, errors.New("there is no settings folder to save to: set BURIN_HOME")
	}
	return File{Name: name, Path: filepath.Join(s.SettingsDir, ownFolder, name+".py")}, nil
}

// Read returns the file's text. That of a project needs the user's trust before it runs.
func (f File) Read() (trust.File, error) {
	if f.Project == "" {
		text, err := textfile.Read(f.Path, MaxSize)
		return trust.File{Text: text}, err
	}
	inside, err := filepath.Rel(f.Project, f.Path)
	if err != nil {
		return trust.File{}, err
	}
	return trust.Read(f.Project, inside, MaxSize)
}

// Write replaces the file whole, or not at all. It follows no link out of a project.
func (f File) Write(text string) error {
	if len(text) > MaxSize {
		return fmt.Errorf("the command is over the limit of %d KB: use /export for it", MaxSize>>10)
	}
	folder := f.Project
	if folder == "" {
		folder = filepath.Dir(f.Path)
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
	}
	inside, err := filepath.Rel(folder, f.Path)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(inside), 0o777); err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d.tmp", inside, os.Getpid())
	defer func() { _ = root.Remove(draft) }() // it is gone if all went well
	if err := root.WriteFile(draft, []byte(text), 0o666); err != nil {
		return err
	}
	return root.Rename(draft, inside)
}

// isValidName counts the letters itself, because a pattern that counts them takes milliseconds to compile.
func isValidName(name string) bool {
	return validName.MatchString(name) && utf8.RuneCountInString(name) <= 40
}
