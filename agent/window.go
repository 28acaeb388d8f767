package agent

import (
	"strings"

	"burin/agent/chat"
	"burin/agent/history"
)

// Rough costs, which the service's own count corrects after each round.
const (
	bytesPerToken  = 3
	tokensPerImage = 1000
	trimmedResult  = 400
)

// window is the conversation as the model gets it. Between compactions it only grows.
type window struct {
	messages []*chat.Message
	// marks gives each message's place in the history.
	marks      []history.Mark
	images     int
	estimate   int
	correction int
	outfit     outfit
}

func newWindow(c *history.Conversation) window {
	var w window
	compaction := c.Compaction
	summarised, trimmed := c.Turn(compaction.Summarised.Turn) != nil, c.Turn(compaction.Trimmed.Turn) != nil
	if summarised {
		text := "A summary of the conversation so far:\n" + compaction.Summary
		if compaction.Summarised.Entry > 0 { // the cut fell inside a turn, whose prompt must not depend on the summary
			prompt := c.Turn(compaction.Summarised.Turn).Prompt
			text += "\n\nWhat follows answers this request:\n" + dropMiddle(prompt, maxSummary)
		}
		w.add(&chat.Message{Role: chat.User, Text: text}, compaction.Summarised)
	}
	for _, turn := range c.Turns {
		abandoned := !turn.Ended.IsZero() && !turn.Answered()
		for position, entry := range turn.Entries {
			mark := history.Mark{Turn: turn.ID, Entry: position}
			// Each mark names the first entry that is no longer affected.
			if mark == compaction.Summarised {
				summarised = false
			}
			if mark == compaction.Trimmed {
				trimmed = false
			}
			if summarised || abandoned || turn.Model == "" || entry.Role == chat.Tool {
				continue
			}
			w.add(shorten(entry, trimmed), mark)
			// Walking from the calls gives each exactly one result, whatever the file lacks.
			for _, call := range turn.CallsOf(position) {
				result := &chat.Message{Role: chat.Tool, CallID: call.ID, Text: interrupted}
				if call.Result != nil {
					result = shorten(call.Result, trimmed)
				}
				w.add(result, mark)
			}
		}
	}
	return w
}

func shorten(entry *history.Entry, trim bool) *chat.Message {
	message := &entry.Message
	if !trim || message.Role == chat.Assistant {
		return message
	}
	short := *message
	if short.Role == chat.Tool && len(short.Text) > trimmedResult {
		short.Text = strings.ToValidUTF8(short.Text[:trimmedResult], "") + "\n[the rest was dropped]"
	} else if short.Role == chat.User {
		short.Text = withoutScene(entry)
	}
	if short.Images != nil {
		short.Images, short.Text = nil, short.Text+"\n[a picture was dropped]"
	}
	return &short
}

// withoutScene returns a prompt without its summary of the scene, which later ones have outdated.
func withoutScene(entry *history.Entry) string {
	if entry.Notes != nil {
		return withBlock(entry.Typed, *entry.Notes, "")
	}
	// Burin 0.2.0 stored only the words, and its summary starts with Blender's version.
	block, prompt, found := strings.Cut(entry.Text, briefEnd)
	if !found || entry.Text == entry.Typed {
		return entry.Text
	}
	notes, _, _ := strings.Cut(block, "\nBlender ")
	return notes + briefEnd + prompt
}

func (w *window) add(message *chat.Message, mark history.Mark) {
	w.messages, w.marks = append(w.messages, message), append(w.marks, mark)
	w.images += len(message.Images)
	w.estimate += estimate(message)
}

func estimate(message *chat.Message) int {
	size := len(message.Text) + len(message.Reasoning)
	for _, call := range message.Calls {
		size += len(call.Arguments)
	}
	return size/bytesPerToken + len(message.Images)*tokensPerImage + 8
}

func (w *window) tokens() int { return w.outfit.tokens() + w.estimate + w.correction }

func (w *window) calibrate(usage chat.Usage) {
	if usage.Input > 0 {
		w.correction = usage.Input + usage.Output - w.outfit.tokens() - w.estimate
	}
}

// cut returns the earliest message that can start the window if at most this many tokens follow, or else the last
// that can. No cut falls between a call and its result.
func (w *window) cut(tokens int) int {
	best := -1
	for i := len(w.messages) - 1; i >= 0; i-- {
		tokens -= estimate(w.messages[i])
		if tokens < 0 && best >= 0 {
			break
		}
		if w.messages[i].Role != chat.Tool {
			best = i
		}
	}
	return max(best, 0)
}
