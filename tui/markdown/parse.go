package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"burin/tui/plain"
)

// grammar is GitHub's markdown without HTML, since Glamour would swallow text such as <Object> as a tag.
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
	parser.WithInlineParsers(inOrder(
		extension.NewTaskCheckBoxParser(),
		parser.NewCodeSpanParser(),
		parser.NewLinkParser(),
		parser.NewEmphasisParser(),
		doubleTilde{extension.NewStrikethroughParser()},
	)...),
	parser.WithParagraphTransformers(inOrder(extension.NewTableParagraphTransformer())...),
	parser.WithASTTransformers(inOrder(extension.NewTableASTTransformer())...),
)

func inOrder(parts ...any) (ranked []util.PrioritizedValue) {
	for rank, part := range parts {
		ranked = append(ranked, util.Prioritized(part, rank))
	}
	return ranked
}

// doubleTilde strikes out only between ~~ and ~~, since one tilde means "about", as in "~2 m by~3 m".
type doubleTilde struct{ parser.InlineParser }

func (d doubleTilde) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	if line, _ := block.PeekLine(); !strings.HasPrefix(string(line), "~~") {
		return nil
	}
	return d.InlineParser.Parse(parent, block, context)
}

// parse returns a tree that is safe to give to Glamour.
func (p *page) parse() ast.Node {
	document := grammar.Parse(text.NewReader(p.source))
	for _, node := range descendants(document) {
		switch node := node.(type) {
		case *ast.Text:
			p.filter(node)
		case *ast.Image:
			replaceWithLink(node)
		}
	}
	return document
}

// filter resolves entities before it drops control characters, since &#27; stands for ESC.
func (p *page) filter(node *ast.Text) {
	value := node.Value(p.source)
	if node.Parent().Kind() == ast.KindCodeSpan {
		node.Segment = p.store(codeEscaper.Replace(string(value)))
		return
	}
	value = util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(value)))
	node.Segment = p.store(textEscaper.Replace(plain.Block(string(value))))
}

// Glamour unescapes all text once more, so these escape it in such a way that it comes out unchanged.
var (
	textEscaper   = strings.NewReplacer("&", "&amp;", `\`, `\\`)
	textUnescaper = strings.NewReplacer("&amp;", "&", `\\`, `\`)
	codeEscaper   = strings.NewReplacer("&", "&amp;")
)

// store adds text to the source, since a node holds only a position in that.
func (p *page) store(value string) text.Segment {
	start := len(p.source)
	p.source = append(p.source, value...)
	return text.NewSegment(start, len(p.source))
}

// replaceWithLink keeps an image from Glamour, which has code to load images from files and the network.
func replaceWithLink(image *ast.Image) {
	link := ast.NewLink()
	link.Destination = image.Destination
	for _, child := range children(image) {
		link.AppendChild(link, child)
	}
	image.Parent().ReplaceChild(image.Parent(), image, link)
}

func descendants(root ast.Node) (nodes []ast.Node) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // this visitor never fails
		if entering {
			nodes = append(nodes, node)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}
