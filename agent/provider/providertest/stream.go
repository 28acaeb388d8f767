package providertest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// stream writes a reply the way one provider does.
type stream struct {
	w           http.ResponseWriter
	dialect     string
	number      int
	inputTokens int
	gone        <-chan struct{}
}

// Signatures that the checks want back.
const (
	signature     = "signed"
	reasoningText = "reasoning.text"
)

func (s stream) event(data Object) {
	encoded, _ := json.Marshal(data)
	fmt.Fprintf(s.w, "data: %s\n\n", encoded)
	_ = http.NewResponseController(s.w).Flush()
}

func (s stream) delta(delta Object) { s.event(Object{"choices": []Object{{"delta": delta}}}) }

func pieces(text string) (list []string) {
	for piece := range slices.Chunk([]rune(text), 12) {
		list = append(list, string(piece))
	}
	return list
}

func (s stream) wait(gate <-chan struct{}) {
	if gate != nil {
		fmt.Fprint(s.w, ": keep-alive\n\n")
		_ = http.NewResponseController(s.w).Flush()
		select {
		case <-gate:
		case <-s.gone:
		}
	}
}

func (s stream) completions(reply Reply) {
	content := s.reasoning(reply.Reasoning) + reply.Text
	for _, piece := range pieces(content) {
		s.delta(Object{"content": piece})
	}
	s.wait(reply.Gate)
	finish := "stop"
	for i, call := range reply.Calls {
		first := Object{
			"id":       fmt.Sprintf("call_%d_%d", s.number, i),
			"type":     "function",
			"function": Object{"name": call.Name},
		}
		if s.dialect == "gemini" { // whole calls with no index, and only the first is signed
			first["function"] = Object{"name": call.Name, "arguments": call.Arguments}
			if i == 0 {
				first["extra_content"] = Object{"google": Object{"thought_signature": signature}}
			}
			s.delta(Object{"tool_calls": []Object{first}})
			continue
		}
		finish = "tool_calls"
		first["index"] = i
		if s.dialect == "anthropic" {
			first["index"] = i + 1
		}
		s.delta(Object{"tool_calls": []Object{first}})
		for _, piece := range pieces(call.Arguments) {
			s.delta(Object{"tool_calls": []Object{{"index": first["index"], "function": Object{"arguments": piece}}}})
		}
	}
	if reply.Finish == "cut" {
		return
	}
	s.event(Object{"choices": []Object{{"delta": Object{}, "finish_reason": cmp.Or(reply.Finish, finish)}}})
	s.event(Object{"choices": []Object{}, "usage": Object{
		"prompt_tokens":         s.inputTokens,
		"completion_tokens":     50,
		"prompt_tokens_details": Object{"cached_tokens": s.inputTokens / 2},
	}})
	fmt.Fprint(s.w, "data: [DONE]\n\n")
}

// reasoning streams the reasoning, or returns it where it belongs in the content.
func (s stream) reasoning(text string) string {
	if tag := map[string]string{"gemini": "thought", "lmstudio": "think"}[s.dialect]; tag != "" && text != "" {
		return "<" + tag + ">" + text + "</" + tag + ">"
	}
	for _, piece := range pieces(text) {
		switch s.dialect {
		case "anthropic":
		case "ollama", "vllm":
			s.delta(Object{"reasoning": piece})
		case "openrouter":
			detail := Object{"type": reasoningText, "text": piece, "index": 0}
			s.delta(Object{"reasoning": piece, "reasoning_details": []Object{detail}})
		default:
			s.delta(Object{"reasoning_content": piece, "content": nil})
		}
	}
	if s.dialect == "openrouter" && text != "" {
		detail := Object{"type": reasoningText, "signature": signature + text, "index": 0}
		s.delta(Object{"reasoning_details": []Object{detail}})
	}
	return ""
}

func (s stream) responses(reply Reply) {
	index := 0
	item := func(item Object, deltaType, text string) {
		opening := Object{"type": item["type"], "name": item["name"], "call_id": item["call_id"]}
		s.event(Object{"type": "response.output_item.added", "output_index": index, "item": opening})
		for _, piece := range pieces(text) {
			s.event(Object{"type": deltaType, "output_index": index, "delta": piece})
		}
		item["id"] = fmt.Sprintf("item_%d_%d", s.number, index)
		s.event(Object{"type": "response.output_item.done", "output_index": index, "item": item})
		index++
	}
	reasoning := Object{"type": "reasoning", "summary": []Object{}, "encrypted_content": signature}
	item(reasoning, "response.reasoning_summary_text.delta", reply.Reasoning)
	if reply.Text != "" {
		content := []Object{{"type": "output_text", "text": reply.Text}}
		message := Object{"type": "message", "role": "assistant", "content": content}
		item(message, "response.output_text.delta", reply.Text)
	}
	for i, call := range reply.Calls {
		id := fmt.Sprintf("call_%d_%d", s.number, i)
		function := Object{"type": "function_call", "call_id": id, "name": call.Name, "arguments": call.Arguments}
		item(function, "response.function_call_arguments.delta", call.Arguments)
	}
	usage := Object{"input_tokens": s.inputTokens, "output_tokens": 50}
	s.event(Object{"type": "response.completed", "response": Object{"usage": usage}})
}
