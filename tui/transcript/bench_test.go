package transcript_test

import (
	"fmt"
	"testing"
	"time"

	"burin/agent/chat"
	"burin/tui/style"
	"burin/tui/transcript"
)

// One block of 500 lines streams in, five lines at a time. A key waits for at most one batch and its frame.
func BenchmarkStreamingOneBlock(b *testing.B) {
	for _, c := range []struct{ name, opening, line string }{
		{"python", "```python\n", "cube.location = (%d, 2.5, size * 3)  # move it\n"},
		{"csharp", "```c#\n", "var door%d = new Door(\"oak\", 2.5f); // make it\n"},
		{"table", "| Part | Faces | Notes |\n|-|-:|-|\n", "| Plate %d | 12 | **thin** and `flat` |\n"},
		{"numbers", "|a|b|c|d|e|f|\n|-|-|-|-|-|-|\n", "|%d|2|3|4|5|6|\n"},
		{"list", "", "- item %d\n"},
	} {
		b.Run(c.name, func(b *testing.B) {
			var slowest time.Duration
			for round := 0; b.Loop(); round++ {
				pane := transcript.New(style.On(style.Dark))
				pane.Resize(90, 50)
				pane.Apply(chat.Delta{Text: c.opening})
				for batch := range 100 {
					started := time.Now()
					for line := range 5 {
						pane.Apply(chat.Delta{Text: fmt.Sprintf(c.line, 500*round+5*batch+line)})
					}
					pane.View()
					slowest = max(slowest, time.Since(started))
				}
			}
			b.ReportMetric(slowest.Seconds()*1000, "ms-slowest-batch")
		})
	}
}
