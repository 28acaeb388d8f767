package agent

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"burin/agent/chat"
	"burin/agent/userpath"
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

// notesOnAttached tells the model where the attached pictures are, so that it can use them as textures.
func notesOnAttached(images []chat.Image) (notes []string) {
	for i, image := range images {
		if image.Source != "" {
			notes = append(notes, fmt.Sprintf("Attached picture %d is the file %q.", i+1, image.Source))
		}
	}
	return notes
}

const maxMentions = 20

var mention = regexp.MustCompile(`(?:^|\s)@("[^"\n]+"|\S+)`)

// notesOnMentioned gives the full path of each file that a prompt names with @, since Blender runs in another folder.
func notesOnMentioned(prompt string) (notes []string) {
	for _, match := range mention.FindAllStringSubmatch(prompt, maxMentions) {
		name := strings.TrimRight(match[1], ".,;:!?)")
		path := userpath.Clean(name)
		if _, err := os.Stat(path); err == nil && strings.ContainsAny(name, `./\`) {
			notes = append(notes, fmt.Sprintf("@%s is %q on disk.", name, path))
		}
	}
	return notes
}
