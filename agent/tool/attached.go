package tool

import "burin/agent/chat"

// Attached returns the pictures that the user attached last, to this prompt or to an earlier one.
func (j *Job) Attached() []chat.Image { return j.turn.Attached }
