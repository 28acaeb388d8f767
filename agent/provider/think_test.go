package provider

import (
	"slices"
	"strings"
	"testing"

	"burin/agent/chat"
)

// markedReplies gives content, its reasoning and its answer.
var markedReplies = [][3]string{
	{"musing</think>Teal.", "musing", "Teal."},
	{"use `x` </thinking> Teal.", "use `x` ", " Teal."},
	{"only musing</think>", "only musing", ""},
	{"</think>Teal.", "", "Teal."},
	{"<think>a</think>Teal.</think>", "a", "Teal."},
	{"<think>a</think>Teal.\n<think>b</think>Yes.", "ab", "Teal.\nYes."},
	{"[THINK]a[/THINK]Teal [1] <thin", "a", "Teal [1] <thin"},
	{"<think>never closed</thi", "never closed</thi", ""},
	{"◁think▷a◁/think▷Teal.", "a", "Teal."},
	{"<|channel>thought\na<channel|>Teal.", "\na", "Teal."},
	{"<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>Teal.", "a", "Teal."},
	{"It ends in `</think>`.", "", "It ends in `</think>`."},
	{`I named it "</think>".`, "", `I named it "</think>".`},
	{"Use <think> and </think>.", "", "Use <think> and </think>."},
}

// inChunks returns the reasoning and the answer, and the answer as a reader of the deltas has it.
func inChunks(content string, size int) [3]string {
	var streamed strings.Builder
	a := &assembly{onDelta: func(delta chat.Delta) {
		if delta.Retract {
			streamed.Reset()
		}
		streamed.WriteString(delta.Text)
	}}
	for chunk := range slices.Chunk([]rune(content), size) { // events hold whole characters
		a.addContent(string(chunk))
	}
	reply := a.reply(nil)
	return [3]string{reply.Reasoning, reply.Text, streamed.String()}
}

func TestReasoningMarkersStayOutOfTheAnswer(t *testing.T) {
	for _, reply := range markedReplies {
		for size := 1; size <= len(reply[0]); size++ {
			if got := inChunks(reply[0], size); got != [3]string{reply[1], reply[2], reply[2]} {
				t.Errorf("%q in chunks of %d gave %q", reply[0], size, got)
			}
		}
	}
}

func FuzzReasoningMarkers(f *testing.F) {
	for _, reply := range markedReplies {
		f.Add(reply[0], uint8(2))
	}
	f.Fuzz(func(t *testing.T, content string, size uint8) {
		content = strings.ToValidUTF8(content, "")
		whole := inChunks(content, len(content)+1)
		if !strings.HasSuffix(whole[2], whole[1]) {
			t.Fatalf("%q streamed as %q", whole[1], whole[2])
		}
		if got := inChunks(content, int(size)+1); got != whole {
			t.Fatalf("got %q in chunks, and %q whole", got, whole)
		}
	})
}
