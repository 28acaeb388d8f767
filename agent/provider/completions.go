package provider

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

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
	if c.noEcho {
		maps.DeleteFunc(encoded, func(name string, _ any) bool { return slices.Contains(c.provider.echo, name) })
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
		FinishReason json.RawMessage `json:"finish_reason"`
		Delta        chunkDelta      `json:"delta"`
	} `json:"choices"`
	Usage struct {
		Prompt     count   `json:"prompt_tokens"`
		Completion count   `json:"completion_tokens"`
		Total      count   `json:"total_tokens"`
		CacheHits  count   `json:"prompt_cache_hit_tokens"`
		Cost       dollars `json:"cost"`
		Details    struct {
			Cached count `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
	Timings struct {
		Cached count `json:"cache_n"`
	} `json:"timings"`
}

type chunkDelta struct {
	Content          content         `json:"content"`
	Refusal          string          `json:"refusal"`
	ReasoningContent content         `json:"reasoning_content"`
	Reasoning        content         `json:"reasoning"`
	ReasoningDetails []fields        `json:"reasoning_details"`
	ExtraContent     json.RawMessage `json:"extra_content"`
	ToolCalls        []callFragment  `json:"tool_calls"`
}

type callFragment struct {
	Position     position        `json:"index"`
	ID           string          `json:"id"`
	ExtraContent json.RawMessage `json:"extra_content"`
	Function     struct {
		Name      string   `json:"name"`
		Arguments verbatim `json:"arguments"`
	} `json:"function"`
}

func (completions) decode(event []byte, a *assembly) error {
	var c chunk
	if !decodeLeniently(event, &c) {
		return errMalformed
	}
	if u := c.Usage; u.Prompt > 0 || u.Completion > 0 || u.Total > 0 {
		// Some services leave reasoning out of the completion count.
		output := max(u.Completion, u.Total-u.Prompt)
		a.usage = chat.Usage{
			Input:  int(u.Prompt),
			Cached: int(min(cmp.Or(u.Details.Cached, u.CacheHits, c.Timings.Cached), u.Prompt)),
			Output: int(output),
			USD:    float64(u.Cost),
		}
	}
	if filled(c.Error) {
		return parseServiceError(0, event)
	}
	if len(c.Choices) > 0 {
		choice := c.Choices[0]
		choice.Delta.addTo(a)
		if filled(choice.FinishReason) {
			a.finish = strings.Trim(string(choice.FinishReason), `"`)
		}
	}
	return nil
}

func (d chunkDelta) addTo(a *assembly) {
	detailed := a.addDetails(d.ReasoningDetails)
	if d.ReasoningContent.all() != "" {
		a.reasoningField = "reasoning_content"
	} else if d.Reasoning.all() != "" {
		a.reasoningField = "reasoning"
	}
	a.addReasoning(cmp.Or(d.ReasoningContent.all(), d.Reasoning.all(), detailed, d.Content.thinking))
	a.addContent(d.Content.text + d.Refusal)
	a.addSignature(d.ExtraContent)
	for _, fragment := range d.ToolCalls {
		function := fragment.Function
		if fragment.ID == "" && function.Name == "" && function.Arguments == "" && !filled(fragment.ExtraContent) {
			continue
		}
		call := a.addCall(fragment.Position.index, fragment.ID, function.Name, string(function.Arguments))
		if present(fragment.ExtraContent) {
			call.signature = fragment.ExtraContent
		}
	}
}
