package markdown

import (
	"fmt"
	"strings"

	glamour "charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"

	"burin/tui/style"
)

// stylesFor is Glamour's style sheet in the theme's colours. Plain text gets no colour, which halves Glamour's time.
func stylesFor(theme style.Theme, width int) glamour.StyleConfig {
	var styles glamour.StyleConfig
	styles.Heading.Color, styles.Heading.Bold, styles.Heading.BlockSuffix = colour(theme.Accent), new(true), "\n"
	styles.Strong.Bold = new(true)
	styles.Emph.Italic = new(true)
	styles.Strikethrough.CrossedOut = new(true)
	styles.Code.Color = colour(theme.Accent)
	styles.Link.Color, styles.Link.BlockPrefix, styles.Link.BlockSuffix = colour(theme.Muted), "(", ")"
	styles.HorizontalRule.Color = colour(theme.Rule)
	styles.HorizontalRule.Format = "\n" + strings.Repeat("─", width) + "\n"
	return styles
}

// colour returns a style's 256-colour code as Glamour wants it.
func colour(of lipgloss.Style) *string { return new(fmt.Sprintf("%d", of.GetForeground())) }
