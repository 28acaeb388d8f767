package provider

import (
	"encoding/json"

	"burin/agent/chat"
)

// responses is OpenAI's Responses format, used without stored state.
type responses struct{ encoder }

func (responses) path() string { return "responses" }

func (responses) envelope(request chat.Request) (fields, string, []any) {
	tools := []fields{}
	for _, spec := range request.Tools {
		tools = append(tools, fields{
			"type":        "function",
			"name":        spec.Name,
			"description": spec.Description,
			"parameters":  spec.Schema,
			"strict":      false,
		})
	}
	return fields{
		"store":        false,
		"instructions": request.System,
		"tools":        tools,
		"include":      []string{"reasoning.encrypted_content"},
	}, "input", nil
}

func (r responses) encode(message *chat.Message) (items []any) {
	switch message.Role {
	case chat.User:
		return []any{fields{"role": "user", "content": r.content(message)}}
	case chat.Tool:
		return []any{fields{"type": "function_call_output", "call_id": message.CallID, "output": r.content(message)}}
	}
	if r.canReplay(message) && json.Unmarshal(message.Replay, &items) == nil {
		return items
	}
	if message.Text != "" {
		items = append(items, fields{"role": "assistant", "content": message.Text})
	}
	for _, call := range message.Calls {
		items = append(items, fields{
			"type":      "function_call",
			"call_id":   call.ID,
			"name":      call.Name,
			"arguments": validArguments(call),
		})
	}
	return items
}

func (r responses) content(message *chat.Message) any {
	urls, note := r.pictures(message.Images)
	if urls == nil {
		return message.Text + note
	}
	parts := []fields{{"type": "input_text", "text": message.Text + note}}
	for _, url := range urls {
		parts = append(parts, fields{"type": "input_image", "image_url": url})
	}
	return parts
}

func (responses) afterResults([]*chat.Message, *chat.Message) []any { return nil }

type responseEvent struct {
	Type     string          `json:"type"`
	Delta    string          `json:"delta"`
	Index    count           `json:"output_index"`
	Item     json.RawMessage `json:"item"`
	Error    json.RawMessage `json:"error"`
	Response struct {
		Error      json.RawMessage         `json:"error"`
		Incomplete struct{ Reason string } `json:"incomplete_details"`
		Usage      struct {
			Input   count `json:"input_tokens"`
			Output  count `json:"output_tokens"`
			Details struct {
				Cached count `json:"cached_tokens"`
			} `json:"input_tokens_details"`
		} `json:"usage"`
	} `json:"response"`
}

func (responses) decode(data []byte, a *assembly) error {
	var event responseEvent
	var item struct {
		Type, Name string
		Arguments  verbatim
		CallID     string `json:"call_id"`
	}
	if !decodeLeniently(data, &event) {
		return errMalformed
	}
	decodeLeniently(event.Item, &item) // most events have none
	index := new(int(event.Index))
	if event.Type == "error" || filled(event.Error) {
		return parseServiceError(0, data)
	}
	switch event.Type {
	case "response.output_text.delta", "response.refusal.delta":
		a.addText(event.Delta)
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		a.addReasoning(event.Delta)
	case "response.reasoning_summary_part.done":
		a.addReasoning("\n\n")
	case "response.function_call_arguments.delta":
		a.addCall(index, "", "", event.Delta)
	case "response.output_item.added", "response.output_item.done":
		done := event.Type == "response.output_item.done"
		if done && item.Type != "" {
			a.items = append(a.items, event.Item)
			a.size += len(event.Item)
		}
		if item.Type == "function_call" {
			if done && a.hasCallNamed(*index, item.Name) {
				item.Name = "" // without an id, the name would open a second call
			}
			call := a.addCall(index, item.CallID, item.Name, "")
			if done && call.arguments.Len() == 0 { // the arguments did not come in pieces
				a.addCall(index, "", "", string(item.Arguments))
			}
		}
	case "response.failed":
		return parseServiceError(0, event.Response.Error)
	case "response.completed", "response.incomplete":
		u := event.Response.Usage
		a.usage = chat.Usage{Input: int(u.Input), Cached: int(min(u.Details.Cached, u.Input)), Output: int(u.Output)}
		a.closed = true
		a.finish = "stop"
		if event.Response.Incomplete.Reason == "content_filter" {
			a.finish = "content_filter"
		} else if event.Type == "response.incomplete" {
			a.finish = "length"
		}
	}
	return nil
}
