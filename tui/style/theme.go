// Package style holds the chat's Lip Gloss styles and the layout helpers that all panes share.
package style

import "charm.land/lipgloss/v2"

// Styles that are the same in every theme, and survive NO_COLOR.
var (
	Plain    = lipgloss.NewStyle()
	Bold     = Plain.Bold(true)
	Reversed = Plain.Reverse(true)
)

// Background is what is known about the terminal's background.
type Background int

// The backgrounds. A terminal may leave the question about it unanswered, as tmux often does.
const (
	Unknown Background = iota
	Dark
	Light
)

// Theme is a set of styles that is readable on one kind of background. None of them paints a background.
type Theme struct {
	Background                                 Background
	Accent, Muted, Rule, Good, Bad, Warn, Blue lipgloss.Style
	// Undone strikes out what a turn did before it was undone.
	Undone lipgloss.Style
}

// On returns the theme for a background. That for an unknown one has middle tones, which show on black and on white.
func On(background Background) Theme {
	text := func(onUnknown, onDark, onLight lipgloss.ANSIColor) lipgloss.Style {
		colours := [...]lipgloss.ANSIColor{Unknown: onUnknown, Dark: onDark, Light: onLight}
		return Plain.Foreground(colours[background])
	}
	return Theme{
		Background: background,
		Accent:     text(166, 215, 130),
		Muted:      text(243, 246, 241),
		Rule:       text(244, 239, 250),
		Good:       text(29, 114, 22),
		Bad:        text(167, 210, 160),
		Warn:       text(130, 221, 94),
		Blue:       text(31, 111, 25),
		Undone:     text(243, 245, 242).Strikethrough(true),
	}
}

// Mark returns the style for the mark at the start of a receipt line.
func (t Theme) Mark(mark string) lipgloss.Style {
	switch mark {
	case "+":
		return t.Good
	case "-":
		return t.Bad
	case "!":
		return t.Warn
	}
	return t.Blue
}
