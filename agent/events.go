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
	// Final marks the answer that came with a script, which took no round of its own.
	Final bool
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
	// Offer is set if the model left the user a choice among variants.
	Offer *tool.Offer
	ID    string
	history.End
	Status string
	// Changes is nil for a turn read from history.
	Changes *blenderlink.Receipt
	Err     error
}

// ShowNotices returns a receiver of deltas that passes on only the provider's notices.
func ShowNotices(emit func(Event)) func(chat.Delta) {
	return func(delta chat.Delta) {
		if delta.Notice != "" {
			emit(Notice{delta.Notice})
		}
	}
}

// showDeltas returns a receiver of deltas that passes on the reply's pieces and the provider's notices.
func showDeltas(emit func(Event)) func(chat.Delta) {
	return func(delta chat.Delta) {
		if delta.Notice != "" {
			emit(Notice{delta.Notice})
		} else {
			emit(delta)
		}
	}
}
