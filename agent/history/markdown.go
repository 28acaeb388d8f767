package history

import (
	"cmp"
	"fmt"
	"strings"

	"burin/agent/chat"
	"burin/agent/tool"
)

// Markdown writes the conversation for people to read.
func (c *Conversation) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Conversation about %s\n", cmp.Or(c.File, "an unsaved file"))
	for number, turn := range c.Turns {
		fmt.Fprintf(&out, "\n## Turn %d, %s", number+1, turn.Started.Local().Format("2006-01-02 15:04"))
		if turn.Status != Applied {
			fmt.Fprintf(&out, " (%s)", turn.Status)
		}
		out.WriteString("\n" + quote(turn.Prompt))
		for position, entry := range turn.Entries {
			if entry.Role == chat.User && position > 0 && entry.Typed != "" {
				out.WriteString(quote(entry.Typed))
			} else if entry.Role == chat.Assistant && entry.Text != "" {
				out.WriteString("\n" + entry.Text + "\n")
			}
			for _, call := range turn.CallsOf(position) {
				out.WriteString(callMarkdown(call))
			}
		}
		if turn.Error != "" {
			out.WriteString("\nEnded early: " + turn.Error + "\n")
		}
		if len(turn.Receipt) > 0 {
			out.WriteString("\nReceipt:\n" + fence("diff", strings.Join(turn.Receipt, "\n")))
		}
	}
	return out.String()
}

func callMarkdown(call Call) string {
	text := "\n**" + call.Name + "**\n"
	if code := tool.Argument(call.ToolCall, "code"); code != "" {
		text += fence("python", code)
	} else {
		text += fence("json", call.Arguments)
	}
	if call.Result != nil {
		text += "\n" + string(call.Result.Call.Status) + ":\n" + fence("text", call.Result.Text)
	}
	return text
}

func quote(text string) string { return "\n> " + strings.ReplaceAll(text, "\n", "\n> ") + "\n" }

func fence(language, text string) string {
	ticks := "```"
	for strings.Contains(text, ticks) {
		ticks += ticks
	}
	return "\n" + ticks + language + "\n" + strings.TrimRight(text, "\n") + "\n" + ticks + "\n"
}
