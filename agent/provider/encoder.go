package provider

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"os"
	"strings"

	"burin/agent/chat"
)

// encoder holds what both dialects need to write a message.
type encoder struct {
	provider Provider
	origin   string
	quirks
}

// canReplay reports whether the message's replay data and signatures may be sent: only to the model that wrote them.
func (e encoder) canReplay(message *chat.Message) bool {
	return message.Origin == e.origin && !e.dropReplay
}

func (e encoder) sameService(message *chat.Message) bool {
	service, _, _ := strings.Cut(e.origin, " ")
	return strings.HasPrefix(message.Origin, service+" ")
}

// pictures returns data URLs, and a note for the model about those that it does not get.
func (e encoder) pictures(images []chat.Image) (urls []string, note string) {
	for _, image := range images {
		if e.textOnly {
			return nil, "\n[A picture was left out: this model cannot see pictures. Rely on measurements.]"
		}
		data, err := os.ReadFile(image.Path)
		if err != nil {
			note = "\n[A picture is no longer available.]"
			continue
		}
		urls = append(urls, "data:"+image.MIME+";base64,"+base64.StdEncoding.EncodeToString(data))
	}
	return urls, note
}

// validArguments replaces broken JSON with {}. Some servers parse the history, and would refuse every later request.
func validArguments(call chat.ToolCall) string {
	if !json.Valid([]byte(call.Arguments)) || !strings.HasPrefix(strings.TrimSpace(call.Arguments), "{") {
		return "{}"
	}
	return call.Arguments
}

func (c *Client) encodeRequest(request chat.Request) (dialect, []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	common := encoder{provider: c.Provider, origin: c.origin(), quirks: c.quirks}
	var wire dialect = completions{common}
	if c.Provider.responses {
		wire = responses{common}
	}
	body, list, leading := wire.envelope(request)
	body["model"], body["stream"] = c.Model, true
	maps.Copy(body, c.Provider.options(c.Model, c.Effort))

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
