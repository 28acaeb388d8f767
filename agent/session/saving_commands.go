package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"burin/agent/chat"
	"burin/agent/command"
	"burin/agent/script"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/agent/trust"
	"burin/blenderlink"
)

// SaveOptions says which turn becomes which command.
type SaveOptions struct {
	Name string
	// Turn is a turn's id, or "" for the latest that changed the scene and is in force.
	Turn      string
	InProject bool
	// Reserved holds the names of the built-in commands.
	Reserved []string
}

// CommandSaved is what SaveCommand wrote. It is zero if the user chose to keep an existing file.
type CommandSaved struct {
	command.File
	Values []command.Value
	// Named holds the particular objects that the turn acted on. If Rewritten, the selection has taken their place.
	Named     []string
	Rewritten bool
}

// SaveCommand keeps a turn as a command.
func (s *Session) SaveCommand(ctx context.Context, ask Confirmer, options SaveOptions) (CommandSaved, error) {
	file, err := s.shelf().Place(options.Name, options.InProject)
	if err != nil {
		return CommandSaved{}, err
	}
	if slices.Contains(options.Reserved, file.Name) {
		return CommandSaved{}, fmt.Errorf("/%s is built in: choose another name", file.Name)
	}
	draft, err := s.turnAsCommand(options.Turn)
	if err != nil {
		return CommandSaved{}, err
	}
	if _, err := os.Lstat(file.Path); err == nil {
		if yes, err := ask.Confirm(Question{ReplaceFile, file.Path}); !yes {
			return CommandSaved{}, err
		}
	}
	saved := CommandSaved{File: file}
	if saved.Named, err = s.namedObjects(ctx, draft); err != nil {
		return CommandSaved{}, err
	}
	if len(saved.Named) > 0 && s.Model() != nil {
		if draft, err = s.rewriteForSelection(ctx, draft, saved.Named); err != nil {
			return CommandSaved{}, fmt.Errorf("nothing was saved: %w", err)
		}
		saved.Rewritten = true
	}
	if draft, err = s.withConstants(ctx, draft); err != nil {
		return CommandSaved{}, err
	}
	if saved.Values, err = draft.Values(s.valueSetter(ctx)); err != nil {
		return CommandSaved{}, err
	}
	if err := file.Write(s.WithoutSecrets(draft.Text())); err != nil {
		return CommandSaved{}, fmt.Errorf("cannot save %s: %w", file.Path, err)
	}
	return saved, s.trustOwnWork(ctx, file)
}

// trustOwnWork spares the user the question about a project's command that they have just saved themselves.
func (s *Session) trustOwnWork(ctx context.Context, file command.File) error {
	read, err := file.Read()
	if err != nil || file.Project == "" {
		return err
	}
	agree := func(context.Context, string, string) (bool, error) { return true, nil }
	checker := trust.Checker{StateDir: s.agent.Trust.StateDir, Ask: agree}
	return checker.Check(ctx, read, "")
}

func (s *Session) turnAsCommand(id string) (command.Command, error) {
	conversation, err := s.agent.Conversation().WithAllEntries()
	if err != nil {
		return command.Command{}, err
	}
	tools := s.agent.Runner.Tools
	if edits := script.FromConversation(conversation, tools); id == "" && len(edits) > 0 {
		id = edits[len(edits)-1].ID
	}
	turns := script.WithFileCalls(conversation, tools)
	at := slices.IndexFunc(turns, func(turn script.ExportedTurn) bool { return turn.ID == id })
	if at < 0 {
		return command.Command{}, errors.New("there is nothing to save: " +
			"choose a turn that changed the scene and is not undone")
	}
	steps, err := command.StepsOf(turns[at].Calls)
	firstLine, _, _ := strings.Cut(strings.TrimSpace(purposeOf(turns[:at+1])), "\n")
	return command.Command{Description: fmt.Sprintf("%.100s", firstLine), Steps: steps}, err
}

// purposeOf says what the last of these turns does when it runs alone. If it revised an earlier script, that is not
// what its prompt says ("no, sixteen"), since a command runs the whole script.
func purposeOf(turns []script.ExportedTurn) string {
	last := turns[len(turns)-1]
	if !last.StartsWithRevision {
		return last.Prompt
	}
	if name := tool.Argument(last.Calls[0], "name"); name != "" {
		return "Build " + name
	}
	isScript := func(call chat.ToolCall) bool { return call.Name == toolset.ExecuteCode }
	for _, earlier := range slices.Backward(turns) {
		if !earlier.StartsWithRevision && slices.ContainsFunc(earlier.Calls, isScript) {
			return earlier.Prompt
		}
	}
	return last.Prompt
}

// withConstants turns the plain numbers of a command's scripts into constants, unless one of those is a number already.
func (s *Session) withConstants(ctx context.Context, draft command.Command) (command.Command, error) {
	if _, err := command.Parse(draft.Text()); err != nil {
		return draft, fmt.Errorf("the turn's code cannot be saved: %w", err)
	}
	var scripts []string // a tool's step has an empty one
	for _, step := range draft.Steps {
		found, err := s.link.SetValues(ctx, step.Code, nil)
		if err != nil || slices.ContainsFunc(found.Values, isNotText) {
			return draft, err
		}
		scripts = append(scripts, step.Code)
	}
	lifted, err := s.liftValues(ctx, scripts)
	for i, code := range lifted {
		draft.Steps[i].Code = code
	}
	return draft, err
}

func isNotText(value blenderlink.ScriptValue) bool {
	_, isText := value.Value.(string)
	return !isText
}
