// Package skill finds and reads skills: folders with a SKILL.md, in the Agent Skills format that other agents load.
package skill

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"burin/agent/trust"
	"burin/agent/words"
)

const (
	// Prefix starts the name under which the model asks for a skill.
	Prefix = "skill:"
	// ListBudget is the most that the list of skills may add to every request, in bytes.
	ListBudget = 4000

	mainFile       = "SKILL.md"
	maxFile        = 64 << 10
	maxDescription = 1024
	maxListedFiles = 100
)

// Skill is one folder of instructions.
type Skill struct {
	Name, Description string

	folder, body string
	// hidden is set where the author does not want a model to pick the skill.
	hidden bool
}

var (
	frontMatter = regexp.MustCompile(`(?s)^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)`)
	// Other agents accept "description: Use when: …", which is not YAML.
	unquotedColon = regexp.MustCompile(`(?m)^([\w-]+):[ \t]+([^"'|>\s].*:.*)$`)
	validName     = regexp.MustCompile(`^[\pL\pN][\pL\pN ._-]*$`)
)

// parse reads a SKILL.md. Without a name of its own, a skill has that of its folder.
func parse(text, folderName string) (Skill, error) {
	match := frontMatter.FindStringSubmatch(text)
	if match == nil {
		return Skill{}, errors.New("it has no header: start it with name: and description: between two lines of ---")
	}
	var header struct {
		Name, Description string
		Hidden            bool `yaml:"disable-model-invocation"`
	}
	source := strings.ReplaceAll(match[1], "\u00a0", " ") // as text that is pasted from a web page has them
	if err := yaml.Unmarshal([]byte(source), &header); err != nil {
		if yaml.Unmarshal([]byte(unquotedColon.ReplaceAllString(source, "$1: >-\n  $2")), &header) != nil {
			return Skill{}, fmt.Errorf("its header needs mending: %w", err)
		}
	}
	skill := Skill{
		Name:        cmp.Or(strings.TrimSpace(header.Name), folderName),
		Description: words.Clip(strings.Join(strings.Fields(header.Description), " "), maxDescription),
		body:        strings.TrimSpace(text[len(match[0]):]),
		hidden:      header.Hidden,
	}
	switch {
	case !isValidName(skill.Name):
		return Skill{}, errors.New("its name will not do: use up to 64 letters, digits and hyphens")
	case skill.Description == "":
		return Skill{}, errors.New("its header has no description: say there when to use the skill")
	}
	return skill, nil
}

// List words the skills for a model, in about budget bytes. Descriptions are shortened before any skill is left out.
func List(skills []Skill, budget int) string {
	if len(skills) == 0 {
		return ""
	}
	const shortestDescription = 80
	list := "When a task fits one of the user's skills, first read it with get_rna_info, as " + Prefix + "NAME.\n"
	names := 0
	for _, skill := range skills {
		names += len("- : \n" + skill.Name)
	}
	room := max(shortestDescription, (budget-len(list)-names)/len(skills))
	for i, skill := range skills {
		line := "- " + skill.Name + ": " + words.Clip(skill.Description, room) + "\n"
		if len(list)+len(line) > budget {
			return list + `The name "skills" lists ` + words.Count(len(skills)-i, "more skill") + ".\n"
		}
		list += line
	}
	return list
}

// Read returns a skill's instructions for "NAME", and one of its files for "NAME/PATH".
func Read(skills []Skill, wanted string) (string, error) {
	name, path, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(wanted), `\`, "/"), "/")
	at := slices.IndexFunc(skills, func(skill Skill) bool { return strings.EqualFold(skill.Name, name) })
	if at < 0 {
		return "", fmt.Errorf(`there is no skill %q: the name "skills" lists them`, name)
	}
	skill := skills[at]
	if path == "" || strings.EqualFold(path, mainFile) {
		return skill.body + skill.describeFiles(), nil
	}
	path = filepath.Clean(path)
	// Hidden files such as .env are where skills keep their keys.
	if !filepath.IsLocal(path) || strings.Contains("/"+filepath.ToSlash(path), "/.") {
		return "", fmt.Errorf("%q is not among the skill's files: %s%s lists them", path, Prefix, skill.Name)
	}
	file, err := trust.Read(skill.folder, path, maxFile)
	return file.Text, err
}

func (s Skill) describeFiles() string {
	var files []string
	_ = fs.WalkDir(os.DirFS(s.folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || len(files) == maxListedFiles:
			return fs.SkipAll
		case path == "." || strings.EqualFold(path, mainFile):
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case !strings.HasPrefix(entry.Name(), ".") && !entry.IsDir():
			files = append(files, path)
		}
		return nil
	})
	if files == nil {
		return ""
	}
	const format = "\n\nThe skill's folder is %s. Read its files as %s%s/PATH: %s"
	return fmt.Sprintf(format, s.folder, Prefix, s.Name, strings.Join(files, ", "))
}

// isValidName counts the letters itself, because a pattern that counts them takes milliseconds to compile.
func isValidName(name string) bool {
	return validName.MatchString(name) && utf8.RuneCountInString(name) <= 64
}
