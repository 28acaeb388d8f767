// Package transcript is the chat's left pane: rows, and a view that draws only those in sight.
package transcript

import (
	"cmp"
	"strings"
	"time"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/tui/markdown"
	"burin/tui/style"
)

// Kind is the kind of a row.
type Kind int

// The kinds of row.
const (
	Prompt Kind = iota
	Reasoning
	Answer
	Call
	Receipt
	Notice
	Failure
	// Opening is the first row, which shows the Welcome.
	Opening
)

// RowGroup is what the rows of one turn share.
type RowGroup struct {
	ID string
	// Undone is "undone", "partly undone", "reverted" or empty.
	Undone string
	// withoutModel is set for a turn that a command ran, such as /py.
	withoutModel bool
	first        *Row
}

// Prompt returns what began the turn.
func (g *RowGroup) Prompt() string { return g.first.Text }

// Row is one thing in the transcript.
type Row struct {
	Kind Kind
	Turn *RowGroup
	// Text is the prompt, the reasoning, a block of the answer, the receipt's lines, or the notice.
	Text string
	// Note is the progress of a call, or what undo covers of a receipt.
	Note     string
	Images   []chat.Image
	Call     chat.ToolCall
	Result   *tool.Result
	Started  time.Time
	Live     bool
	Expanded bool

	// growing collects the text or arguments that stream in. answer is the whole answer, shared by all its blocks.
	growing strings.Builder
	answer  *strings.Builder
	// outsideLines counts the lines at the end of a receipt that undo does not cover.
	outsideLines int
	// fullText is what an expanded receipt shows in place of Text, if that leaves something out.
	fullText string
	// continues is set for a block that goes on from the one above it, with no gap.
	continues bool
	cache     rowCache
}

type rowCache struct {
	key   cacheKey
	lines []string
}

type cacheKey struct {
	width, spinnerTick int
	background         style.Background
	expanded, redoable bool
	undone             string
}

func (r *Row) clearCache() { r.cache = rowCache{} }

// grow appends to streamed text without copying what is there.
func (r *Row) grow(piece string) string {
	r.clearCache()
	r.growing.WriteString(piece)
	return r.growing.String()
}

func (r *Row) setBlock(block markdown.Block) {
	if r.Text != block.Source {
		r.clearCache()
	}
	r.Text, r.continues = block.Source, block.Continues
}

func (r *Row) shownText() string {
	if r.Expanded && r.fullText != "" {
		return r.fullText
	}
	return r.Text
}

// IsChangeInForce reports whether the row is the receipt of a change to the scene that has not been taken back.
func (r *Row) IsChangeInForce() bool {
	onlyOutside := r.outsideLines > strings.Count(r.Text, "\n")
	return r.Kind == Receipt && !onlyOutside && r.Turn != nil && r.Turn.Undone == ""
}

// Code returns a call's Python, or as much as has streamed in.
func (r *Row) Code() string { return tool.Argument(r.Call, "code") }

// Copy returns what copying the row puts on the clipboard.
func (r *Row) Copy() string {
	switch {
	case r.answer != nil:
		return r.answer.String()
	case r.Kind != Call:
		return r.shownText()
	case r.Code() != "":
		return r.Code()
	case r.Result != nil:
		return r.Result.ForPerson().String()
	}
	return r.Call.Arguments
}

// Pictures returns what the model saw with this row.
func (r *Row) Pictures() []chat.Image {
	if r.Result != nil {
		return r.Result.Images
	}
	return r.Images
}

func (r *Row) matches(lower string) bool {
	text := cmp.Or(r.fullText, r.Text)
	if r.Kind == Call {
		text = tool.Title(r.Call) + "\n" + r.Copy()
		if r.Result != nil {
			text += "\n" + r.Result.ForPerson().String()
		}
	}
	return strings.Contains(strings.ToLower(text), lower)
}
