package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"burin/tui/plain"
	"burin/tui/style"
)

// inlines paints the text within a block. Line ends stay, since models mean them.
func (p page) inlines(parent ast.Node, paint style.Paint) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			out.WriteString(paint.On(p.words(n)))
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.CodeSpan:
			out.WriteString(p.inlines(n, paint.With(p.theme.Accent)))
		case *ast.Emphasis:
			out.WriteString(p.inlines(n, paint.With([]style.Paint{style.Italic, style.Bold}[n.Level-1])))
		case *ast.Link:
			out.WriteString(p.link(n, n.Destination, paint))
		case *ast.Image:
			out.WriteString(p.link(n, n.Destination, paint))
		}
	}
	return out.String()
}

func (p page) words(text *ast.Text) string {
	value := text.Value(p.source)
	if !text.IsRaw() {
		value = util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(value)))
	}
	return plain.Block(string(value)) // an entity can stand for ESC
}

// link shows its target as text, so that the words cannot hide where it leads.
func (p page) link(node ast.Node, target []byte, paint style.Paint) string {
	return p.inlines(node, paint) + " " + p.theme.Muted.On("("+string(target)+")")
}
