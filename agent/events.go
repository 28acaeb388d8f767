package agent

import (
	"time"

	"burin/agent/chat"
	"burin/agent/history"
	"burin/agent/tool"
	"burin/blenderlink"
)

// Event is one of the types below, a chat.Delta or a tool.Update.
//
//	Started → { Delta… → Replied → tool.Update… → Said… }… → Ended
//
// Retrying discards the deltas before it. A Notice may come at any time.
type Event any

// Switched says that the turn belongs to another conversation than the one before.
type Switched struct{ Events []Event }

// Started opens a turn.
type Started struct {
	ID     string
	Prompt string
	// Model is empty for a turn that the user runs with a command.
	Model  string
	Images []chat.Image
}

// Replied closes a round.
type Replied struct {
	Message *chat.Message
	Usage   chat.Usage
	// ContextTokens is the model's limit, or zero.
	ContextTokens int
}

// Retrying says that a round failed and starts again after Wait.
type Retrying struct {
	Reason string
	Wait   time.Duration
}

// Said is a queued message that has now reached the model.
type Said struct{ Text string }

// Notice is something that the user should know.
type Notice struct{ Text string }

// Ended closes a turn.
type Ended struct {
	ID string
	history.End
	Status string
	// Changes is nil for a turn read from history.
	Changes *blenderlink.Receipt
	Err     error
}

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
		events = append(events, Ended{ID: turn.ID, End: turn.End, Status: turn.Status})
	}
	return events
}

const interrupted = "Burin was interrupted, so the outcome of this call is unknown. Check the scene before repeating it."

func storedResult(entry *history.Entry) *tool.Result {
	if entry == nil {
		return &tool.Result{Status: tool.Stopped, Text: interrupted}
	}
	return &tool.Result{Status: entry.Call.Status, Text: entry.Text, Images: entry.Images, Line: entry.Call.Line, Duration: entry.Call.Duration}
}
