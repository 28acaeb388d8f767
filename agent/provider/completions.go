package provider

import (
	"cmp"
	"encoding/json"

	"burin/agent/chat"
)

// completions is the Chat Completions format.
type completions struct{ encoder }

func (completions) path() string { return "chat/completions" }

func (completions) envelope(request chat.Request) (fields, string, []any) {
	body := fields{"stream_options": fields{"include_usage": true}}
	var tools []fields
	for _, spec := range request.Tools {
		tools = append(tools, fields{"type": "function", "function": spec})
	}
	if tools != nil {
		body["tools"] = tools
	}
	return body, "messages", []any{fields{"role": "system", "content": request.System}}
}

func (c completions) encode(message *chat.Message) []any {
	switch message.Role {
	case chat.User:
		return []any{c.userMessage(message.Text, message.Images)}
	case chat.Tool:
		return []any{fields{"role": "tool", "tool_call_id": message.CallID, "content": message.Text}}
	}
	encoded := fields{}
	if c.canReplay(message) {
		_ = json.Unmarshal(message.Replay, &encoded) // there may be none
	}
	if name := c.provider.requiredReasoning; name != "" {
		encoded[name] = ""
		if c.sameService(message) {
			encoded[name] = message.Reasoning
		}
	}
	encoded["role"] = "assistant"
	encoded["content"] = cmp.Or(message.Text, "(no text)")
	var calls []fields
	for i, call := range message.Calls {
		wire := fields{
			"id":       call.ID,
			"type":     "function",
			"function": fields{"name": call.Name, "arguments": validArguments(call)},
		}
		if c.canReplay(message) && call.Signature != nil {
			wire["extra_content"] = call.Signature
		} else if i == 0 && c.provider.foreignSignature != nil {
			wire["extra_content"] = c.provider.foreignSignature
		}
		calls = append(calls, wire)
	}
	if calls != nil {
		encoded["content"] = message.Text
		encoded["tool_calls"] = calls
	}
	return []any{encoded}
}

func (c completions) userMessage(text string, images []chat.Image) fields {
	urls, note := c.pictures(images)
	if urls == nil {
		return fields{"role": "user", "content": text + note}
	}
	parts := []fields{{"type": "text", "text": text + note}}
	for _, url := range urls {
		parts = append(parts, fields{"type": "image_url", "image_url": fields{"url": url}})
	}
	return fields{"role": "user", "content": parts}
}

// afterResults carries the results' pictures, which tool messages cannot hold.
func (c completions) afterResults(results []*chat.Message, next *chat.Message) (items []any) {
	var images []chat.Image
	for _, result := range results {
		images = append(images, result.Images...)
	}
	if c.noUserAfterTool && (images != nil || (next != nil && next.Role == chat.User)) {
		items = append(items, fields{"role": "assistant", "content": "Noted."})
	}
	if images != nil {
		items = append(items, c.userMessage("The pictures from the calls above:", images))
	}
	return items
}

type chunk struct {
	Error   json.RawMessage `json:"error"`
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Delta        struct {
			Content          content         `json:"content"`
			ReasoningContent string          `json:"reasoning_content"`
			Reasoning        string          `json:"reasoning"`
			ReasoningDetails []fields        `json:"reasoning_details"`
			ExtraContent     json.RawMessage `json:"extra_content"`
			ToolCalls        []callFragment  `json:"tool_calls"`
		} `json:"delta"`
	} `json:"choices"`
	Usage *struct {
		Prompt     int     `json:"prompt_tokens"`
		Completion int     `json:"completion_tokens"`
		Total      int     `json:"total_tokens"`
		CacheHits  int     `json:"prompt_cache_hit_tokens"`
		Cost       float64 `json:"cost"`
		Details    struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
	Timings struct {
		Cached int `json:"cache_n"`
	} `json:"timings"`
}

type callFragment struct {
	Index        *int            `json:"index"`
	ID           string          `json:"id"`
	ExtraContent json.RawMessage `json:"extra_content"`
	Function     struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

// content is a string, or a list of parts from some servers.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		*c += content(part.Text)
	}
	return err
}

func present(raw json.RawMessage) bool { return len(raw) > 0 && string(raw) != "null" }

func (completions) decode(event []byte, a *assembly) error {
	var c chunk
	if json.Unmarshal(event, &c) != nil {
		return errCutOff
	}
	if u := c.Usage; u != nil {
		// Some services leave reasoning out of the completion count.
		output := max(u.Completion, u.Total-u.Prompt)
		a.usage = chat.Usage{
			Input:  u.Prompt,
			Cached: cmp.Or(u.Details.Cached, u.CacheHits, c.Timings.Cached),
			Output: output,
			USD:    u.Cost,
		}
	}
	if present(c.Error) {
		return parseServiceError(0, event)
	}
	if len(c.Choices) > 0 {
		choice := c.Choices[0]
		delta := choice.Delta
		detailed := a.addDetails(delta.ReasoningDetails)
		if delta.ReasoningContent != "" {
			a.reasoningField = "reasoning_content"
		} else if delta.Reasoning != "" {
			a.reasoningField = "reasoning"
		}
		a.addReasoning(cmp.Or(delta.ReasoningContent, delta.Reasoning, detailed))
		a.addContent(string(delta.Content))
		a.addSignature(delta.ExtraContent)
		for _, fragment := range delta.ToolCalls {
			var arguments string
			if json.Unmarshal(fragment.Function.Arguments, &arguments) != nil {
				arguments = string(fragment.Function.Arguments) // an object, or nothing
			}
			call := a.addCall(fragment.Index, fragment.ID, fragment.Function.Name, arguments)
			if present(fragment.ExtraContent) {
				call.signature = fragment.ExtraContent
			}
		}
		a.finish = cmp.Or(choice.FinishReason, a.finish)
	}
	return nil
}
