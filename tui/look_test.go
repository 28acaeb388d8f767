package tui

import (
	"image/color"
	"testing"

	tea "charm.land/bubbletea/v2"

	. "burin/blenderlink/blendertest"
	"burin/tui/style"
)

func TestTheThemeFollowsTheTerminalUntilTheUserChooses(t *testing.T) {
	m := offline(t, 80, 24)
	Equal(t, m.theme.Background, style.Unknown)
	m.Update(tea.BackgroundColorMsg{Color: color.White})
	Equal(t, m.theme.Background, style.Light)
	m.switchTheme("")
	m.Update(tea.BackgroundColorMsg{Color: color.White})
	Equal(t, m.theme.Background, style.Dark)
}

func TestTheWelcomeCanBeDraggedOverAndCopied(t *testing.T) {
	m := offline(t, 80, 24)
	Contains(t, screen(m), "Burin", "No Blender is connected", "/login", "/demo", "/py")
	m.Update(tea.MouseClickMsg{X: 6, Y: 3, Button: tea.MouseLeft})
	m.Update(tea.MouseMotionMsg{X: 12, Y: 3, Button: tea.MouseLeft})
	Equal(t, m.drag.selected.Text(), "Blender")
	m.Update(tea.MouseReleaseMsg{X: 12, Y: 3, Button: tea.MouseLeft})
	Contains(t, screen(m), "Copied 1 line")
}
