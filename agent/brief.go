package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/agent/words"
	"burin/blenderlink"
)

// MaxPrompt is the size limit of a prompt, in bytes.
const MaxPrompt = 1 << 20

const (
	briefStart = "<blender>\n"
	briefEnd   = "\n</blender>\n\n"
)

// withBlock puts the block in front of a prompt. A name in the scene cannot end the block early.
func withBlock(prompt, notes, scene string) string {
	block := strings.TrimSpace(notes + "\n" + scene)
	return briefStart + strings.ReplaceAll(block, "</blender>", `<\/blender>`) + briefEnd + prompt
}

func checkPrompt(prompt Prompt) error {
	if len(prompt.Images) > picture.MaxReferences {
		return fmt.Errorf("a prompt takes at most %d pictures: send fewer", picture.MaxReferences)
	}
	text := prompt.Text
	if strings.TrimSpace(text) == "" {
		return errors.New("the prompt is empty: say what to do")
	}
	if len(text) > MaxPrompt {
		return fmt.Errorf("the prompt is over the limit of %d MB: shorten it", MaxPrompt>>20)
	}
	return nil
}

// addPrompt adds the prompt, with what the model needs to know of the scene and of what happened since its last turn.
func (t *turnLoop) addPrompt(prompt Prompt) error {
	t.loadInstructions()
	scene := t.blender.Run([]chat.ToolCall{{Name: toolset.SceneInfo}}, func(tool.Update) {})[0]
	if scene.Status != tool.OK {
		return cmp.Or(context.Cause(t.blender.Context()), scene.Err, errors.New(scene.Text))
	}
	t.hasMarks = scene.HasMarks
	notes := slices.Concat(t.staleFileNote(), t.notesOnUndoAndCommands())
	notes = slices.Concat(notes, notesOnAttached(prompt.Images), notesOnMentioned(prompt.Text))
	meanwhile, err := t.blender.ChangesByOthers()
	if err != nil {
		return err
	}
	t.blender.Prepare()
	if changes := tool.Describe(meanwhile); changes != nil && len(t.window.messages) > 0 {
		notes = append(append(notes, "Since your last turn the user changed:"), changes...)
	}
	noted := t.Runner.WithoutSecrets(strings.Join(notes, "\n"))
	message := chat.Message{Role: chat.User, Text: withBlock(prompt.Text, noted, scene.Text), Images: prompt.Images}
	t.add(&history.Entry{Message: message, Typed: prompt.Text, Notes: &noted})
	return nil
}

func (t *turnLoop) notesOnUndoAndCommands() (notes []string) {
	for _, earlier := range t.conversation.ChangedSinceReply {
		name := tool.TurnName(earlier.Prompt)
		switch {
		case earlier.Status != history.Applied:
			notes = append(notes, fmt.Sprintf("The turn %s was %s by the user.", name, earlier.Status))
		case earlier.Choice != "":
			notes = append(append(notes, earlier.Choice), earlier.Receipt...)
		case earlier.Model == "":
			notes = append(append(notes, "The user ran "+words.Quote(earlier.Prompt, 200)+":"), earlier.Receipt...)
		default:
			notes = append(notes, "The turn "+name+" was redone by the user.")
		}
	}
	return notes
}

// staleFileNote covers a file that was closed without saving, reverted, or restored.
func (t *turnLoop) staleFileNote() []string {
	var edits []*history.StoredTurn
	for _, earlier := range t.conversation.Turns {
		if earlier.Document == t.place.Document && earlier.Model != "" && earlier.Answered() {
			return nil // the model has already worked on the file as it is open now
		}
		if earlier.Document != t.place.Document && len(earlier.Receipt) > 0 && !earlier.TakenBack() {
			edits = append(edits, earlier)
		}
	}
	var age *float64
	if edits == nil ||
		t.Runner.Link.Query(t.blender.Context(), blenderlink.Call{Function: "session.file_age"}, &age) != nil {
		return nil
	}
	if age == nil {
		return []string{"This is not the scene of the earlier turns; their changes may be missing."}
	}
	missing := slices.DeleteFunc(
		edits,
		func(earlier *history.StoredTurn) bool { return time.Since(earlier.Ended).Seconds() > *age },
	)
	if len(missing) == 0 {
		return nil
	}
	note := fmt.Sprintf(
		"The file on disk is older than this conversation: it lacks the last %s, from %s on.",
		words.Count(len(missing), "editing turn"),
		tool.TurnName(missing[0].Prompt),
	)
	t.emit(Notice{note})
	return []string{note}
}

// spendMarks keeps the user's marks out of later prompts. A prompt that got no answer has them again when it is resent.
func (t *turnLoop) spendMarks() {
	if t.hasMarks && t.current().Answered() {
		call := blenderlink.Call{Function: "pointing.marks.spend"}
		_ = t.Runner.Link.Query(t.blender.Context(), call, new(any)) // at worst they are listed once more
	}
}
