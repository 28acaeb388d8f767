package provider

import (
	"encoding/json"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"burin/agent/chat"
)

const claudeReplayVersion = 1

// claudeReplay is what a reply keeps beside its text and calls, so that it can be sent back as it came.
type claudeReplay struct {
	Version int `json:"version"`
	// Prefix is the digest of the request that the reply answered.
	Prefix string       `json:"prefix"`
	Parts  []claudePart `json:"parts"`
}

// claudePart is a block of a reply: signed thinking, the next bytes of its text, or its next call.
type claudePart struct {
	Thinking  fields `json:"thinking,omitempty"`
	TextBytes int    `json:"text_bytes,omitempty"`
	Call      bool   `json:"call,omitempty"`
}

// fits reports whether the parts still describe the message, which may have been edited since.
func (r claudeReplay) fits(message *chat.Message) bool {
	text, calls := len(message.Text), len(message.Calls)
	for _, part := range r.Parts {
		switch {
		case part.Thinking != nil:
		case part.Call:
			calls--
		case part.TextBytes < 0 || part.TextBytes > text:
			return false
		default:
			text -= part.TextBytes
		}
	}
	return r.Version == claudeReplayVersion && text == 0 && calls == 0
}

// claudeStream reads one reply in the Messages format.
type claudeStream struct {
	prefix string
	blocks []*claudeBlock
	usage  claudeUsage
}

// claudeUsage has three kinds of input, which do not overlap.
type claudeUsage struct {
	Uncached int `json:"input_tokens"`
	Read     int `json:"cache_read_input_tokens"`
	Written  int `json:"cache_creation_input_tokens"`
	Output   int `json:"output_tokens"`
}

type claudeBlock struct {
	kind string
	// content is the text, the thinking, or the data of redacted thinking.
	content, signature strings.Builder
	// wholeInput holds a call's arguments if they came with the block's start, as some gateways send them.
	wholeInput string
}

func (*claudeStream) path() string { return "messages" }

func (s *claudeStream) decode(data []byte, a *assembly) error {
	var event anthropic.MessageStreamEventUnion
	if json.Unmarshal(data, &event) != nil {
		return errMalformed
	}
	switch event.Type {
	case "error":
		return parseServiceError(0, data)
	case "message_start":
		s.count(event.Message.Usage.RawJSON(), a)
	case "content_block_start":
		s.startBlock(event.ContentBlock, a)
	case "content_block_delta":
		s.continueBlock(event.Delta, a)
	case "content_block_stop":
		s.endBlock(a)
	case "message_delta":
		s.count(event.Usage.RawJSON(), a)
		if event.Delta.StopReason != "" {
			s.finish(event.Delta.StopReason, a)
		}
	case "message_stop":
		a.closed = true
	}
	return nil
}

// count takes running totals, of which an event may leave some out.
func (s *claudeStream) count(totals string, a *assembly) {
	u := &s.usage
	_ = json.Unmarshal([]byte(totals), u) // a count that is missing or of another type keeps its value
	input := u.Uncached + u.Read + u.Written
	a.usage = chat.Usage{Input: input, Cached: u.Read, CacheWritten: u.Written, Output: u.Output}
}

func (s *claudeStream) startBlock(start anthropic.ContentBlockStartEventContentBlockUnion, a *assembly) {
	block := &claudeBlock{kind: start.Type}
	s.blocks = append(s.blocks, block)
	a.size += len(start.Data) + len(start.Type) + 1
	block.content.WriteString(start.Data)
	if start.Type == "tool_use" {
		index := len(s.blocks)
		a.addCall(&index, start.ID, start.Name, "")
		block.wholeInput = start.JSON.Input.Raw()
		return
	}
	if start.Type == "thinking" && a.reasoning.Len() > 0 {
		a.addReasoning("\n\n")
	}
	first := anthropic.MessageStreamEventUnionDelta{Text: start.Text, Thinking: start.Thinking}
	first.Signature = start.Signature
	s.continueBlock(first, a)
}

// continueBlock adds to the latest block, since blocks come one after another. Other kinds of block are passed over.
func (s *claudeStream) continueBlock(delta anthropic.MessageStreamEventUnionDelta, a *assembly) {
	index := len(s.blocks)
	if index == 0 {
		return
	}
	switch block := s.blocks[index-1]; block.kind {
	case "text":
		block.content.WriteString(delta.Text)
		a.addText(delta.Text)
	case "thinking":
		block.content.WriteString(delta.Thinking)
		block.signature.WriteString(delta.Signature)
		a.size += len(delta.Signature)
		a.addReasoning(delta.Thinking)
	case "tool_use":
		a.addCall(&index, "", "", delta.PartialJSON)
	}
}

func (s *claudeStream) endBlock(a *assembly) {
	index := len(s.blocks)
	if index == 0 || !filled([]byte(s.blocks[index-1].wholeInput)) {
		return
	}
	if call := a.calls[len(a.calls)-1]; call.arguments.Len() == 0 {
		a.addCall(&index, "", "", s.blocks[index-1].wholeInput)
	}
}

func (s *claudeStream) finish(reason anthropic.StopReason, a *assembly) {
	switch reason {
	case anthropic.StopReasonMaxTokens, anthropic.StopReasonModelContextWindowExceeded:
		a.finish = "length"
	case anthropic.StopReasonRefusal:
		a.finish = "content_filter"
	default:
		a.finish = "stop"
	}
	replay := claudeReplay{Version: claudeReplayVersion, Prefix: s.prefix}
	reasoned := false
	for _, block := range s.blocks {
		if part, keep := block.part(); keep {
			replay.Parts = append(replay.Parts, part)
			reasoned = reasoned || part.Thinking != nil
		}
	}
	if reasoned {
		a.ownReplay, _ = json.Marshal(replay)
	}
}

func (b *claudeBlock) part() (part claudePart, keep bool) {
	switch b.kind {
	case "text":
		return claudePart{TextBytes: b.content.Len()}, true
	case "tool_use":
		return claudePart{Call: true}, true
	case "thinking":
		thinking := fields{"type": b.kind, "thinking": b.content.String(), "signature": b.signature.String()}
		return claudePart{Thinking: thinking}, b.signature.Len() > 0
	case "redacted_thinking":
		return claudePart{Thinking: fields{"type": b.kind, "data": b.content.String()}}, true
	}
	return claudePart{}, false
}
