package terminal

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
)

// Identified is what tmux or the environment knows about the terminal.
type Identified struct {
	Name string
	// Sixel is known only in tmux.
	Sixel bool
	// Cell is in pixels, and zero if it is not known.
	Cell image.Point
}

// Identify is the command that finds out, since not every terminal answers when asked.
func Identify() tea.Msg {
	if !InTmux() {
		return Identified{Name: cmp.Or(os.Getenv("TERM_PROGRAM"), os.Getenv("TERM")), Cell: cellSize()}
	}
	found := Identified{
		Name:  askTmux("#{?client_termtype,#{client_termtype},#{client_termname}}"),
		Sixel: strings.Contains(askTmux("#{client_termfeatures}"), "sixel"),
	}
	// Without a client the size stays zero.
	_, _ = fmt.Sscan(askTmux("#{client_cell_width} #{client_cell_height}"), &found.Cell.X, &found.Cell.Y)
	return found
}

// cellSize asks the terminal's driver, since xterm by default leaves a question about the size unanswered.
func cellSize() image.Point {
	cells, pixels, err := uv.NewSizeNotifier(os.Stdout).GetWindowSize()
	if err != nil || cells.Width < 1 || cells.Height < 1 {
		return image.Point{}
	}
	return image.Pt(pixels.Width/cells.Width, pixels.Height/cells.Height)
}
