// Package history keeps conversations on disk, outside the .blend file. docs/history.md gives the format.
package history

import (
	"slices"
	"time"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/blenderlink"
)

// Format is the version of the files that this program writes, and the newest that it reads.
const Format = 1

// Record is one line of a conversation's file. Besides Turn and Time, one field is set.
type Record struct {
	Turn string    `json:"turn,omitempty"`
	Time time.Time `json:"time,omitzero"`

	Format     int         `json:"format,omitempty"`
	File       *string     `json:"file,omitempty"`
	Begin      *Begin      `json:"begin,omitempty"`
	Entry      *Entry      `json:"entry,omitempty"`
	End        *End        `json:"end,omitempty"`
	Status     string      `json:"status,omitempty"`
	Compaction *Compaction `json:"compaction,omitempty"`
}

// Begin opens a turn.
type Begin struct {
	Prompt string `json:"prompt"`
	// Model is empty for a turn that the user ran with a command.
	Model    string `json:"model,omitempty"`
	Document string `json:"document,omitempty"`
}

// Entry is a message, with the extra facts that the screen and the statistics need.
type Entry struct {
	chat.Message
	// Typed is the user's own words, where Text adds context for the model.
	Typed string `json:"typed,omitempty"`
	// Notes is what a prompt's block says besides the scene. Burin 0.2.0 did not store it.
	Notes *string     `json:"notes,omitempty"`
	Usage *chat.Usage `json:"usage,omitempty"`
	Call  *CallFacts  `json:"call,omitempty"`
}

// CallFacts records how a tool call went.
type CallFacts struct {
	Tool     string        `json:"tool"`
	Status   tool.Status   `json:"status"`
	Duration time.Duration `json:"nanoseconds"`
	Line     int           `json:"line,omitempty"`
	Changed  bool          `json:"changed,omitempty"`
	Cause    string        `json:"cause,omitempty"`
	// ReceiptLines is that of tool.Result. Burin 0.2.0 did not store it.
	ReceiptLines int `json:"receipt_lines,omitempty"`
	// Report is the result as a person reads it.
	Report *tool.Report `json:"report,omitempty"`
	// Script is what a revision ran, which its arguments alone do not tell.
	Script *blenderlink.Script `json:"script,omitempty"`
	// Rebuilds is that of tool.Result.
	Rebuilds []blenderlink.Script `json:"rebuilds,omitempty"`
}

// ResultEntry records a call's result.
func ResultEntry(call chat.ToolCall, result tool.Result) *Entry {
	return &Entry{
		Message: chat.Message{Role: chat.Tool, CallID: call.ID, Text: result.Text, Images: result.Images},
		Call: &CallFacts{
			Tool:         call.Name,
			Status:       result.Status,
			Duration:     result.Duration,
			Line:         result.Line,
			Changed:      !result.Receipt.Empty(),
			Cause:        result.Cause,
			ReceiptLines: result.ReceiptLines,
			Script:       result.Script,
			Rebuilds:     result.Rebuilds,
			Report:       result.Report,
		},
	}
}

// End closes a turn.
type End struct {
	// Choice tells the model what the user picked in a turn without it.
	Choice   string   `json:"choice,omitempty"`
	Receipt  []string `json:"receipt,omitempty"`
	Coverage string   `json:"coverage,omitempty"`
	Error    string   `json:"error,omitempty"`
	// Stopped says that Error is the reason for a stop, and no failure.
	Stopped bool `json:"stopped,omitempty"`
	// FullReceipt is Receipt with the names and details that it leaves out, if there are any.
	FullReceipt []string `json:"full_receipt,omitempty"`
	// OutsideLines counts the lines at the end of Receipt that undo does not cover.
	OutsideLines int `json:"outside_lines,omitempty"`
}

// Compaction says how much of the conversation the model gets in short form. The entries themselves stay.
type Compaction struct {
	Summary    string `json:"summary,omitempty"`
	Summarised Mark   `json:"summarised,omitzero"`
	Trimmed    Mark   `json:"trimmed,omitzero"`
}

// Mark is a position in a conversation. A compaction applies to the entries before it.
type Mark struct {
	Turn  string `json:"turn"`
	Entry int    `json:"entry"`
}

// Whether a turn's changes are in the scene.
const (
	Applied  = "applied"
	Undone   = "undone"
	Reverted = "reverted"
)

// StoredTurn is a prompt and all that came of it.
type StoredTurn struct {
	Begin
	End
	ID      string
	Started time.Time
	// Ended is zero if Burin was killed first.
	Ended   time.Time
	Entries []*Entry
	Status  string
}

// TakenBack reports whether none of the turn's changes are in the scene any more.
func (t *StoredTurn) TakenBack() bool { return t.Status == Undone || t.Status == Reverted }

// Answered reports whether the model replied at all.
func (t *StoredTurn) Answered() bool {
	return slices.ContainsFunc(t.Entries, func(e *Entry) bool { return e.Role == chat.Assistant })
}

// Call is a call with its result, which is nil if Burin was killed first.
type Call struct {
	chat.ToolCall
	Result *Entry
}

// CallsOf pairs the calls of the entry at this position with their results.
func (t *StoredTurn) CallsOf(position int) []Call {
	calls := make([]Call, len(t.Entries[position].Calls))
	later := t.Entries[position+1:]
	for i, call := range t.Entries[position].Calls {
		calls[i].ToolCall = call
		if len(later) > 0 && later[0].Call != nil && later[0].CallID == call.ID {
			calls[i].Result, later = later[0], later[1:]
		}
	}
	return calls
}

// Conversation is the turns kept for one .blend file.
type Conversation struct {
	ID         string
	File       string
	Turns      []*StoredTurn
	Compaction Compaction
	// ChangedSinceReply lists the turns that were undone, reverted, redone or run by hand since the model last replied.
	ChangedSinceReply []*StoredTurn
	// Damaged counts the lines that could not be read.
	Damaged int

	byID     map[string]*StoredTurn
	log      *log
	released bool
}

// Turn returns the turn with this id, or nil.
func (c *Conversation) Turn(id string) *StoredTurn { return c.byID[id] }

// Append applies a record and writes it. After an error the record is kept, and written with the next.
func (c *Conversation) Append(record Record) error {
	record.Time = time.Now()
	c.apply(record)
	if c.log == nil {
		return nil
	}
	return c.log.append(record)
}

func (c *Conversation) apply(record Record) {
	turn := c.byID[record.Turn]
	switch {
	case record.File != nil:
		c.File = *record.File
	case record.Compaction != nil:
		c.Compaction = *record.Compaction
	case record.Begin != nil:
		if c.byID == nil {
			c.byID = map[string]*StoredTurn{}
		}
		turn = &StoredTurn{Begin: *record.Begin, ID: record.Turn, Started: record.Time, Status: Applied}
		c.Turns = append(c.Turns, turn)
		c.byID[turn.ID] = turn
	case turn == nil: // the line that began the turn was damaged, or the record belongs to no turn
	case record.Entry != nil:
		turn.Entries = append(turn.Entries, record.Entry)
		if record.Entry.Role == chat.Assistant && turn.Model != "" {
			c.ChangedSinceReply = nil
		}
	case record.End != nil:
		turn.End, turn.Ended = *record.End, record.Time
		if turn.Model == "" && (len(turn.Receipt) > 0 || turn.Choice != "") {
			c.ChangedSinceReply = append(c.ChangedSinceReply, turn)
		}
	case record.Status != "":
		turn.Status = record.Status
		if !slices.Contains(c.ChangedSinceReply, turn) {
			c.ChangedSinceReply = append(c.ChangedSinceReply, turn)
		}
	}
}
