package agent

import (
	"slices"

	"burin/agent/chat"
)

// lastAttached returns the pictures of the latest prompt that has any and that the model still sees.
func (t *turnLoop) lastAttached() []chat.Image {
	for _, message := range slices.Backward(t.window.messages) {
		if message.Role == chat.User && len(message.Images) > 0 {
			return message.Images
		}
	}
	return nil
}
