package pictures

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/jpeg"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/iterm2"
	"github.com/charmbracelet/x/ansi/sixel"
)

const (
	sixelBand = 6
	// JPEG keeps a picture well under the megabyte that some terminals allow for one sequence.
	jpegQuality = 92
	// Terminals report the cell in points on a dense screen, and scale iTerm2's pictures themselves.
	minITerm2CellHeight = 32
)

// pixels returns the sequence that paints the placement at the cursor. Writing to a buffer cannot fail.
func (p placement) pixels(wrap func(string) string) string {
	d, cell := p.drawing, p.drawing.cell
	if d.method == ITerm2 && cell.Y < minITerm2CellHeight {
		cell = cell.Mul(2)
	}
	whole := scaled(d.picture, image.Pt(d.columns*cell.X, len(d.lines)*cell.Y))
	height := p.rows * cell.Y
	if d.method == Sixel {
		height -= height % sixelBand // part of a band would reach into the next line
	}
	// The sixel encoder needs an image that starts at 0,0.
	visible := &image.RGBA{
		Pix:    whole.Pix[whole.PixOffset(0, p.first*cell.Y):],
		Stride: whole.Stride,
		Rect:   image.Rect(0, 0, whole.Rect.Dx(), height),
	}
	var data bytes.Buffer
	if d.method == Sixel { // not wrapped, since tmux draws sixel itself
		_ = new(sixel.Encoder).Encode(&data, visible)
		return ansi.SixelGraphics(0, 1, 0, bytes.TrimSuffix(data.Bytes(), []byte{sixel.LineBreak}))
	}
	_ = jpeg.Encode(&data, visible, &jpeg.Options{Quality: jpegQuality})
	return wrap(ansi.ITerm2(iterm2.File{
		Size: int64(data.Len()), Width: iterm2.Cells(d.columns), Height: iterm2.Cells(p.rows),
		IgnoreAspectRatio: true, Inline: true, Content: base64.StdEncoding.AppendEncode(nil, data.Bytes()),
	}))
}
