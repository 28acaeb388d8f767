package markdown

import (
	"fmt"
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"burin/tui/plain"
)

// Plain returns markdown as bare text, for a place that has one style and breaks lines by itself.
func Plain(markdown string) string {
	p := &page{source: []byte(plain.Block(markdown))}
	return p.plainBlocks(p.parse())
}

func (p *page) plainBlocks(parent ast.Node) string {
	var blocks []string
	for _, node := range children(parent) {
		if block := p.plainBlock(node); block != "" {
			blocks = append(blocks, block)
		}
	}
	return strings.Join(blocks, "\n")
}

func (p *page) plainBlock(node ast.Node) string {
	switch node := node.(type) {
	case *ast.List:
		return p.plainList(node)
	case *ast.Blockquote, *gfm.Table:
		return p.plainBlocks(node)
	case *gfm.TableHeader, *gfm.TableRow:
		var cells []string
		for _, cell := range children(node) {
			cells = append(cells, p.plainWords(cell))
		}
		return strings.Join(cells, " · ")
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return strings.TrimSuffix(string(node.Lines().Value(p.source)), "\n")
	}
	return p.plainWords(node)
}

func (p *page) plainList(list *ast.List) string {
	var items []string
	for i, item := range children(list) {
		marker := "• "
		if list.IsOrdered() {
			marker = fmt.Sprint(list.Start+i, ". ")
		}
		items = append(items, marker+strings.ReplaceAll(p.plainBlocks(item), "\n", "\n   "))
	}
	return strings.Join(items, "\n")
}

func (p *page) plainWords(parent ast.Node) string {
	var words strings.Builder
	for _, node := range children(parent) {
		switch node := node.(type) {
		case *ast.Text:
			words.WriteString(p.unescaped(node))
			if node.SoftLineBreak() || node.HardLineBreak() {
				words.WriteByte('\n')
			}
		case *ast.Link:
			label, address := p.plainWords(node), string(node.Destination)
			if label != address {
				address = fmt.Sprintf("%s (%s)", label, address)
			}
			words.WriteString(address)
		case *gfm.TaskCheckBox:
			if node.IsChecked {
				words.WriteString("✓ ")
			}
		case *gfm.Strikethrough: // without its line it would read as if it held
		default:
			words.WriteString(p.plainWords(node))
		}
	}
	return words.String()
}

// unescaped takes back what filter did for Glamour.
func (p *page) unescaped(node *ast.Text) string {
	if node.Parent().Kind() == ast.KindCodeSpan {
		return html.UnescapeString(string(node.Value(p.source)))
	}
	return textUnescaper.Replace(string(node.Value(p.source)))
}
