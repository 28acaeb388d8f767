package markdown

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	tables "github.com/yuin/goldmark/extension/ast"

	"burin/tui/style"
)

const columnGap = "  "

func (p page) table(table *tables.Table, width int) (lines []string) {
	var rows [][]string
	widths := slices.Repeat([]int{1}, len(table.Alignments))
	for row, paint := table.FirstChild(), style.Bold; row != nil; row, paint = row.NextSibling(), style.Plain {
		var cells []string
		for cell := row.FirstChild(); cell != nil && len(cells) < len(widths); cell = cell.NextSibling() {
			text := p.inlines(cell, paint)
			widths[len(cells)] = max(widths[len(cells)], min(width, ansi.StringWidth(text)))
			cells = append(cells, text)
		}
		rows = append(rows, cells)
	}
	total := narrow(widths, width)
	for i, cells := range rows {
		lines = append(lines, tableRow(cells, widths, table.Alignments)...)
		if i == 0 {
			lines = append(lines, p.theme.Rule.Render(strings.Repeat("─", min(total, width))))
		}
	}
	return lines
}

// narrow takes from the widest columns until the table fits, and returns its width.
func narrow(widths []int, limit int) int {
	total := len(columnGap) * (len(widths) - 1)
	for _, width := range widths {
		total += width
	}
	for ; total > limit && slices.Max(widths) > 2; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return total
}

func tableRow(cells []string, widths []int, alignments []tables.Alignment) (lines []string) {
	offset := 0
	for column, cell := range cells {
		for i, part := range wrap(cell, widths[column]) {
			if i == len(lines) {
				lines = append(lines, "")
			}
			start := offset
			if alignments[column] == tables.AlignRight {
				start += max(0, widths[column]-ansi.StringWidth(part))
			}
			lines[i] = style.Fit(lines[i], start) + part
		}
		offset += widths[column] + len(columnGap)
	}
	return lines
}
