package session

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/command"
)

const rewriteRequest = `The user keeps the code below as a command, to run later in other scenes. It names these objects: %s.
Rewrite it to act on the selection instead (C.selected_objects, and C.active_object where one object has a special role), and to do the same otherwise. If the selection does not suit, raise ValueError saying what to select.
Put the numbers, colours and words worth changing at the top, as UPPER_CASE constants with plain literals.
Prefer one script. A line "# burin: next" starts another, which has none of the constants or variables before it. Keep each "# burin: tool" line, with "` + command.Selection + `" in place of its objects or mesh_name.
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
	if err := s.checkSyntax(ctx, code); err != nil {
		return rewritten, err
	}
	named, err := s.namedObjects(ctx, rewritten)
	if err == nil && len(named) > 0 {
		err = errors.New("it still names " + strings.Join(named, ", "))
	}
	return rewritten, err
}
