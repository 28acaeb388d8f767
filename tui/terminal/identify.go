package terminal

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// Identified is what tmux or the environment knows about the terminal.
type Identified struct {
	Name string
	// Only tmux knows whether the terminal draws sixel, and the size of a cell in pixels.
	Sixel bool
	Cell  image.Point
}

// Identify is the command that finds out, since not every terminal answers when asked.
func Identify() tea.Msg {
	if !InTmux() {
		return Identified{Name: cmp.Or(os.Getenv("TERM_PROGRAM"), os.Getenv("TERM"))}
	}
	found := Identified{
		Name:  askTmux("#{?client_termtype,#{client_termtype},#{client_termname}}"),
		Sixel: strings.Contains(askTmux("#{client_termfeatures}"), "sixel"),
	}
	// Without a client the size stays zero.
	_, _ = fmt.Sscan(askTmux("#{client_cell_width} #{client_cell_height}"), &found.Cell.X, &found.Cell.Y)
	return found
}
