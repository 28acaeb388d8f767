package provider

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"

	"burin/agent/chat"
)

// encoder holds what every format needs to write a message.
type encoder struct {
	provider Provider
	origin   string
	quirks
}

// canReplay reports whether the message's replay data and signatures may be sent: only to the model that wrote them.
func (e encoder) canReplay(message *chat.Message) bool {
	return message.Origin == e.origin && !e.retired.has(message)
}

func (e encoder) sameService(message *chat.Message) bool {
	service, _, _ := strings.Cut(e.origin, " ")
	return strings.HasPrefix(message.Origin, service+" ")
}

// validArguments replaces broken JSON with {}. Some servers parse the history, and would refuse every later request.
func validArguments(call chat.ToolCall) string {
	if !json.Valid([]byte(call.Arguments)) || !strings.HasPrefix(strings.TrimSpace(call.Arguments), "{") {
		return "{}"
	}
	return call.Arguments
}

// dialect returns the wire format, set up for what the service is known to need. The caller holds c.mu.
func (c *Client) dialect() dialect {
	if c.Provider.responses {
		return responses{c.encoder()}
	}
	return completions{c.encoder()}
}

func (c *Client) encoder() encoder {
	return encoder{provider: c.Provider, origin: c.origin(), quirks: c.quirks}
}

// speaksClaude reports whether requests go to Anthropic's Messages API. The caller holds c.mu.
func (c *Client) speaksClaude() bool { return c.Provider.messages && !c.quirks.noMessagesAPI }

// envelope completes the dialect's envelope with the model and the options that it takes. The caller holds c.mu.
func (c *Client) envelope(wire dialect, request chat.Request) (body fields, list string, leading []any) {
	body, list, leading = wire.envelope(request)
	body["model"], body["stream"] = c.Model, true
	maps.Copy(body, c.Provider.options(c.Model, c.effortToSend()))
	for _, path := range c.omittedFields() {
		removeField(body, path)
	}
	return body, list, leading
}

func (c *Client) encodeRequest(request chat.Request) (exchange, []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.speaksClaude() {
		return c.encodeClaude(request)
	}
	wire := c.dialect()
	body, list, leading := c.envelope(wire, request)

	// The messages come last, so that each request begins with the bytes of the one before.
	head, _ := json.Marshal(body)
	head = bytes.TrimSuffix(head, []byte("}"))
	parts := [][]byte{head, []byte(`,"` + list + `":[`), encodeItems(leading)}
	kept := make(map[*chat.Message][]byte, len(request.Messages))
	firstResult := 0
	for i, message := range request.Messages {
		data, known := c.encoded[message]
		if !known {
			data = encodeItems(wire.encode(message))
		}
		kept[message] = data
		parts = append(parts, data)
		if message.Role != chat.Tool {
			firstResult = i + 1
			continue
		}
		var next *chat.Message
		if i+1 < len(request.Messages) {
			next = request.Messages[i+1]
		}
		if next == nil || next.Role != chat.Tool {
			parts = append(parts, encodeItems(wire.afterResults(request.Messages[firstResult:i+1], next)))
		}
	}
	c.encoded = kept
	return wire, append(bytes.TrimSuffix(bytes.Join(parts, nil), []byte(",")), "]}"...)
}

// encodeItems returns the items' JSON, each followed by a comma.
func encodeItems(items []any) (data []byte) {
	for _, item := range items {
		encoded, _ := json.Marshal(item) // cannot fail: items hold only strings and JSON that is known to be valid
		data = append(append(data, encoded...), ',')
	}
	return data
}
