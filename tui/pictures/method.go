package pictures

import (
	"cmp"
	"image"
	"regexp"

	"burin/tui/terminal"
)

// Method is a way to draw pictures.
type Method string

// The first three show real pixels. The others divide a character cell into 8, 6 or 4 parts.
const (
	Kitty     Method = "kitty"
	ITerm2    Method = "iterm2"
	Sixel     Method = "sixel"
	Octants   Method = "octants"
	Sextants  Method = "sextants"
	Quadrants Method = "quadrants"
)

// Settings lists the values of the pictures setting.
var Settings = []string{
	"auto", string(Kitty), string(ITerm2), string(Sixel), string(Octants), string(Sextants), string(Quadrants),
}

// isOverlay reports whether the picture is painted over the text, unknown to Bubble Tea's renderer.
func (m Method) isOverlay() bool { return m == ITerm2 || m == Sixel }

// No query asks about these abilities, so they go by the terminal's name and version.
var (
	// Many more terminals say yes to kitty graphics, but draw nothing or boxes for its placeholders.
	drawsPlaceholders = regexp.MustCompile(`(?i)kitty|ghostty|iterm|^rio`)
	drawsITerm2       = regexp.MustCompile(`(?i)iterm|wezterm|mintty`)
	// VS Code turns sixel and iTerm2's protocol on together, and reports only the first.
	isVSCode      = regexp.MustCompile(`(?i)vscode|xterm\.js`)
	drawsOctants  = regexp.MustCompile(`(?i)ghostty|kitty\((0\.[4-9]\d|[1-9])|foot\(1\.[2-9]\d|vte\((7[89]|[89]\d)\d\d`)
	drawsSextants = regexp.MustCompile(`(?i)ghostty|kitty|foot|wezterm|vte\(`)
)

// report is what the terminal has said about itself. Inside tmux, all but kitty is tmux's own answer.
type report struct {
	name         string
	kitty, sixel bool
	cell         image.Point
	outer        terminal.Identified
}

// terminalName trusts an answer over variables, which may be left over from the terminal that started this one.
func (v *Viewer) terminalName() string {
	if v.Tmux {
		return v.report.outer.Name
	}
	return cmp.Or(v.report.name, v.report.outer.Name)
}

// cellSize is in pixels. If it is not known, it is a common size, about twice as tall as wide.
func (v *Viewer) cellSize() (size image.Point, known bool) {
	for _, size := range []image.Point{v.report.cell, v.report.outer.Cell} {
		if size.X > 0 && size.Y > 0 && max(size.X, size.Y) <= maxCellPixels {
			return size, true
		}
	}
	return image.Pt(10, 20), false
}

// IsOverridden reports whether the setting names a method.
func (v *Viewer) IsOverridden() bool { return v.Setting != "" && v.Setting != "auto" }

// Method returns the way that the setting asks for, or else the sharpest that the terminal is known to have.
func (v *Viewer) Method() Method {
	if v.IsOverridden() {
		return Method(v.Setting)
	}
	name := v.terminalName()
	_, knowsCell := v.cellSize()
	switch {
	// tmux would lose an iTerm2 picture at each redraw, and paint it over other windows.
	case !v.Tmux && (drawsITerm2.MatchString(name) || v.report.sixel && isVSCode.MatchString(name)):
		return ITerm2
	case v.report.kitty && drawsPlaceholders.MatchString(name):
		return Kitty
	case v.report.sixel && knowsCell && (!v.Tmux || v.report.outer.Sixel):
		return Sixel
	case !v.Tmux && drawsOctants.MatchString(name): // tmux drops characters that are newer than its C library
		return Octants
	case drawsSextants.MatchString(name):
		return Sextants
	}
	return Quadrants
}
