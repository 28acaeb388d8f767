package tui

import (
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"burin/tui/style"
)

// applyTheme follows the setting, or else the terminal. While neither tells, the colours suit any background.
func (m *model) applyTheme() {
	background := m.reportedBackground
	switch m.Theme {
	case "dark":
		background = style.Dark
	case "light":
		background = style.Light
	}
	m.theme = style.On(background)
	m.transcript.Theme, m.inspector.Theme = m.theme, m.theme
}

func (m *model) followBackground(reported tea.BackgroundColorMsg) {
	m.reportedBackground = style.Light
	if reported.IsDark() {
		m.reportedBackground = style.Dark
	}
	m.applyTheme()
}

// switchTheme flips between dark and light, unless the argument names a theme.
func (m *model) switchTheme(argument string) tea.Cmd {
	name := strings.ToLower(argument)
	switch name {
	case "auto", "dark", "light":
	case "":
		name = "dark"
		if m.theme.Background == style.Dark {
			name = "light"
		}
	default:
		m.fail(errors.New("/theme takes dark, light or auto"))
		return nil
	}
	m.Theme = name
	m.applyTheme()
	m.flash = "Theme: " + name + ". /theme auto follows the terminal"
	if name == "auto" {
		m.flash = "The theme follows the terminal"
	}
	if m.SaveTheme != nil {
		if err := m.SaveTheme(name); err != nil {
			m.fail(fmt.Errorf("the theme holds only until you leave: %w", err))
		}
	}
	return tea.RequestBackgroundColor
}
