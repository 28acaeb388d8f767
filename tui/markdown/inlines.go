package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"burin/tui/plain"
	"burin/tui/style"
	"charm.land/lipgloss/v2"
)

// inlines paints the text within a block. Line ends stay, since models mean them.
func (p page) inlines(parent ast.Node, paint lipgloss.Style) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			out.WriteString(paint.Render(p.words(n)))
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.CodeSpan:
			out.WriteString(p.inlines(n, paint.Inherit(p.theme.Accent)))
		case *ast.Emphasis:
			out.WriteString(
				p.inlines(n, paint.Inherit([]lipgloss.Style{style.Plain.Italic(true), style.Bold}[n.Level-1])),
			)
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
func (p page) link(node ast.Node, target []byte, paint lipgloss.Style) string {
	return p.inlines(node, paint) + " " + p.theme.Muted.Render("("+string(target)+")")
}
