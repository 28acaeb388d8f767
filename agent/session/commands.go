package session

import (
	"context"
	"encoding/json"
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
func (s *Session) CommandValues(ctx context.Context, name string) ([]command.Value, error) {
	file, err := s.shelf().Find(name)
	if err != nil {
		return nil, err
	}
	_, parsed, err := readCommand(file)
	if err != nil {
		return nil, err
	}
	return parsed.Values(s.valueSetter(ctx))
}

func (s *Session) valueSetter(ctx context.Context) command.Setter {
	return func(code string, values map[string]string) (blenderlink.ScriptValues, error) {
		return s.link.SetValues(ctx, code, values)
	}
}

// checkSyntax reads a command's whole text, so that an error's line number is that of the file.
func (s *Session) checkSyntax(ctx context.Context, text string) error {
	_, err := s.link.SetValues(ctx, text, nil)
	return err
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
	read, parsed, err := readCommand(file)
	if err != nil {
		return err
	}
	if err = s.checkSyntax(ctx, read.Text); err == nil {
		parsed, err = s.prepareCommand(ctx, parsed, values)
	}
	if err != nil {
		return fmt.Errorf("cannot run %s: %w", file.Path, err)
	}
	if file.Project != "" {
		if err := s.agent.Trust.Check(ctx, read, "Run "+file.Path+", which came with the project?"); err != nil {
			return fmt.Errorf("%s needs your trust, and %w", file.Path, err)
		}
	}
	title := strings.Join(append([]string{"/" + file.Name}, pairs...), " ")
	var steps []Shortcut
	for _, step := range parsed.Steps {
		steps = append(steps, stepShortcut(step, "/"+file.Name))
	}
	return s.runShortcuts(ctx, title, steps, emit)
}

// prepareCommand fits a command to its arguments and to the scene. It refuses one whose tools would, since by then the
// steps before them have run.
func (s *Session) prepareCommand(
	ctx context.Context,
	saved command.Command,
	values map[string]string,
) (command.Command, error) {
	saved, err := saved.WithValues(values, s.valueSetter(ctx))
	if err != nil {
		return saved, err
	}
	for _, step := range saved.Steps {
		if step.Tool == "" {
			continue
		}
		called, err := s.agent.Runner.Tools.Find(step.Tool)
		if err != nil {
			return saved, err
		}
		encoded, _ := json.Marshal(step.Arguments) // they were decoded from JSON
		if _, err := called.Validate(string(encoded)); err != nil {
			return saved, fmt.Errorf("in its call of %s, %w", step.Tool, err)
		}
	}
	return s.withFreeNames(ctx, saved)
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
