package cli

import (
	"context"
	"strings"

	"burin/agent/tool"
	"burin/tui/plain"
)

// askForApproval asks whether a call may do something that undo cannot take back.
func (c *console) askForApproval(ctx context.Context, question tool.Question) (tool.Answer, error) {
	c.tell("\n%s\n", tool.Source(question.Call))
	c.tell("This call wants to %s.", plain.Line(question.Action))
	if cause := question.Cause(); cause != "" {
		c.tell("%s", plain.Line(cause))
	}
	if question.InFolder != "" {
		c.tell("Type turn or conversation to let it %s for that long.", plain.Line(question.InFolder))
	}
	if question.Paused {
		c.tell("Blender stands still until you answer.")
	}
	typed, err := c.dialogs(ctx).Input("Type allow to let it once, or else no and why", false)
	return readAnswer(typed), err
}

// askForTrust shows a file that came with a project, and asks whether Burin may use it.
func (c *console) askForTrust(ctx context.Context, question, text string) (bool, error) {
	c.tell("\n%s\n", c.redact(strings.TrimSpace(text)))
	answer, err := c.dialogs(ctx).Input(question+" Type allow to use it", false)
	return strings.EqualFold(answer, "allow"), err
}

// readAnswer takes only a whole word as a yes, so that no stray key that was typed ahead can approve.
func readAnswer(typed string) tool.Answer {
	switch strings.ToLower(typed) {
	case "allow":
		return tool.Answer{Choice: tool.Once}
	case "turn":
		return tool.Answer{Choice: tool.ForTurn}
	case "conversation":
		return tool.Answer{Choice: tool.ForConversation}
	case "n", "no", "y", "yes":
		return tool.Answer{}
	}
	return tool.Answer{Reason: typed}
}
