package agent

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"burin/agent/skill"
	"burin/agent/textfile"
	"burin/agent/trust"
	"burin/agent/words"
)

// SystemPrompt tells a model how to work in Blender through the tools.
//
//go:embed system.md
var SystemPrompt string

const (
	instructionsFile = "AGENTS.md"
	maxInstructions  = 64 << 10
)

// instructions are the standing instructions in use, with what the user was told about them.
type instructions struct {
	text    string
	notices []string
}

// loadInstructions reads the user's own file and then the project's, from its root down.
func (t *turnLoop) loadInstructions() {
	var loaded instructions
	for _, folder := range t.instructionFolders() {
		name := textfile.Find(folder, instructionsFile)
		if name == "" {
			continue
		}
		text, err := t.readInstructions(folder, name)
		if t.blender.Context().Err() != nil {
			return
		}
		if err != nil {
			loaded.notices = append(loaded.notices, "Instructions were not loaded: "+err.Error())
		} else if text = strings.TrimSpace(text); text != "" {
			loaded.text += "\n# The user's standing instructions\n" + t.Runner.WithoutSecrets(text) + "\n"
			loaded.notices = append(loaded.notices, "Loaded "+filepath.Join(folder, name))
		}
	}
	t.addSkills(&loaded)
	if t.blender.Context().Err() != nil {
		return
	}
	if loaded.text != t.instructions.text || !slices.Equal(loaded.notices, t.instructions.notices) {
		for _, notice := range loaded.notices {
			t.emit(Notice{notice})
		}
	}
	t.instructions = loaded
}

func (t *turnLoop) instructionFolders() []string {
	folders := []string{t.SettingsDir}
	if t.Remote {
		return folders
	}
	project := trust.FoldersAround(t.place.File)
	return append(folders, slices.DeleteFunc(project, func(folder string) bool { return folder == t.SettingsDir })...)
}

// addSkills lists the skills for the model, which reads one when it needs it.
func (t *turnLoop) addSkills(loaded *instructions) {
	skills, problems := t.Skills.Find(t.blender.Context(), t.place.File, &t.Trust)
	for _, problem := range problems {
		loaded.notices = append(loaded.notices, "A skill was not loaded: "+problem.Error())
	}
	if len(skills) > 0 {
		loaded.text += "\n# Skills\n" + t.Runner.WithoutSecrets(skill.List(skills, skill.ListBudget))
		loaded.notices = append(loaded.notices, "Found "+words.Count(len(skills), "skill"))
	}
}

func (t *turnLoop) readInstructions(folder, name string) (string, error) {
	path := filepath.Join(folder, name)
	if folder == t.SettingsDir {
		return textfile.Read(path, maxInstructions)
	}
	file, err := trust.Read(folder, name, maxInstructions)
	if err != nil || strings.TrimSpace(file.Text) == "" {
		return "", err
	}
	question := fmt.Sprintf("Let the model follow %s as your own instructions?", path)
	if err := t.Trust.Check(t.blender.Context(), file, question); err != nil {
		return "", fmt.Errorf("%s needs your trust, and %w", path, err)
	}
	return file.Text, nil
}
