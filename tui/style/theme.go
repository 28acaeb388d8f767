// Package style holds the chat's Lip Gloss styles and the layout helpers that all panes share.
package style

import "charm.land/lipgloss/v2"

// Styles that are the same in every theme, and survive NO_COLOR.
var (
	Plain    = lipgloss.NewStyle()
	Bold     = Plain.Bold(true)
	Reversed = Plain.Reverse(true)
)

// Theme is a set of styles that is readable on one kind of background.
type Theme struct {
	Dark                                       bool
	Accent, Muted, Rule, Good, Bad, Warn, Blue lipgloss.Style
	// Undone strikes out what a turn did before it was undone. Bar is the background of the status bar.
	Undone, Bar lipgloss.Style
}

// For returns the theme for a dark or a light background.
func For(dark bool) Theme {
	pick := lipgloss.LightDark(dark)
	text := func(onLight, onDark lipgloss.ANSIColor) lipgloss.Style {
		return Plain.Foreground(pick(onLight, onDark))
	}
	return Theme{
		Dark:   dark,
		Accent: text(166, 215),
		Muted:  text(241, 246),
		Rule:   text(250, 239),
		Good:   text(28, 114),
		Bad:    text(160, 210),
		Warn:   text(130, 221),
		Blue:   text(25, 111),
		Undone: text(245, 243).Strikethrough(true),
		Bar:    Plain.Background(pick(lipgloss.ANSIColor(254), lipgloss.ANSIColor(236))),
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
