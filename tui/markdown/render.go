// Package markdown renders a model's answer with Glamour, in blocks, so that a long one is never rendered whole.
package markdown

import (
	"fmt"
	"slices"
	"strings"

	glamour "charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"burin/tui/highlight"
	"burin/tui/plain"
	"burin/tui/style"
)

const codeIndent = "  "

// page is one piece of markdown on its way to the screen.
type page struct {
	source []byte
	theme  style.Theme
}

// Lines renders markdown as lines for a pane of this width.
func Lines(theme style.Theme, markdown string, width int) []string {
	p := &page{[]byte(plain.Block(markdown)), theme}
	return p.blocks(p.parse(), width, true)
}

// blocks renders the children of a node, with blank lines between them if spaced.
func (p *page) blocks(parent ast.Node, width int, spaced bool) (lines []string) {
	for _, node := range children(parent) {
		if spaced && len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, p.block(node, max(1, width))...)
	}
	return lines
}

// block leaves a node to Glamour, except where that would be hard to read in a narrow pane.
func (p *page) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.List:
		return p.list(node, width)
	case *ast.Blockquote:
		return p.quote(node, width)
	case *ast.FencedCodeBlock:
		return p.code(node, string(node.Language(p.source)), width)
	case *ast.CodeBlock:
		return p.code(node, "", width)
	case *gfm.Table:
		return p.table(node, width)
	}
	return p.glamour(node, width)
}

// glamour takes a node out of its tree and renders it as a document of its own.
func (p *page) glamour(node ast.Node, width int) []string {
	document := ast.NewDocument()
	document.AppendChild(document, node)
	terminal := glamour.NewRenderer(glamour.Options{
		Styles:           stylesFor(p.theme, width),
		WordWrap:         width,
		PreserveNewLines: true, // models mean their line ends
	})
	var out strings.Builder
	err := renderer.NewRenderer(renderer.WithNodeRenderers(util.Prioritized(terminal, 0))).
		Render(&out, p.source, document)
	if err != nil {
		return style.Wrap("", plain.Line(err.Error()), p.theme.Bad, width)
	}
	return trimBlankLines(strings.Split(plain.Styled(out.String()), "\n"))
}

// list puts each item beside its marker. Glamour wraps items back to the margin and runs their paragraphs together.
func (p *page) list(list *ast.List, width int) (lines []string) {
	for i, item := range children(list) {
		if !list.IsTight && i > 0 {
			lines = append(lines, "")
		}
		marker := p.marker(list, item, i)
		body := strings.Join(p.blocks(item, width-lipgloss.Width(marker), !list.IsTight), "\n")
		lines = append(lines, strings.Split(lipgloss.JoinHorizontal(lipgloss.Top, marker, body), "\n")...)
	}
	return lines
}

func (p *page) marker(list *ast.List, item ast.Node, index int) string {
	bullet, number := p.theme.Muted.Render("• "), ""
	if list.IsOrdered() {
		bullet, number = "", p.theme.Muted.Render(fmt.Sprint(list.Start+index, ". "))
	}
	if item.HasChildren() {
		if box, isTask := item.FirstChild().FirstChild().(*gfm.TaskCheckBox); isTask && box.IsChecked {
			bullet = p.theme.Good.Render("[✓] ")
		} else if isTask {
			bullet = p.theme.Muted.Render("[ ] ")
		}
	}
	return number + bullet
}

// quote renders its blocks one by one, so that lists, code and tables look the same as outside it.
func (p *page) quote(quote ast.Node, width int) []string {
	bar := style.Plain.Border(lipgloss.NormalBorder(), false, false, false, true).
		BorderForeground(p.theme.Rule.GetForeground()).PaddingLeft(1)
	body := p.blocks(quote, width-bar.GetHorizontalFrameSize(), true)
	return strings.Split(bar.Render(strings.Join(body, "\n")), "\n")
}

// code breaks long lines at the edge. Glamour would wrap them as prose, which drops spaces and the indent.
func (p *page) code(node ast.Node, language string, width int) []string {
	if node.Lines().Len() == 0 {
		return nil
	}
	code := strings.TrimSuffix(string(node.Lines().Value(p.source)), "\n")
	lines := style.BreakLines(highlight.Code(p.theme, language, code), width-len(codeIndent))
	for i, line := range lines {
		lines[i] = codeIndent + line
	}
	return lines
}

// children lists a node's children, so that a loop over them may move them.
func children(parent ast.Node) (nodes []ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		nodes = append(nodes, node)
	}
	return nodes
}

func trimBlankLines(lines []string) []string {
	hasText := func(line string) bool { return strings.TrimSpace(ansi.Strip(line)) != "" }
	for len(lines) > 0 && !hasText(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines[max(0, slices.IndexFunc(lines, hasText)):]
}
