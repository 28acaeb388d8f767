package providertest

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var claudeName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// isOlderClaude reports whether the model thinks within a budget, and does not bind its thinking to a conversation.
func isOlderClaude(body Object) bool { return strings.Contains(fmt.Sprint(body["model"]), "-4-5") }

// claudeBlocks returns the tools, the system prompt and the blocks of the first messages, in the cache's order.
func claudeBlocks(body Object, messages int) []Object {
	blocks := append(objects(body["tools"]), objects(body["system"])...)
	for _, message := range objects(body["messages"])[:messages] {
		blocks = append(blocks, objects(message["content"])...)
	}
	return blocks
}

func unmarked(block Object) string {
	block = maps.Clone(block)
	delete(block, "cache_control")
	data, _ := json.Marshal(block)
	return string(data)
}

func claudePrefix(body Object, messages int) string {
	var prefix strings.Builder
	for _, block := range claudeBlocks(body, messages) {
		prefix.WriteString(unmarked(block))
	}
	return prefix.String()
}

func claudeSignature(body Object, prefix, thinking string) string {
	if isOlderClaude(body) {
		prefix = ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(prefix+thinking)))
}

// claudeObjection returns why the Messages API, as documented, would refuse the request, or "".
func claudeObjection(request Request) string {
	body, messages := request.Body(), request.Messages()
	known := []string{"model", "max_tokens", "stream", "system", "tools", "messages", "thinking", "output_config"}
	for name := range body {
		if !slices.Contains(known, name) {
			return name + ": Extra inputs are not permitted"
		}
	}
	switch {
	case request.Header.Get("Anthropic-Version") == "":
		return "anthropic-version: header is required"
	case body["max_tokens"] == nil:
		return "max_tokens: Field required"
	case len(messages) == 0 || messages[0]["role"] != "user" || messages[len(messages)-1]["role"] != "user":
		return "messages: the conversation must start and end with a user message"
	case strings.Count(string(request.Raw), `"cache_control":`) > 4:
		return "A maximum of 4 blocks with cache_control may be provided."
	}
	for _, tool := range objects(body["tools"]) {
		schema, _ := tool["input_schema"].(Object)
		combined := schema["oneOf"] != nil || schema["anyOf"] != nil || schema["allOf"] != nil
		if !claudeName.MatchString(fmt.Sprint(tool["name"])) || schema["type"] != "object" || combined {
			return "tools: a tool needs a plain name, and an object with no alternatives as its input_schema"
		}
	}
	for _, block := range claudeBlocks(body, len(messages)) {
		if problem := contentObjection(block); problem != "" {
			return problem
		}
	}
	if problem := thinkingObjection(body); problem != "" {
		return problem
	}
	return turnsObjection(body)
}

func contentObjection(block Object) string {
	text, _ := block["text"].(string)
	if block["type"] == "text" && strings.TrimSpace(text) == "" {
		return "text content blocks must contain non-whitespace text"
	}
	if source, _ := block["source"].(Object); block["type"] == "image" {
		data, _ := source["data"].(string)
		_, err := base64.StdEncoding.DecodeString(data)
		kinds := []any{"image/png", "image/jpeg", "image/gif", "image/webp"}
		if err != nil || data == "" || len(data) > 5<<20 || !slices.Contains(kinds, source["media_type"]) {
			return "image.source: invalid picture"
		}
	}
	for _, inner := range objects(block["content"]) {
		if problem := contentObjection(inner); problem != "" {
			return problem
		}
	}
	return ""
}

func thinkingObjection(body Object) string {
	thinking, _ := body["thinking"].(Object)
	config, _ := body["output_config"].(Object)
	if !isOlderClaude(body) {
		if thinking["type"] == "enabled" || thinking["type"] == "disabled" {
			return fmt.Sprintf(`"thinking.type.%s" is not supported for this model.`, thinking["type"])
		}
		if !slices.Contains([]any{nil, "low", "medium", "high", "xhigh", "max"}, config["effort"]) {
			return "output_config.effort: unknown level"
		}
		return ""
	}
	if thinking["type"] == "adaptive" || config != nil {
		return "This model supports neither adaptive thinking nor the effort parameter."
	}
	if thinking["type"] != "enabled" {
		return ""
	}
	budget, _ := thinking["budget_tokens"].(float64)
	if limit, _ := body["max_tokens"].(float64); budget < 1024 || budget >= limit {
		return "thinking.budget_tokens: must be at least 1024, and less than max_tokens"
	}
	var opening Object // the first block of the turn that is under way
	for _, message := range objects(body["messages"]) {
		if blocks := objects(message["content"]); message["role"] == "assistant" && len(blocks) > 0 {
			if blocks[len(blocks)-1]["type"] != "tool_use" {
				opening = nil
			} else if opening == nil {
				opening = blocks[0]
			}
		}
	}
	if opening != nil && !strings.HasSuffix(fmt.Sprint(opening["type"]), "thinking") {
		return "When thinking is enabled, the final assistant turn must start with a thinking block."
	}
	return ""
}

func turnsObjection(body Object) string {
	open, used := map[any]bool{}, map[any]bool{}
	for i, message := range objects(body["messages"]) {
		blocks := objects(message["content"])
		if len(blocks) == 0 || (message["role"] != "user" && message["role"] != "assistant") {
			return fmt.Sprintf("messages.%d: a message needs content, from the user or the assistant", i)
		}
		awaited := len(open)
		for j, block := range blocks {
			place := fmt.Sprintf("messages.%d.content.%d: ", i, j)
			if j < awaited != (block["type"] == "tool_result") || (j < awaited && !open[block["tool_use_id"]]) {
				return place + "each tool_use needs one tool_result, at the start of the next message"
			}
			delete(open, block["tool_use_id"])
			switch block["type"] {
			case "tool_use":
				_, isObject := block["input"].(Object)
				names := claudeName.MatchString(fmt.Sprint(block["id"])) &&
					claudeName.MatchString(fmt.Sprint(block["name"]))
				if !isObject || !names || used[block["id"]] {
					return place + "a tool_use needs a plain and unique id, a plain name, and an object as its input"
				}
				open[block["id"]], used[block["id"]] = true, true
			case "thinking", "redacted_thinking":
				text, _ := block["thinking"].(string)
				want := claudeSignature(body, claudePrefix(body, i), text)
				if (block["signature"] != want && block["data"] != want) || block["cache_control"] != nil {
					return place + "Invalid `signature` in `thinking` block. It is bound to another conversation."
				}
			case "text", "image", "tool_result":
			default:
				return place + "unknown type of block"
			}
		}
		if len(blocks) < awaited {
			return fmt.Sprintf("messages.%d: a tool_use has no tool_result", i)
		}
	}
	return ""
}
