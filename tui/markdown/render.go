package markdown

import (
	"regexp"
	"strings"

	"charm.land/glamour/v2"
	"charm.land/glamour/v2/styles"
	"github.com/charmbracelet/x/ansi"

	"burin/tui/plain"
)

// Renderer turns markdown into lines. It is not safe for concurrent use.
type Renderer struct {
	glamour *glamour.TermRenderer
	width   int
	dark    bool
}

// Lines renders source for this width and background.
func (r *Renderer) Lines(source string, width int, dark bool) []string {
	if r.glamour == nil || r.width != width || r.dark != dark {
		r.glamour, r.width, r.dark = newGlamour(width, dark), width, dark
	}
	source = plain.Block(source)
	rendered, err := r.glamour.Render(disarm(source))
	if err != nil {
		rendered = source
	}
	var lines []string
	for line := range strings.SplitSeq(ansi.Hardwrap(plain.Styled(rendered), width, true), "\n") {
		if len(lines) > 0 || !blank(line) {
			lines = append(lines, line+"\x1b[m")
		}
	}
	for len(lines) > 0 && blank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func blank(line string) bool { return strings.TrimSpace(ansi.Strip(line)) == "" }

func newGlamour(width int, dark bool) *glamour.TermRenderer {
	config, accent := styles.LightStyleConfig, "166"
	if dark {
		config, accent = styles.DarkStyleConfig, "215"
	}
	// The terminal's own text colour reads best, and halves the rendering time.
	config.Document.Color, config.Document.Margin = nil, new(uint)
	config.Heading.Color, config.H1 = &accent, config.H2
	config.Code.Color, config.Code.BackgroundColor, config.Code.Prefix, config.Code.Suffix = &accent, nil, "", ""
	renderer, _ := glamour.NewTermRenderer(glamour.WithStyles(config), glamour.WithWordWrap(width)) // these options cannot fail
	return renderer
}

var (
	// Glamour decodes entities, and so would make an ESC from text.
	escapeEntity = regexp.MustCompile(`(?i)([&;\\]#)(0*27|x0*1b)`)
	codeOrTag    = regexp.MustCompile("`[^`]*`|<[a-zA-Z/!?]")
)

// disarm keeps text such as <Object> from vanishing as HTML.
func disarm(source string) string {
	var out strings.Builder
	fence := ""
	for line := range strings.Lines(escapeEntity.ReplaceAllString(source, "$1\u2060$2")) {
		if fence = nextFence(fence, strings.TrimSpace(line)); fence == "" {
			line = codeOrTag.ReplaceAllStringFunc(line, func(match string) string {
				if match[0] == '<' {
					return "&lt;" + match[1:]
				}
				return match
			})
		}
		out.WriteString(line)
	}
	return out.String()
}
