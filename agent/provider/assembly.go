package provider

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"burin/agent/chat"
)

// Limits on one reply, far above what a working model sends.
const (
	maxReplyBytes = 4 << 20
	maxCalls      = 200
)

// lengthReasons are the finish reasons of a reply that ran out of room.
var lengthReasons = []string{"length", "model_length", "max_tokens"}

// assembly builds a reply from the pieces of a stream. The SDK's accumulator is not used, because it drops signatures
// and merges separate calls.
type assembly struct {
	onDelta func(chat.Delta)

	text, reasoning strings.Builder
	tags            thinkTags
	calls           []*partialCall
	size            int

	reasoningField string
	details        []*detail
	signature      json.RawMessage
	items          []json.RawMessage
	// ownReplay is replay data that the format has put together itself.
	ownReplay json.RawMessage

	usage  chat.Usage
	finish string
	closed bool
}

type partialCall struct {
	index     *int
	id, name  string
	arguments strings.Builder
	signature json.RawMessage
}

// detail is an entry of reasoning_details, whose text comes in fragments.
type detail struct {
	fields fields
	key    string
	text   strings.Builder
}

// continues reports whether a fragment whose text is under this key belongs to the detail. A signature ends a detail.
func (d *detail) continues(key string) bool {
	return key != "" && d.key == key && d.fields["signature"] == nil
}

// detailTextKeys names the field that holds the text, for each type of detail that has text.
var detailTextKeys = map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}

func (a *assembly) addText(text string) {
	if text != "" {
		a.size += len(text)
		a.text.WriteString(text)
		a.onDelta(chat.Delta{Text: text})
	}
}

func (a *assembly) addReasoning(text string) {
	if text != "" {
		a.size += len(text)
		a.reasoning.WriteString(text)
		a.onDelta(chat.Delta{Reasoning: text})
	}
}

func (a *assembly) addSignature(extra json.RawMessage) {
	if bytes.Contains(extra, []byte("signature")) {
		a.signature = extra
	}
}

// addDetails joins fragments, because a signature is only valid for the whole text. It returns the new text.
func (a *assembly) addDetails(fragments []fields) (added string) {
	for _, fragment := range fragments {
		if fragment == nil {
			continue
		}
		kind, _ := fragment["type"].(string)
		key := detailTextKeys[kind]
		if len(a.details) == 0 || !a.details[len(a.details)-1].continues(key) {
			a.details = append(a.details, &detail{fields: fields{}, key: key})
		}
		current := a.details[len(a.details)-1]
		text, _ := fragment[key].(string)
		current.text.WriteString(text)
		added += text
		data, _ := fragment["data"].(string)
		a.size += len(data) + 1
		maps.DeleteFunc(fragment, func(_ string, value any) bool { return value == nil || value == "" })
		maps.Copy(current.fields, fragment)
	}
	return added
}

// addCall continues the call that the fragment belongs to. Indexes may be absent, repeated, or start anywhere.
func (a *assembly) addCall(index *int, id, name, arguments string) *partialCall {
	at := len(a.calls) - 1
	for index != nil && at >= 0 && (a.calls[at].index == nil || *a.calls[at].index != *index) {
		at--
	}
	if at >= 0 {
		call := a.calls[at]
		newID := id != "" && call.id != "" && id != call.id
		// Gemini sends whole calls, sometimes with neither index nor id.
		secondWhole := id == "" && name != "" && call.name != "" && json.Valid([]byte(call.arguments.String()))
		if newID || secondWhole {
			at = -1
		}
	}
	if at < 0 {
		at = len(a.calls)
		a.calls = append(a.calls, &partialCall{index: index})
	}
	call := a.calls[at]
	call.id = cmp.Or(call.id, id)
	call.name = cmp.Or(call.name, name)
	call.arguments.WriteString(arguments)
	a.size += len(arguments)
	a.onDelta(chat.Delta{Call: &chat.CallDelta{Index: at, Name: call.name, Arguments: arguments}})
	return call
}

func (a *assembly) hasCallNamed(index int, name string) bool {
	return slices.ContainsFunc(a.calls, func(call *partialCall) bool {
		return call.index != nil && *call.index == index && call.name == name
	})
}

func (a *assembly) overLimit() error {
	if a.size > maxReplyBytes || len(a.calls) > maxCalls {
		limits := fmt.Sprintf("%d MB or %d calls", maxReplyBytes>>20, maxCalls)
		return &chat.Error{
			Message: "the reply passed the limit of " + limits + ", so none of it ran: " +
				"ask for less, or choose another model with /model",
		}
	}
	return nil
}

// isWhole reports whether a reply without a finish reason is complete all the same. Some services never send one.
func (a *assembly) isWhole() bool {
	broken := func(call *partialCall) bool { return !json.Valid([]byte(cmp.Or(call.arguments.String(), "{}"))) }
	return a.closed && a.usage != chat.Usage{} && !slices.ContainsFunc(a.calls, broken)
}

func (a *assembly) finishError() error {
	switch a.finish {
	case "error", "insufficient_system_resource":
		return errCutOff
	case "content_filter":
		return &chat.Error{Message: "the service's content filter ended the reply: reword the prompt"}
	}
	return nil
}

func (a *assembly) reply(echo []string) chat.Reply {
	a.flushContent()
	reply := chat.Reply{Usage: a.usage, Truncated: slices.Contains(lengthReasons, strings.ToLower(a.finish))}
	reply.Message = chat.Message{
		Role:      chat.Assistant,
		Text:      a.text.String(),
		Reasoning: a.reasoning.String(),
		Replay:    a.replay(echo),
	}
	seen := map[string]bool{"": true} // a call gets a new id if it has none, or that of an earlier call
	for _, call := range a.calls {
		if seen[call.id] {
			call.id = rand.Text()[:9] // the only length that every service accepts
		}
		seen[call.id] = true
		reply.Calls = append(reply.Calls, chat.ToolCall{
			ID:        call.id,
			Name:      cmp.Or(call.name, "unnamed"),
			Arguments: cmp.Or(call.arguments.String(), "{}"),
			Signature: call.signature,
		})
	}
	return reply
}

// replay returns what the service wants back: output items, or extra fields of the assistant message.
func (a *assembly) replay(echo []string) (data json.RawMessage) {
	if a.ownReplay != nil {
		return a.ownReplay
	}
	extra := fields{}
	if slices.Contains(echo, "reasoning_details") && a.details != nil {
		var details []fields
		for _, d := range a.details {
			if d.key != "" {
				d.fields[d.key] = d.text.String()
			}
			details = append(details, d.fields)
		}
		extra["reasoning_details"] = details
	}
	if slices.Contains(echo, a.reasoningField) {
		extra[a.reasoningField] = a.reasoning.String()
	}
	if a.signature != nil {
		extra["extra_content"] = a.signature
	}
	if a.items != nil {
		data, _ = json.Marshal(a.items)
	} else if len(extra) > 0 {
		data, _ = json.Marshal(extra)
	}
	return data
}
