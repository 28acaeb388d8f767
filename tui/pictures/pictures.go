// Package pictures shows images in a terminal: kitty graphics where confirmed, half blocks elsewhere.
package pictures

import (
	"fmt"
	"image"
	_ "image/jpeg" // the formats that tools store
	_ "image/png"
	"os"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/kitty"
	"golang.org/x/image/draw"
)

// Image ids travel as a 256-colour code, which survives tmux; the first 16 would be remapped.
const (
	firstID = 16
	ids     = 240
	// QueryID marks the terminal's answer to the question whether it shows pictures.
	QueryID   = 31337
	maxCached = 8
)

// Viewer draws pictures and remembers the latest few.
type Viewer struct {
	Tmux bool
	// NoColour turns pictures off, since they are nothing but colour.
	NoColour bool

	kitty, asked bool
	sent         int
	cache        map[size][]string
	outbox       strings.Builder
}

type size struct {
	path          string
	width, height int
}

// These say yes to kitty graphics, but draw nothing or boxes for the placeholders that Burin uses.
var lacksPlaceholders = regexp.MustCompile(`(?i)wezterm|konsole|warp`)

// Confirm switches to kitty graphics, which the terminal of this name has said that it shows.
func (v *Viewer) Confirm(terminal string) {
	v.kitty, v.cache = !lacksPlaceholders.MatchString(terminal), nil
}

// Outbox returns what must be written to the terminal beside the frame.
func (v *Viewer) Outbox() string {
	defer v.outbox.Reset()
	return v.outbox.String()
}

// Lines returns the picture, fitted into this many cells.
func (v *Viewer) Lines(path string, width, height int) []string {
	key := size{path, width, height}
	if lines, ok := v.cache[key]; ok || v.NoColour || width < 1 || height < 1 {
		return lines
	}
	if v.cache == nil || len(v.cache) >= maxCached {
		v.cache = map[size][]string{}
	}
	if !v.asked && os.Getenv("TERM_PROGRAM") != "Apple_Terminal" { // which would print the question
		v.asked = true
		// U=1 keeps a kitty from before placeholders from agreeing.
		v.outbox.WriteString(
			ansi.RequestNameVersion + v.wrap(fmt.Sprintf("\x1b_Gi=%d,s=1,v=1,a=q,t=d,f=24,U=1;AAAA\x1b\\", QueryID)),
		)
	}
	v.cache[key] = v.draw(key)
	return v.cache[key]
}

func (v *Viewer) wrap(sequence string) string {
	if v.Tmux {
		return ansi.TmuxPassthrough(sequence)
	}
	return sequence
}

func (v *Viewer) draw(box size) []string {
	file, err := os.Open(box.path)
	if err != nil {
		return nil
	}
	defer file.Close()
	picture, _, err := image.Decode(file)
	if err != nil {
		return nil
	}
	// A cell is about twice as tall as it is wide.
	pixels := picture.Bounds().Size()
	columns := max(1, min(box.width, 2*box.height*pixels.X/pixels.Y))
	rows := max(1, min(box.height, (columns*pixels.Y/pixels.X+1)/2))
	if v.kitty {
		return v.placeholders(picture, columns, rows)
	}
	return halfBlocks(picture, columns, rows)
}

func halfBlocks(picture image.Image, columns, rows int) []string {
	small := image.NewRGBA(image.Rect(0, 0, columns, 2*rows))
	draw.BiLinear.Scale(small, small.Bounds(), picture, picture.Bounds(), draw.Src, nil)
	lines := make([]string, rows)
	for y := range lines {
		var line strings.Builder
		for x := range columns {
			top, bottom := small.RGBAAt(x, 2*y), small.RGBAAt(x, 2*y+1)
			fmt.Fprintf(&line, "\x1b[38;2;%d;%d;%d;48;2;%d;%d;%dm▀", top.R, top.G, top.B, bottom.R, bottom.G, bottom.B)
		}
		lines[y] = line.String() + "\x1b[m"
	}
	return lines
}

// placeholders are ordinary text cells that the terminal fills with the picture, so tmux can move and clip them.
func (v *Viewer) placeholders(picture image.Image, columns, rows int) []string {
	id := firstID + v.sent%ids
	v.sent++
	_ = kitty.EncodeGraphics(&v.outbox, picture, &kitty.Options{ // a strings.Builder cannot fail
		Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: kitty.PNG, ID: id, Quiet: 2,
		Columns: columns, Rows: rows, VirtualPlacement: true, Chunk: true, ChunkFormatter: v.wrap,
	})
	lines := make([]string, rows)
	for y := range lines {
		first := string([]rune{kitty.Placeholder, kitty.Diacritic(y), kitty.Diacritic(0)})
		lines[y] = fmt.Sprintf(
			"\x1b[38;5;%dm%s%s\x1b[m",
			id,
			first,
			strings.Repeat(string(kitty.Placeholder), columns-1),
		)
	}
	return lines
}
