package session

import (
	"context"
	"fmt"
	"strings"

	"burin/agent"
	"burin/agent/command"
	"burin/agent/toolset"
	"burin/agent/trust"
	"burin/blenderlink"
)

// A command has worked before, and may now meet a far larger scene, so it gets the longest time that a script can.
const commandSeconds = 3600

// SavedCommand is a command that the user or the project has saved.
type SavedCommand struct {
	command.File
	// Description says what it does, or else why it cannot be read.
	Description string
}

func (s *Session) shelf() command.Shelf {
	shelf := command.Shelf{SettingsDir: s.agent.SettingsDir}
	if !s.agent.Remote {
		shelf.Project = trust.FoldersAround(s.Status().File)
	}
	return shelf
}

// SavedCommands lists the commands that can be run on the open file. It is safe to call during a turn.
func (s *Session) SavedCommands() (saved []SavedCommand) {
	for _, file := range s.shelf().Files() {
		_, parsed, err := readCommand(file)
		if err != nil {
			parsed.Description = err.Error()
		}
		saved = append(saved, SavedCommand{file, parsed.Description})
	}
	return saved
}

func readCommand(file command.File) (trust.File, command.Command, error) {
	read, err := file.Read()
	if err != nil {
		return read, command.Command{}, err
	}
	parsed, err := command.Parse(read.Text)
	if err != nil {
		return read, parsed, fmt.Errorf("cannot use %s: %w", file.Path, err)
	}
	return read, parsed, nil
}

// CommandValues returns what a saved command takes as arguments. It runs nothing, and is safe to call during a turn.
func (s *Session) CommandValues(ctx context.Context, name string) ([]blenderlink.ScriptValue, error) {
	file, err := s.shelf().Find(name)
	if err != nil {
		return nil, err
	}
	read, err := file.Read()
	if err != nil {
		return nil, err
	}
	script, err := s.link.SetValues(ctx, read.Text, nil)
	return script.Values, err
}

// RunCommand runs a saved command as a turn without the model. Each pair reads KEY=VALUE.
func (s *Session) RunCommand(ctx context.Context, name string, pairs []string, emit func(agent.Event)) error {
	values, err := command.ParseArguments(pairs)
	if err != nil {
		return err
	}
	if err := s.Settle(ctx); err != nil { // the open file decides which project's commands there are
		return err
	}
	file, err := s.shelf().Find(name)
	if err != nil {
		return err
	}
	read, _, err := readCommand(file)
	if err != nil {
		return err
	}
	script, err := s.link.SetValues(ctx, read.Text, values)
	if err != nil {
		return fmt.Errorf("cannot run %s: %w", file.Path, err)
	}
	if file.Project != "" {
		if err := s.agent.Trust.Check(ctx, read, "Run "+file.Path+", which came with the project?"); err != nil {
			return fmt.Errorf("%s needs your trust, and %w", file.Path, err)
		}
	}
	parsed, err := command.Parse(script.Code)
	if err != nil {
		return err
	}
	title := strings.Join(append([]string{"/" + file.Name}, pairs...), " ")
	var steps []Shortcut
	for _, step := range parsed.Steps {
		steps = append(steps, stepShortcut(step, "/"+file.Name))
	}
	return s.runShortcuts(ctx, title, steps, emit)
}

func stepShortcut(step command.Step, purpose string) Shortcut {
	if step.Tool == "" {
		given := arguments{"purpose": purpose, "code": step.Code, "timeout": commandSeconds}
		return Shortcut{tool: toolset.ExecuteCode, arguments: given}
	}
	for key, value := range step.Arguments {
		if value == command.Selection {
			step.Arguments[key] = selection{single: key != "objects"}
		}
	}
	return Shortcut{tool: step.Tool, arguments: step.Arguments}
}
