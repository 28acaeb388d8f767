package agent

import (
	"slices"
	"strings"

	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/tool"
)

// Retell returns the events of a stored conversation.
func Retell(c *history.Conversation) (events []Event) {
	for _, turn := range c.Turns {
		started := Started{ID: turn.ID, Prompt: turn.Prompt, Model: turn.Model}
		if len(turn.Entries) > 0 {
			started.Images = turn.Entries[0].Images
		}
		events = append(events, started)
		for position, entry := range turn.Entries {
			if entry.Role == chat.User && position > 0 && entry.Typed != "" {
				events = append(events, Said{entry.Typed})
			} else if entry.Role == chat.Assistant {
				replied := Replied{Message: &entry.Message}
				if entry.Usage != nil {
					replied.Usage = *entry.Usage
				}
				events = append(events, replied)
			}
			for _, call := range turn.CallsOf(position) {
				events = append(events, tool.Update{Call: call.ToolCall, Result: storedResult(call.Result)})
			}
		}
		events = append(events, Ended{ID: turn.ID, End: storedEnd(turn.End), Status: turn.Status})
	}
	return events
}

const interrupted = "Burin was interrupted, so the outcome of this call is unknown. Check the scene before repeating it."

func storedResult(entry *history.Entry) *tool.Result {
	if entry == nil {
		report := &tool.Report{Text: "Burin was interrupted, so it is not known how this ended."}
		return &tool.Result{Status: tool.Stopped, Text: interrupted, Report: report}
	}
	return &tool.Result{
		Status:       entry.Call.Status,
		Text:         entry.Text,
		Images:       entry.Images,
		Line:         entry.Call.Line,
		Duration:     entry.Call.Duration,
		Cause:        entry.Call.Cause,
		Report:       entry.Call.Report,
		ReceiptLines: storedReceiptLines(entry),
	}
}

// storedEnd also reads the history of Burin 0.2.0, which has only the words.
func storedEnd(end history.End) history.End {
	end.Stopped = end.Stopped || strings.HasPrefix(end.Error, "stopped")
	end.Coverage = strings.TrimSuffix(end.Coverage, ". Undo skips files and preferences: none touched")
	first := slices.IndexFunc(end.Receipt, func(line string) bool { return strings.HasPrefix(line, "! ") })
	if end.OutsideLines == 0 && first >= 0 {
		end.OutsideLines = len(end.Receipt) - first
	}
	return end
}

// storedReceiptLines also reads the history of Burin 0.2.0, where only a heading marks the start of a receipt.
func storedReceiptLines(entry *history.Entry) int {
	if entry.Call.ReceiptLines > 0 || !entry.Call.Changed {
		return entry.Call.ReceiptLines
	}
	lines := strings.Split(entry.Text, "\n")
	if heading := slices.Index(lines, "Receipt:"); heading >= 0 {
		return len(lines) - heading
	}
	return 0
}
