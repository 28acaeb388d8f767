package picture

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var (
	white    = color.RGBA{255, 255, 255, 255}
	black    = color.RGBA{0, 0, 0, 255}
	backdrop = color.RGBA{62, 62, 62, 255}
	orange   = color.RGBA{255, 160, 40, 255}
	cyan     = color.RGBA{40, 220, 255, 255}
	magenta  = color.RGBA{255, 0, 255, 255}
	alarm    = color.RGBA{255, 50, 50, 255}
)

func filled(bounds image.Rectangle, colour color.RGBA) *image.RGBA {
	canvas := image.NewRGBA(bounds)
	draw.Draw(canvas, bounds, image.NewUniform(colour), image.Point{}, draw.Src)
	return canvas
}

// onBackdrop returns an opaque copy to draw on.
func onBackdrop(picture image.Image) *image.RGBA {
	canvas := filled(image.Rectangle{Max: picture.Bounds().Size()}, backdrop)
	draw.Draw(canvas, canvas.Bounds(), picture, picture.Bounds().Min, draw.Over)
	return canvas
}

func mix(from, to color.RGBA, share float64) color.RGBA {
	channel := func(a, b uint8) uint8 { return uint8(float64(a) + share*(float64(b)-float64(a)) + 0.5) }
	return color.RGBA{channel(from.R, to.R), channel(from.G, to.G), channel(from.B, to.B), 255}
}

func tint(canvas *image.RGBA, x, y int, colour color.RGBA, share float64) {
	canvas.SetRGBA(x, y, mix(canvas.RGBAAt(x, y), colour, share))
}

// walk visits the part of a line that is inside the bounds, a pixel at a time.
func walk(bounds image.Rectangle, from, to Vector, visit func(at Vector)) {
	for axis, side := range []float64{float64(bounds.Dx()), float64(bounds.Dy())} {
		var afterStart, beforeEnd bool
		from, to, afterStart = cut(from, to, from[axis], to[axis])
		from, to, beforeEnd = cut(from, to, side-from[axis], side-to[axis])
		if !afterStart || !beforeEnd {
			return
		}
	}
	steps := max(1, math.Ceil(max(math.Abs(to[0]-from[0]), math.Abs(to[1]-from[1]))))
	for step := 0.0; step <= steps; step++ {
		visit(from.toward(to, step/steps))
	}
}

// dot draws a disc with a soft rim.
func dot(canvas *image.RGBA, at Vector, radius float64, colour color.RGBA) {
	for y := int(at[1] - radius - 1); y <= int(at[1]+radius+1); y++ {
		for x := int(at[0] - radius - 1); x <= int(at[0]+radius+1); x++ {
			if cover := radius + 0.5 - math.Hypot(float64(x)+0.5-at[0], float64(y)+0.5-at[1]); cover > 0 {
				tint(canvas, x, y, colour, min(1, cover))
			}
		}
	}
}

func line(canvas *image.RGBA, from, to Vector, width float64, colour color.RGBA) {
	walk(canvas.Bounds(), from, to, func(at Vector) { dot(canvas, at, width/2, colour) })
}

var labelFont = sync.OnceValue(func() *opentype.Font {
	parsed, _ := opentype.Parse(goregular.TTF) // it is compiled in
	return parsed
})

const (
	labelHeight = 15
	labelMargin = 3
)

// writer puts labels on a picture, and keeps them from covering each other.
type writer struct {
	canvas *image.RGBA
	face   font.Face
	taken  []image.Rectangle
}

func newWriter(canvas *image.RGBA) *writer {
	face, _ := opentype.NewFace(labelFont(), &opentype.FaceOptions{Size: 12, DPI: 72, Hinting: font.HintingFull})
	return &writer{canvas: canvas, face: face}
}

func (w *writer) plate(text string) image.Rectangle {
	return image.Rect(0, 0, font.MeasureString(w.face, text).Ceil()+2*labelMargin, labelHeight)
}

// write puts text on a dark plate with this corner, and reports whether there was room.
func (w *writer) write(corner image.Point, text string, colour color.RGBA) bool {
	plate := w.plate(text).Add(corner)
	for _, other := range w.taken {
		if other.Overlaps(plate) {
			return false
		}
	}
	if !plate.In(w.canvas.Bounds()) {
		return false
	}
	w.taken = append(w.taken, plate)
	draw.Draw(w.canvas, plate, image.NewUniform(color.RGBA{A: 170}), image.Point{}, draw.Over)
	baseline := fixed.P(corner.X+labelMargin, corner.Y+labelHeight-labelMargin)
	(&font.Drawer{Dst: w.canvas, Src: image.NewUniform(colour), Face: w.face, Dot: baseline}).DrawString(text)
	return true
}

// pointAt writes text near a spot, with a line that leads to it, and reports whether there was room.
func (w *writer) pointAt(spot image.Point, text string, colour color.RGBA) bool {
	const gap = 8
	width := w.plate(text).Dx()
	for _, rows := range []int{0, -1, 1, -2, 2, -3, 3} {
		y := spot.Y + rows*(labelHeight+1)
		for _, side := range [][2]int{{gap, gap}, {-gap, -gap - width}} {
			if w.write(image.Pt(spot.X+side[1], y-labelHeight/2), text, colour) {
				at := Vector{float64(spot.X), float64(spot.Y)}
				line(w.canvas, at, Vector{float64(spot.X + side[0]), float64(y)}, 1, colour)
				dot(w.canvas, at, 3, black)
				dot(w.canvas, at, 2, colour)
				return true
			}
		}
	}
	return false
}
