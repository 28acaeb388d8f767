package inspector

import (
	"fmt"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/charmbracelet/x/ansi"

	"burin/tui/plain"
	"burin/tui/style"
)

// Longer lines are shown without colour, since the lexer is slow.
const longestColoured = 400

// Code shows Python with line numbers. It colours line by line, so streaming costs only the new lines.
type Code struct {
	coloured map[string]string
	dark     bool
}

// Lines wraps every line of the code, marking the one that failed. It also returns where that one landed.
func (c *Code) Lines(theme style.Theme, code string, failed, width int) (lines []func() string, mark int) {
	if c.coloured == nil || c.dark != theme.Dark || len(c.coloured) > 4000 {
		c.coloured, c.dark = map[string]string{}, theme.Dark
	}
	source := strings.Split(strings.TrimRight(plain.Block(code), "\n"), "\n")
	digits := len(fmt.Sprint(len(source)))
	room := max(1, width-digits-2)
	for i, line := range source {
		number := theme.Muted.On(fmt.Sprintf(" %*d ", digits, i+1))
		if i+1 == failed {
			number, mark = (theme.Bad + ";1").On(fmt.Sprintf("▶%*d ", digits, i+1)), len(lines)
		}
		// Lines are made when they come into sight.
		var pieces []string
		for part := range wrappedHeight(line, room) {
			lines = append(lines, func() string {
				if pieces == nil {
					pieces = strings.Split(ansi.Hardwrap(c.colour(theme, line), room, true), "\n")
				}
				if part > 0 {
					return strings.Repeat(" ", digits+2) + pieces[min(part, len(pieces)-1)] + "\x1b[m"
				}
				return number + pieces[0] + "\x1b[m"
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

func (c *Code) colour(theme style.Theme, line string) string {
	if done, ok := c.coloured[line]; ok {
		return done
	}
	tokens, err := lexers.Get("python").Tokenise(nil, line)
	if err != nil || len(line) > longestColoured {
		return line
	}
	var out strings.Builder
	for _, token := range tokens.Tokens() {
		var paint style.Paint
		switch kind := token.Type; {
		case kind.InCategory(chroma.Keyword) || kind == chroma.OperatorWord:
			paint = theme.Accent
		case kind.InCategory(chroma.Comment):
			paint = theme.Muted
		case kind.InSubCategory(chroma.LiteralString):
			paint = theme.Good
		case kind.InSubCategory(chroma.LiteralNumber) || kind == chroma.NameBuiltin || kind == chroma.NameFunction:
			paint = theme.Blue
		}
		out.WriteString(paint.On(strings.TrimSuffix(token.Value, "\n")))
	}
	c.coloured[line] = out.String()
	return out.String()
}
