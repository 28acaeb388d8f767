package history

import (
	"bytes"
	"os"
	"slices"
)

// Saved reports whether all of the conversation is on disk.
func (c *Conversation) Saved() bool { return c.log != nil && len(c.log.waiting) == 0 }

// Release frees the entries that no model will be sent again, so that a long chat does not fill the memory.
// They stay on disk, where WithAllEntries finds them.
func (c *Conversation) Release() {
	if !c.Saved() {
		return
	}
	summarised := c.Turn(c.Compaction.Summarised.Turn) != nil
	for _, turn := range c.Turns {
		if turn.ID == c.Compaction.Summarised.Turn || turn.ID == c.Compaction.Trimmed.Turn {
			summarised = false // the model still gets this turn and all later ones
		}
		if summarised || turn.Model == "" {
			turn.Entries = nil
			c.released = true
		}
	}
}

// WithAllEntries returns the conversation with all its entries, for reading.
func (c *Conversation) WithAllEntries() (*Conversation, error) {
	if !c.released {
		return c, nil
	}
	stored, err := os.ReadFile(c.log.path)
	if err != nil {
		return nil, err
	}
	return Parse(bytes.Join(slices.Concat([][]byte{stored}, c.log.waiting), []byte("\n")))
}
