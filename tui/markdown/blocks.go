package markdown

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"burin/tui/plain"
	"burin/tui/style"
	"burin/tui/syntax"
)

// grammar is CommonMark with tables, less HTML, as which text such as <Object> would vanish.
var grammar = parser.NewParser(
	parser.WithBlockParsers(inOrder(
		parser.NewSetextHeadingParser(),
		parser.NewThematicBreakParser(),
		parser.NewListParser(),
		parser.NewListItemParser(),
		parser.NewCodeBlockParser(),
		parser.NewATXHeadingParser(),
		parser.NewFencedCodeBlockParser(),
		parser.NewBlockquoteParser(),
		parser.NewParagraphParser(),
	)...),
	parser.WithInlineParsers(
		inOrder(parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewEmphasisParser())...),
	parser.WithParagraphTransformers(inOrder(extension.NewTableParagraphTransformer())...),
	parser.WithASTTransformers(inOrder(extension.NewTableASTTransformer())...),
)

func inOrder(parts ...any) (ranked []util.PrioritizedValue) {
	for rank, part := range parts {
		ranked = append(ranked, util.Prioritized(part, rank))
	}
	return ranked
}

// page is one piece of markdown on its way to the screen.
type page struct {
	source []byte
	theme  style.Theme
}

// Lines renders markdown as lines of at most this width.
func Lines(theme style.Theme, source string, width int) []string {
	p := page{[]byte(plain.Block(source)), theme}
	return p.children(grammar.Parse(text.NewReader(p.source)), width, true)
}

func (p page) children(parent ast.Node, width int, spaced bool) (lines []string) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if spaced && len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, p.block(node, max(1, width))...)
	}
	return lines
}

func (p page) block(node ast.Node, width int) []string {
	switch n := node.(type) {
	case *ast.Heading:
		return wrap(p.inlines(n, p.theme.Accent.Bold(true)), width)
	case *ast.List:
		return p.children(n, width, !n.IsTight)
	case *ast.ListItem:
		marker := bullet(n)
		indent := ansi.StringWidth(marker)
		return prefixed(
			p.theme.Muted.Render(marker),
			strings.Repeat(" ", indent),
			p.children(n, width-indent, !n.Parent().(*ast.List).IsTight),
		)
	case *ast.Blockquote:
		bar := p.theme.Rule.Render("│ ")
		return prefixed(bar, bar, p.children(n, width-2, true))
	case *ast.FencedCodeBlock:
		return p.code(n, strings.HasPrefix(strings.ToLower(string(n.Language(p.source))), "py"), width)
	case *ast.CodeBlock:
		return p.code(n, false, width)
	case *ast.ThematicBreak:
		return []string{p.theme.Rule.Render(strings.Repeat("─", width))}
	case *tables.Table:
		return p.table(n, width)
	}
	return wrap(p.inlines(node, style.Plain), width)
}

func bullet(item *ast.ListItem) string {
	list := item.Parent().(*ast.List)
	if !list.IsOrdered() {
		return "• "
	}
	number := list.Start
	for earlier := item.PreviousSibling(); earlier != nil; earlier = earlier.PreviousSibling() {
		number++
	}
	return fmt.Sprint(number, ". ")
}

func prefixed(first, rest string, lines []string) []string {
	if len(lines) == 0 {
		return []string{first}
	}
	for i, line := range lines {
		lines[i], first = first+line, rest
	}
	return lines
}

func (p page) code(node ast.Node, python bool, width int) (lines []string) {
	for line := range strings.SplitSeq(strings.TrimRight(string(node.Lines().Value(p.source)), "\n"), "\n") {
		if python {
			line = syntax.Python(p.theme, line)
		}
		lines = append(lines, style.Lines(ansi.Hardwrap(line, max(1, width-2), true))...)
	}
	return prefixed("  ", "  ", lines)
}

func wrap(painted string, width int) []string { return style.Lines(ansi.Wrap(painted, width, "")) }
