package mcpserver

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/agent/words"
	"burin/blenderlink"
	"burin/cmd/internal/resultjson"
)

const (
	// Claude Desktop refuses a result of 1 MB. The rest of that is left for the message around it.
	maxResultBytes = 950_000
	// Text travels twice, and JSON may take six bytes for one.
	maxTextBytes = 64_000
	// A picture that is too large is tried as a JPEG, from this many pixels on its longer side downwards.
	largestSide  = 2048
	smallestSide = 32
)

// toMCP returns a result that stays within maxResultBytes.
func toMCP(result tool.Result) *mcp.CallToolResult {
	result.Text = words.Clip(result.Text, maxTextBytes)
	text := &mcp.TextContent{Text: result.Text}
	answer := &mcp.CallToolResult{
		Content: []mcp.Content{text},
		IsError: result.Status != tool.OK && result.Status != stillRunning,
	}
	if len(result.Images) == 0 {
		answer.StructuredContent = structured(result, maxResultBytes-jsonSize(text))
		return answer
	}
	// Codex and OpenCode drop the pictures of a result that has structured content, so this one has none.
	room := (maxResultBytes - jsonSize(text)) / 4 * 3 // base64 takes four bytes for three
	for i, image := range result.Images {
		content, err := pictureWithin(image, room/(len(result.Images)-i))
		if err != nil {
			text.Text += "\nA picture is left out: " + err.Error()
			continue
		}
		room -= len(content.Data)
		answer.Content = append(answer.Content, content)
	}
	return answer
}

// structured cuts a long receipt short, since some clients give the model only this part.
func structured(result tool.Result, room int) resultjson.Result {
	object := resultjson.From(result)
	receipt := object.Receipt.Abridged()
	object.Receipt = &receipt
	if jsonSize(object) > room {
		object.Receipt = blenderlink.NewReceipt()
		object.Receipt.Unlisted = receipt.Unlisted + len(receipt.Added) + len(receipt.Removed) + len(receipt.Changed)
	}
	return object
}

// pictureWithin returns the picture as it is if it fits, and otherwise the largest JPEG of it that does.
func pictureWithin(image chat.Image, room int) (*mcp.ImageContent, error) {
	data, err := os.ReadFile(image.Path)
	content := &mcp.ImageContent{Data: data, MIMEType: image.MIME}
	for side := largestSide; err == nil && len(content.Data) > room; side = side * 3 / 4 {
		if side < smallestSide {
			return nil, fmt.Errorf("there is no room for %s", image.Path)
		}
		content.MIMEType = "image/jpeg"
		content.Data, err = picture.ReadAsJPEG(image.Path, side)
	}
	return content, err
}

func jsonSize(value any) int {
	data, _ := json.Marshal(value) // results are plain data
	return len(data)
}
