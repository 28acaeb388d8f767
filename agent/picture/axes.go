package picture

import (
	"fmt"
	"image"
	"image/color"
	"math"
)

var axisColours = [3]color.RGBA{{255, 110, 120, 255}, {150, 225, 60, 255}, {110, 170, 255, 255}}

// A smaller picture would be all marks.
const minMarkedSize = 180

// drawAxes shows which way the axes point. An orthographic view also gets a scale, and coordinates along its edges.
func drawAxes(w *writer, view *View) {
	if min(view.Width, view.Height) < minMarkedSize {
		return
	}
	drawCompass(w, view)
	if !view.orthographic() {
		return
	}
	step := roundStep(view.pixelSize(Vector{}) * float64(min(view.Width, view.Height)) / 4)
	drawScale(w, view, step)
	for axis := range 3 {
		for side := range 2 {
			if math.Abs(view.Viewing[4*side+axis]) > 0.99999 {
				drawRuler(w, view, axis, side, step)
			}
		}
	}
}

// roundStep returns the largest of 1, 2 and 5 times a power of ten that is within the limit.
func roundStep(limit float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(limit)))
	for _, factor := range []float64{5, 2} {
		if factor*power <= limit {
			return factor * power
		}
	}
	return power
}

func drawCompass(w *writer, view *View) {
	const arm = 22.0
	centre := Vector{float64(view.Width) - 2*arm, 2 * arm}
	for axis, colour := range axisColours {
		x, y := view.Viewing[axis], -view.Viewing[4+axis]
		length := math.Hypot(x, y)
		if length < 0.1 {
			continue // it points at the viewer, or away
		}
		tip := Vector{centre[0] + arm*x, centre[1] + arm*y}
		line(w.canvas, centre, tip, 4, black)
		line(w.canvas, centre, tip, 2, colour)
		corner := image.Pt(int(tip[0]+10*x/length)-7, int(tip[1]+10*y/length)-labelHeight/2)
		w.write(corner, "XYZ"[axis:axis+1], colour)
	}
}

func drawScale(w *writer, view *View, step float64) {
	text := fmt.Sprintf("%.6g units", step)
	if view.Metres {
		text = fmt.Sprintf("%.6g m", step)
	}
	right, y := float64(view.Width-8), float64(view.Height-labelHeight-12)
	from, to := Vector{right - step/view.pixelSize(Vector{}), y}, Vector{right, y}
	line(w.canvas, from, to, 4, black)
	line(w.canvas, from, to, 2, white)
	w.write(image.Pt(int(right)-w.plate(text).Dx(), int(y)-labelHeight-4), text, white)
}

// drawRuler writes an axis's coordinates along the bottom (side 0) or the left edge (side 1).
// Zero gets a faint line right across, which in a side view is the ground.
func drawRuler(w *writer, view *View, axis, side int, step float64) {
	var unit Vector
	unit[axis] = step
	zero := view.pixel(view.Viewing.apply(Vector{}))[side]
	spacing := view.pixel(view.Viewing.apply(unit))[side] - zero
	width, height := float64(view.Width), float64(view.Height)
	start, end := -zero/spacing, ([]float64{width, height}[side]-zero)/spacing
	for i := range min(20, int(math.Abs(end-start))+1) {
		count := math.Ceil(min(start, end)) + float64(i)
		at, text := zero+count*spacing, fmt.Sprintf("%.7g", count*step)
		from, to := Vector{at, height}, Vector{at, 0}
		corner := image.Pt(int(at)+2, view.Height-labelHeight)
		if side == 1 {
			from, to = Vector{0, at}, Vector{width, at}
			corner = image.Pt(0, int(at)-labelHeight-1)
		}
		if count == 0 {
			walk(view.bounds(), from, to, func(p Vector) { tint(w.canvas, int(p[0]), int(p[1]), white, 0.3) })
		}
		line(w.canvas, from, from.toward(to, 0.04), 1, axisColours[axis])
		w.write(corner, text, axisColours[axis])
	}
}
