package transcript

import (
	"testing"

	"burin/agent/chat"
)

func TestRetractedTextLeavesTheAnswer(t *testing.T) {
	var transcript Transcript
	const musing = "One.\n\nTwo."
	for _, delta := range []chat.Delta{{Text: musing}, {Retract: true}, {Reasoning: musing}, {Text: "Teal."}} {
		transcript.Apply(delta)
	}
	rows := transcript.rows
	if len(rows) != 2 || rows[0].Kind != Reasoning || rows[1].answer.String() != "Teal." {
		t.Fatalf("got %d rows, the first %+v", len(rows), rows[0])
	}
}
