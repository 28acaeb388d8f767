package dialog

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"burin/tui/style"
)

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
	room := max(0, min(height-1, len(d.Rows)))
	d.offset = max(0, min(d.offset, len(d.Rows)-room))
	note := fmt.Sprintf(" %d-%d of %d, ↑↓ scroll. Keys in [ ] work after Tab", d.offset+1, d.offset+room, len(d.Rows))
	lines := []string{theme.Heading(style.Bold.Render("Help")+theme.Muted.Render(note), width)}
	usageWidth := min(24, width/4)
	for _, row := range d.Rows[d.offset : d.offset+room] {
		usage := style.Fit(theme.Accent.Render("/"+row.Name)+" "+theme.Muted.Render(row.Argument), usageWidth)
		lines = append(lines, " "+usage+" "+style.Spread(row.Does, theme.Muted.Render(row.Keys), width-usageWidth-3))
	}
	return lines
}
