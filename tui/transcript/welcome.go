package transcript

import (
	"github.com/charmbracelet/x/ansi"

	"burin/tui/style"
)

// Welcome is what the Opening row says.
type Welcome struct {
	// Blender says which Blender the chat has reached.
	Blender string
	Tries   [3]Try
}

// Try is something to type, and what it does.
type Try struct{ Type, Does string }

// SetWelcome keeps the Opening row current.
func (t *Transcript) SetWelcome(welcome Welcome) {
	if welcome != t.welcome && len(t.rows) > 0 {
		t.welcome = welcome
		t.rows[0].clearCache()
	}
}

// drawWelcome puts the name beside a burin: a round handle, and a blade that comes to a point.
func (t *Transcript) drawWelcome(width int) []string {
	theme := t.Theme
	name := theme.Accent.Render("●━━━╸") + " " + style.Bold.Render("Burin")
	lines := []string{"", "  " + name, ""}
	lines = append(lines, style.Wrap("  ", t.welcome.Blender, style.Plain, width)...)
	lines = append(
		lines,
		style.Wrap("  ", "Ctrl+Z takes back a whole turn, here or in Blender.", theme.Muted, width)...)
	lines = append(lines, "", theme.Muted.Render("  Try"))

	typeWidth, doesWidth := 0, 0
	for _, try := range t.welcome.Tries {
		typeWidth, doesWidth = max(typeWidth, ansi.StringWidth(try.Type)), max(doesWidth, ansi.StringWidth(try.Does))
	}
	for _, try := range t.welcome.Tries {
		if typeWidth+doesWidth+4 <= width {
			typed := style.Fit(theme.Accent.Render(try.Type), typeWidth)
			lines = append(lines, "  "+typed+"  "+theme.Muted.Render(try.Does))
		} else {
			lines = append(lines, style.Wrap("  ", try.Type, theme.Accent, width)...)
			lines = append(lines, style.Wrap("    ", try.Does, theme.Muted, width)...)
		}
	}
	return lines
}
