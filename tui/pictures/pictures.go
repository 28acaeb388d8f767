// Package pictures shows images in a terminal, in the sharpest way that the terminal has.
package pictures

import (
	"image"
	_ "image/jpeg" // the formats that tools store
	_ "image/png"
	"maps"
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/image/draw"

	"burin/tui/terminal"
)

const (
	maxCached = 8
	// A larger cell is taken for a wrong answer.
	maxCellPixels = 128
	// By default xterm does not draw a sixel picture that is wider or taller than this.
	maxXTermPixels = 1000
)

// Viewer draws pictures and remembers the latest few. Every message goes through Update, and every frame through Frame.
type Viewer struct {
	Tmux bool
	// NoColour turns pictures off, since they are nothing but colour.
	NoColour bool
	// Setting is one of Settings. Empty means auto.
	Setting string

	report        report
	needed, asked bool
	// drawn counts the drawings that were made, and frames the frames.
	drawn, frames int
	cache         map[request]*drawing
	// outbox holds what must be written to the terminal beside the frame.
	outbox  strings.Builder
	overlay overlay
}

// NewViewer returns a viewer for the terminal that Burin runs in.
func NewViewer(setting string) Viewer {
	return Viewer{Tmux: terminal.InTmux(), NoColour: os.Getenv("NO_COLOR") != "", Setting: strings.ToLower(setting)}
}

// request is all that a drawing depends on.
type request struct {
	path          string
	width, height int
	method        Method
	cell          image.Point
}

// drawing is a picture that has been fitted into cells.
type drawing struct {
	request
	id, lastFrame int
	lines         []string
	// Only an overlay keeps these.
	picture image.Image
	columns int
}

// Lines returns the picture, fitted into this many cells.
func (v *Viewer) Lines(path string, width, height int) []string {
	if v.NoColour || width < 1 || height < 1 {
		return nil
	}
	v.needed = true
	cell, _ := v.cellSize()
	if v.Method() == Sixel && strings.HasPrefix(v.terminalName(), "XTerm") {
		width, height = min(width, maxXTermPixels/cell.X), min(height, maxXTermPixels/cell.Y)
	}
	key := request{path, width, height, v.Method(), cell}
	if v.cache == nil {
		v.cache = map[request]*drawing{}
	}
	if v.cache[key] == nil {
		v.cache[key] = v.draw(key)
	}
	v.cache[key].lastFrame = v.frames
	return v.cache[key].lines
}

// Frame takes the finished screen. It returns the screen to show, and a command to run or nil.
func (v *Viewer) Frame(screen string) (string, tea.Cmd) {
	var cmds []tea.Cmd
	if v.needed && !v.asked {
		cmds = append(cmds, v.ask())
	}
	if v.outbox.Len() > 0 {
		cmds = append(cmds, tea.Raw(v.outbox.String()))
		v.outbox.Reset()
	}
	if v.Method().isOverlay() || v.overlay.wanted != nil {
		var follow tea.Cmd
		screen, follow = v.follow(screen)
		cmds = append(cmds, follow)
	}
	if len(v.cache) > maxCached {
		maps.DeleteFunc(v.cache, func(_ request, d *drawing) bool { return d.lastFrame != v.frames })
	}
	v.frames++
	return screen, tea.Batch(cmds...)
}

// wrap sends a sequence past tmux to the terminal.
func (v *Viewer) wrap(sequence string) string {
	if v.Tmux {
		return ansi.TmuxPassthrough(sequence)
	}
	return sequence
}

// draw makes a drawing without lines of a file that cannot be read.
func (v *Viewer) draw(box request) *drawing {
	made := &drawing{request: box, id: v.drawn}
	file, err := os.Open(box.path)
	if err != nil {
		return made
	}
	defer file.Close()
	picture, _, err := image.Decode(file)
	if err != nil || picture.Bounds().Empty() {
		return made
	}
	// The picture's proportions, counted in cells.
	across, down := picture.Bounds().Dx()*box.cell.Y, picture.Bounds().Dy()*box.cell.X
	columns := max(1, min(box.width, box.height*across/down))
	rows := max(1, min(box.height, (columns*down+across/2)/across))
	if box.method == Kitty {
		made.lines = v.placeholders(picture, columns, rows)
	} else {
		made.lines = blocks(picture, columns, rows, box.method)
	}
	if box.method.isOverlay() {
		made.picture, made.columns = picture, columns
		made.mark()
	}
	v.drawn++
	return made
}

// scaled also lays the picture on black, so that nothing shines through it.
func scaled(picture image.Image, size image.Point) *image.RGBA {
	result := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(result, result.Bounds(), image.Black, image.Point{}, draw.Src)
	draw.BiLinear.Scale(result, result.Bounds(), picture, picture.Bounds(), draw.Over, nil)
	return result
}
