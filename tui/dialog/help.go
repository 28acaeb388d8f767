package dialog

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"burin/tui/style"
)

// In a wider pane the keys would lie too far from their commands.
const maxHelpWidth = 130

// HelpRow describes one command.
type HelpRow struct{ Name, Argument, Does, Keys string }

// Help lists the commands. Any key that does not scroll closes it.
type Help struct {
	Rows   []HelpRow
	offset int
}

// Key implements Dialog.
func (d *Help) Key(msg tea.KeyPressMsg) Result {
	step, scrolls := scrollKeys[msg.String()]
	if !scrolls {
		return Closed{}
	}
	d.offset += step
	return nil
}

// Paste implements Dialog. The help has no place for text.
func (d *Help) Paste(string) {}

// View implements Dialog.
func (d *Help) View(theme style.Theme, width, height int) []string {
	body := d.body(theme, min(width, maxHelpWidth))
	room := max(0, min(height-2, len(body)))
	d.offset = max(0, min(d.offset, len(body)-room))
	title := style.Bold.Render("Help") + theme.Muted.Render(" Keys in [ ] work after Tab")
	foot := " Any key closes"
	if room < len(body) {
		foot = fmt.Sprintf(" ↑↓ scroll (%d%%) · any other key closes", (d.offset+room)*100/len(body))
	}
	lines := append([]string{theme.Heading(title, width)}, body[d.offset:d.offset+room]...)
	return append(lines, theme.Muted.Render(foot))
}

// body has three columns, each of which wraps in its own width.
func (d *Help) body(theme style.Theme, width int) (lines []string) {
	usageWidth, keysWidth := width*3/10, width/6
	doesWidth := width - usageWidth - keysWidth - 4
	column := func(width int, text string) string { return style.Plain.Width(max(1, width)).Render(text) }
	for _, row := range d.Rows {
		usage := column(usageWidth, theme.Accent.Render("/"+row.Name)+" "+theme.Muted.Render(row.Argument))
		keys := column(keysWidth, theme.Muted.Render(row.Keys))
		joined := lipgloss.JoinHorizontal(lipgloss.Top, " ", usage, " ", column(doesWidth, row.Does), " ", keys)
		lines = append(lines, strings.Split(joined, "\n")...)
	}
	return lines
}
