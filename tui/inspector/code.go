package inspector

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"burin/tui/highlight"
	"burin/tui/plain"
	"burin/tui/style"
)

// CodeLines wraps Python with line numbers, marking the line that failed. It also returns where that one landed.
func CodeLines(theme style.Theme, code string, failed, width int) (lines []func() string, mark int) {
	source := strings.Split(strings.TrimRight(plain.Block(code), "\n"), "\n")
	digits := len(fmt.Sprint(len(source)))
	room := max(1, width-digits-2)
	for i, line := range source {
		number := theme.Muted.Render(fmt.Sprintf(" %*d ", digits, i+1))
		if i+1 == failed {
			number, mark = theme.Bad.Bold(true).Render(fmt.Sprintf("▶%*d ", digits, i+1)), len(lines)
		}
		// Lines are made when they come into sight.
		var pieces []string
		for part := range wrappedHeight(line, room) {
			lines = append(lines, func() string {
				if pieces == nil {
					pieces = style.BreakLines(highlight.Code(theme, "python", line), room)
				}
				if part > 0 {
					return strings.Repeat(" ", digits+2) + pieces[min(part, len(pieces)-1)]
				}
				return number + pieces[0]
			})
		}
	}
	return lines, mark
}

func wrappedHeight(line string, width int) int {
	if len(line) <= width {
		return 1
	}
	return strings.Count(ansi.Hardwrap(line, width, true), "\n") + 1
}
