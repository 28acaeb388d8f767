package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/command"
	"burin/agent/history"
	"burin/agent/script"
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
	Values []blenderlink.ScriptValue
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
	finished, err := s.withValues(ctx, draft)
	if err != nil {
		return CommandSaved{}, err
	}
	saved.Values = finished.Values
	if err := file.Write(s.WithoutSecrets(finished.Code)); err != nil {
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
	if id != "" {
		conversation = script.Only(conversation, func(_ int, turn *history.StoredTurn) bool { return turn.ID == id })
	}
	turns := script.FromConversation(conversation, s.agent.Runner.Tools)
	if len(turns) == 0 {
		return command.Command{}, errors.New("there is nothing to save: " +
			"choose a turn that changed the scene and is not undone")
	}
	turn := turns[len(turns)-1]
	firstLine, _, _ := strings.Cut(strings.TrimSpace(turn.Prompt), "\n")
	steps, err := command.StepsOf(turn.Calls)
	return command.Command{Description: fmt.Sprintf("%.100s", firstLine), Steps: steps}, err
}

// withValues returns the command's text and values. If no number is a constant yet, its plain numbers become so.
func (s *Session) withValues(ctx context.Context, draft command.Command) (blenderlink.ScriptValues, error) {
	if _, err := command.Parse(draft.Text()); err != nil {
		return blenderlink.ScriptValues{}, fmt.Errorf("the turn's code cannot be saved: %w", err)
	}
	found, err := s.link.SetValues(ctx, draft.Text(), nil)
	isNotText := func(value blenderlink.ScriptValue) bool {
		_, isText := value.Value.(string)
		return !isText
	}
	if err != nil || slices.ContainsFunc(found.Values, isNotText) {
		return found, err
	}
	lifted, err := s.liftValues(ctx, scriptsOf(draft))
	if err != nil {
		return found, err
	}
	for i, code := range lifted {
		draft.Steps[i].Code = code
	}
	return s.link.SetValues(ctx, draft.Text(), nil)
}

// scriptsOf returns the code of each step, which is empty for a tool's.
func scriptsOf(draft command.Command) (scripts []string) {
	for _, step := range draft.Steps {
		scripts = append(scripts, step.Code)
	}
	return scripts
}

// namedObjects returns the objects that a command expects to find by name.
func (s *Session) namedObjects(ctx context.Context, draft command.Command) ([]string, error) {
	given := []any{}
	for _, step := range draft.Steps {
		objects, _ := step.Arguments["objects"].([]any)
		given = append(given, objects...)
		if mesh := step.Arguments["mesh_name"]; mesh != nil && mesh != command.Selection {
			given = append(given, mesh)
		}
	}
	return s.objectsNamedIn(ctx, scriptsOf(draft), given)
}

const rewriteRequest = `The user keeps the code below as a command, to run later in other scenes. It names these objects: %s.
Rewrite it to act on the selection instead (C.selected_objects, and C.active_object where one object has a special role), and to do the same otherwise. If the selection does not suit, raise ValueError saying what to select.
Put the numbers, colours and words worth changing at the top, as UPPER_CASE constants with plain literals.
Prefer one script. A line "# burin: next" starts another. Keep each "# burin: tool" line, with "` + command.Selection + `" in place of its objects or mesh_name.
Call no tool. Reply with the code alone, in one python block.

%s`

// rewriteForSelection has the model rewrite a command. It gets one more try if its first answer will not do.
func (s *Session) rewriteForSelection(
	ctx context.Context,
	draft command.Command,
	named []string,
) (command.Command, error) {
	task := fmt.Sprintf(rewriteRequest, strings.Join(named, ", "), draft.Text())
	messages := []*chat.Message{{Role: chat.User, Text: s.WithoutSecrets(task)}}
	var fault error
	for range 2 {
		request := chat.Request{System: agent.SystemPrompt, Messages: messages, Unwatched: true}
		reply, err := s.Model().Stream(ctx, request, func(chat.Delta) {})
		if err != nil {
			return command.Command{}, err
		}
		var rewritten command.Command
		if rewritten, fault = s.checkRewrite(ctx, reply.Text); fault == nil {
			rewritten.Description = draft.Description
			return rewritten, nil
		}
		again := fmt.Sprintf("%s\nYour first answer was refused (%v):\n%s", task, fault, reply.Text)
		messages = []*chat.Message{{Role: chat.User, Text: s.WithoutSecrets(again)}}
	}
	const format = "the model could not rewrite the turn for the selection (%w): try again, or switch with /model"
	return command.Command{}, fmt.Errorf(format, fault)
}

func (s *Session) checkRewrite(ctx context.Context, answer string) (command.Command, error) {
	code := strings.ReplaceAll(answer, "\r\n", "\n")
	if _, fenced, found := strings.Cut(code, "```"); found {
		_, fenced, _ = strings.Cut(fenced, "\n") // the language's name
		if code, _, found = strings.Cut(fenced, "\n```"); !found {
			return command.Command{}, errors.New("its code breaks off")
		}
	}
	rewritten, err := command.Parse(code)
	if err != nil {
		return rewritten, err
	}
	if _, err := s.link.SetValues(ctx, code, nil); err != nil {
		return rewritten, err
	}
	named, err := s.namedObjects(ctx, rewritten)
	if err == nil && len(named) > 0 {
		err = errors.New("it still names " + strings.Join(named, ", "))
	}
	return rewritten, err
}
