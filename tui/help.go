package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"burin/tui/style"
)

type helpDialog struct {
	commands []command
	offset   int
}

func (d *helpDialog) key(m *model, msg tea.KeyPressMsg) {
	step, scrolls := scrollKeys[msg.String()]
	d.offset += step
	if !scrolls {
		m.dialog = nil
	}
}

func (d *helpDialog) view(theme style.Theme, width, height int) []string {
	room := max(0, min(height-1, len(d.commands)))
	d.offset = max(0, min(d.offset, len(d.commands)-room))
	title := fmt.Sprintf(
		" %d-%d of %d, ↑↓ scroll. Keys in [ ] work after Tab",
		d.offset+1,
		d.offset+room,
		len(d.commands),
	)
	lines := []string{theme.Heading(style.Bold.Render("Help")+theme.Muted.Render(title), width)}
	for _, c := range d.commands[d.offset : d.offset+room] {
		usage := style.Fit(theme.Accent.Render("/"+c.name)+" "+theme.Muted.Render(c.argument), min(24, width/4))
		lines = append(
			lines,
			" "+usage+" "+style.Spread(c.help, theme.Muted.Render(c.keyNames()), width-min(24, width/4)-3),
		)
	}
	return lines
}

func (m *model) help() {
	if m.dialog == nil {
		m.dialog = &helpDialog{commands: m.commands}
	}
}
