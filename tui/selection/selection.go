// Package selection is text that the user drags over with the mouse.
package selection

import (
	"image"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"burin/tui/style"
)

// Selection runs from one cell to another in reading order, within the columns of one pane.
type Selection struct {
	// Lines is the screen as it was when the drag began, so that a streaming answer cannot move the text.
	Lines []string
	// Left is the pane's first column, and Right the one after its last.
	Left, Right int
	From, To    image.Point
}

// span is the selected columns of one line.
type span struct{ line, left, right int }

func (s *Selection) spans() (spans []span) {
	first, last := s.From, s.To
	if last.Y < first.Y || (last.Y == first.Y && last.X < first.X) {
		first, last = last, first
	}
	for y := max(0, first.Y); y <= min(last.Y, len(s.Lines)-1); y++ {
		left, right := s.Left, s.Right
		if y == first.Y {
			left = max(left, first.X)
		}
		if y == last.Y {
			right = min(right, last.X+1)
		}
		if left < right {
			spans = append(spans, span{y, wholeCharacters(s.Lines[y], left), wholeCharacters(s.Lines[y], right)})
		}
	}
	return spans
}

// wholeCharacters moves a column that is in the middle of a wide character to the start of that character.
func wholeCharacters(line string, column int) int {
	return ansi.StringWidth(ansi.Truncate(line, column, ""))
}

// View returns the lines with the selection marked.
func (s *Selection) View() []string {
	lines := slices.Clone(s.Lines)
	for _, span := range s.spans() {
		line := lines[span.line]
		marked := style.Reversed.Render(ansi.Strip(ansi.Cut(line, span.left, span.right)))
		before, after := ansi.Truncate(line, span.left, ""), ansi.TruncateLeft(line, span.right, "")
		lines[span.line] = before + ansi.ResetStyle + marked + after
	}
	return lines
}

// Text returns what is selected, without the margin that all its lines share, so that code can be pasted.
func (s *Selection) Text() string {
	spans := s.spans()
	texts := make([]string, len(spans))
	margin := s.Right
	for i, span := range spans {
		texts[i] = strings.TrimRight(ansi.Cut(ansi.Strip(s.Lines[span.line]), span.left, span.right), " ")
		if words := strings.TrimLeft(texts[i], " "); words != "" {
			margin = min(margin, span.left+len(texts[i])-len(words))
		}
	}
	for i, span := range spans {
		texts[i] = strings.TrimPrefix(texts[i], strings.Repeat(" ", max(0, margin-span.left)))
	}
	return strings.Trim(strings.Join(texts, "\n"), "\n")
}
