package providertest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// ClaudeError returns a refusal as Anthropic's Messages API words it.
func ClaudeError(status int, kind, message string) Reply {
	body, _ := json.Marshal(Object{"type": "error", "error": Object{"type": kind, "message": message}})
	return Reply{Status: status, Body: string(body)}
}

// Redacted is the reasoning to give a reply whose thinking should arrive as a redacted block.
const Redacted = "(redacted)"

func (s stream) named(kind string, data Object) {
	fmt.Fprintf(s.w, "event: %s\n", kind)
	data["type"] = kind
	s.event(data)
}

// messages writes a reply in the Messages format.
func (s stream) messages(reply Reply, body Object, usage Object) {
	s.named("message_start", Object{"message": Object{"role": "assistant", "content": []Object{}, "usage": usage}})
	s.named("ping", Object{})
	index := 0
	block := func(start Object, deltas ...Object) {
		s.named("content_block_start", Object{"index": index, "content_block": start})
		for _, delta := range deltas {
			s.named("content_block_delta", Object{"index": index, "delta": delta})
		}
		s.named("content_block_stop", Object{"index": index})
		index++
	}
	deltas := func(kind, field, text string) (list []Object) {
		for _, piece := range pieces(text) {
			list = append(list, Object{"type": kind, field: piece})
		}
		return list
	}
	thinking, _ := body["thinking"].(Object)
	prefix := claudePrefix(body, len(objects(body["messages"])))
	if reply.Reasoning == Redacted {
		block(Object{"type": "redacted_thinking", "data": claudeSignature(body, prefix, "")})
	} else if reply.Reasoning != "" && (thinking["type"] == "enabled" || thinking["display"] == "summarized") {
		signed := Object{"type": "signature_delta", "signature": claudeSignature(body, prefix, reply.Reasoning)}
		start := Object{"type": "thinking", "thinking": "", "signature": ""}
		block(start, append(deltas("thinking_delta", "thinking", reply.Reasoning), signed)...)
	}
	if reply.Text != "" {
		block(Object{"type": "text", "text": ""}, deltas("text_delta", "text", reply.Text)...)
	}
	s.wait(reply.Gate)
	stop := "end_turn"
	for i, call := range reply.Calls {
		stop = "tool_use"
		id := fmt.Sprintf("toolu_%d_%d", s.number, i)
		start := Object{"type": "tool_use", "id": id, "name": call.Name, "input": Object{}}
		block(start, deltas("input_json_delta", "partial_json", call.Arguments)...)
	}
	if reply.Finish == "cut" {
		return
	}
	delta := Object{"stop_reason": cmp.Or(reply.Finish, stop)}
	s.named("message_delta", Object{"delta": delta, "usage": Object{"output_tokens": 50}})
	s.named("message_stop", Object{})
}

// claudeUsage plays the prompt cache: a marked prefix is stored, and is found again within 20 blocks of a later mark.
func (s *Server) claudeUsage(body Object) Object {
	const lookback, bytesPerToken = 20, 4
	s.mu.Lock()
	defer s.mu.Unlock()
	var prefixes []string
	var whole strings.Builder
	var marks []int
	for i, block := range claudeBlocks(body, len(objects(body["messages"]))) {
		whole.WriteString(unmarked(block))
		prefixes = append(prefixes, whole.String())
		if block["cache_control"] != nil {
			marks = append(marks, i)
		}
	}
	read, stored := 0, 0
	for _, mark := range marks {
		for _, prefix := range prefixes[max(0, mark-lookback+1) : mark+1] {
			if s.cached[prefix] {
				read = max(read, len(prefix)/bytesPerToken)
			}
		}
	}
	for _, mark := range marks {
		s.cached[prefixes[mark]], stored = true, len(prefixes[mark])/bytesPerToken
	}
	return Object{
		"input_tokens":                whole.Len()/bytesPerToken - stored,
		"cache_read_input_tokens":     read,
		"cache_creation_input_tokens": stored - read,
		"output_tokens":               1,
	}
}
