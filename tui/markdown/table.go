package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"burin/tui/style"
)

// At this width Glamour neither wraps nor pads.
const unwrapped = 0

// table returns Glamour's table, or a record for each row if the columns are too narrow for whole words.
func (p *page) table(table *gfm.Table, width int) []string {
	var rows [][]string
	for _, row := range children(table) {
		var cells []string
		for _, cell := range children(row) {
			cells = append(cells, p.flatten(cell, row.Kind() == gfm.KindTableHeader))
		}
		rows = append(rows, cells)
	}
	grid := p.glamour(table, width)
	if slices.Equal(sortedWords(grid), sortedWords(slices.Concat(rows...))) {
		return grid
	}
	if len(rows) == 1 {
		return style.WrapStyled(strings.Join(rows[0], ", "), width)
	}
	return p.records(rows[0], rows[1:], width)
}

// flatten renders a cell on one line and makes that its only content, so that a grid and a record show the same.
func (p *page) flatten(cell ast.Node, isHeading bool) string {
	line := p.cellText(cell)
	cell.RemoveChildren(cell)
	if isHeading {
		line = style.Bold.Render(ansi.Strip(line))
	}
	cell.AppendChild(cell, ast.NewTextSegment(p.store(textEscaper.Replace(line))))
	return line
}

func (p *page) cellText(cell ast.Node) string {
	// Most cells are bare text, and a call to Glamour for each would make a table of numbers slow.
	if text, bare := cell.FirstChild().(*ast.Text); bare && cell.ChildCount() == 1 {
		return strings.ReplaceAll(textUnescaper.Replace(string(text.Value(p.source))), "\n", " ")
	}
	paragraph := ast.NewParagraph()
	for _, child := range children(cell) {
		paragraph.AppendChild(paragraph, child)
	}
	return strings.Join(p.glamour(paragraph, unwrapped), " ")
}

// records shows each row as "heading: value" lines.
func (p *page) records(headings []string, rows [][]string, width int) (lines []string) {
	for _, cells := range rows {
		lines = append(lines, p.theme.Rule.Render(strings.Repeat("─", width)))
		for column, value := range cells {
			if heading := ansi.Strip(headings[column]); heading != "" {
				value = p.theme.Muted.Render(heading+":") + " " + value
			}
			lines = append(lines, style.WrapStyled(value, width)...)
		}
	}
	return lines
}

// sortedWords leaves out the lines of the grid, and counts a hyphen as a fair place to break.
func sortedWords(lines []string) []string {
	words := strings.FieldsFunc(ansi.Strip(strings.Join(lines, " ")), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("-│─┼", r)
	})
	slices.Sort(words)
	return words
}
