package provider

import (
	"encoding/base64"
	"encoding/json"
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

func (e encoder) wrote(message *chat.Message) bool {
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

// soundArguments replaces broken JSON, which servers that parse the history would refuse for ever after.
func soundArguments(call chat.ToolCall) string {
	if !json.Valid([]byte(call.Arguments)) || !strings.HasPrefix(strings.TrimSpace(call.Arguments), "{") {
		return "{}"
	}
	return call.Arguments
}
