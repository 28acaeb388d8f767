package provider

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

// What goes back in the next request must be what the SDK's own accumulator makes of the recording.
func TestClaudeRecordingsDecodeAsInTheSDK(t *testing.T) {
	files, _ := filepath.Glob("../../../shared/streams/anthropic/*.sse")
	if len(files) == 0 {
		t.Skip("the recordings are not beside the project")
	}
	for _, file := range files {
		body, err := os.ReadFile(file)
		Must(t, err)
		c := newClaudeChat(t, sonnet)
		reply, err := c.round(t, providertest.Reply{Status: http.StatusOK, Body: string(body)})
		Must(t, err)
		c.server.Unchecked = true // the signatures are real ones
		_, err = c.round(t, providertest.Reply{Text: "ok"})
		Must(t, err)
		sentBack := c.server.Latest().Messages()[1]["content"]
		blocks, usage := accumulate(t, string(body))
		expect(t, file, describeBlocks(sentBack), describeBlocks(blocks))
		expect(t, file, fmt.Sprint(reply.Usage.Input, reply.Usage.Cached, reply.Usage.Output), usage)
	}
}

func accumulate(t *testing.T, stream string) (blocks []any, usage string) {
	var message anthropic.Message
	for line := range strings.Lines(stream) {
		if data, isData := strings.CutPrefix(line, "data:"); isData {
			var event anthropic.MessageStreamEventUnion
			Must(t, json.Unmarshal([]byte(data), &event))
			Must(t, message.Accumulate(event))
		}
	}
	data, err := json.Marshal(message.Content)
	Must(t, err)
	Must(t, json.Unmarshal(data, &blocks))
	u := message.Usage
	input := u.InputTokens + u.CacheReadInputTokens + u.CacheCreationInputTokens
	return blocks, fmt.Sprint(input, u.CacheReadInputTokens, u.OutputTokens)
}

// describeBlocks leaves out the service's own tools, which Burin does not ask for, and the breaks between texts.
func describeBlocks(blocks any) (text string) {
	for _, item := range blocks.([]any) {
		switch block := item.(fields); block["type"] {
		case "text":
			text += strings.TrimSpace(block["text"].(string))
		case "thinking":
			text += fmt.Sprintln(block["thinking"], block["signature"])
		case "redacted_thinking":
			text += fmt.Sprintln(block["data"])
		case "tool_use":
			text += fmt.Sprintln(block["id"], block["name"], block["input"])
		}
	}
	return strings.Join(strings.Fields(text), "")
}
