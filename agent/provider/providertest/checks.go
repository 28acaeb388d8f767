package providertest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// objection returns why the real service would refuse the request, or "".
func objection(dialect, path string, request Request) string {
	body := request.Body()
	if body == nil {
		return "the body is not JSON"
	}
	if strings.HasSuffix(path, "/messages") {
		return claudeObjection(request)
	}
	if (dialect == "openai") != strings.HasSuffix(path, "/responses") {
		return "function tools are not supported here: use /v1/responses"
	}
	if dialect == "openai" {
		return responsesObjection(body)
	}
	geminiFields := []string{"model", "messages", "tools", "stream", "stream_options", "extra_body"}
	for name := range body {
		if dialect == "gemini" && !slices.Contains(geminiFields, name) {
			return "unknown name " + name
		}
	}
	var open []any
	for _, message := range request.Messages() {
		if message["role"] == "tool" {
			_, isText := message["content"].(string)
			if !isText || len(open) == 0 || open[0] != message["tool_call_id"] {
				return "a tool message must be text, and answer the next open call"
			}
			open = open[1:]
			continue
		}
		if len(open) > 0 {
			return "a call has no result"
		}
		for _, call := range objects(message["tool_calls"]) {
			function, _ := call["function"].(Object)
			if !json.Valid(fmt.Append(nil, function["arguments"])) {
				return "the arguments of a call are not JSON"
			}
			open = append(open, call["id"])
		}
		if problem := assistantObjection(dialect, message); message["role"] == "assistant" && problem != "" {
			return problem
		}
	}
	if len(open) > 0 {
		return "a call has no result"
	}
	return ""
}

func assistantObjection(dialect string, message Object) string {
	calls := objects(message["tool_calls"])
	signed := len(calls) > 0 && calls[0]["extra_content"] != nil
	switch {
	case dialect == "deepseek" && message["reasoning_content"] == nil:
		return "the reasoning_content in thinking mode must be passed back"
	case dialect == "gemini" && len(calls) > 0 && !signed:
		return "a function call is missing its thought_signature"
	case dialect != "gemini" && signed, dialect != "openrouter" && message["reasoning_details"] != nil:
		return "this is another service's replay data"
	case dialect == "anthropic" && message["content"] == "" && len(calls) == 0:
		return "text content blocks must be non-empty"
	}
	for _, detail := range objects(message["reasoning_details"]) {
		if detail["signature"] != fmt.Sprint(signature, detail["text"]) {
			return "the thinking block does not match what was signed"
		}
	}
	return ""
}

func responsesObjection(body Object) string {
	if body["store"] != false || body["previous_response_id"] != nil {
		return "this account keeps no state"
	}
	for _, tool := range objects(body["tools"]) {
		if tool["name"] == nil || tool["strict"] != false {
			return "tools must be flat, and ordinary schemas need strict: false"
		}
	}
	open, reasoned := map[any]bool{}, false
	for _, item := range objects(body["input"]) {
		switch item["type"] {
		case "reasoning":
			reasoned = true
			if item["encrypted_content"] != signature || item["summary"] == nil {
				return "the reasoning item was not found"
			}
		case "function_call":
			open[item["call_id"]] = true
			if item["id"] != nil && !reasoned {
				return "a function call came without its reasoning item"
			}
		case "function_call_output":
			reasoned = false
			if !open[item["call_id"]] {
				return "no call has this call_id"
			}
			delete(open, item["call_id"])
		}
	}
	if len(open) > 0 {
		return "a call has no output"
	}
	return ""
}
