package picture

import (
	"image"
	"image/color"
	"math"
)

// UVUse says how a layout uses its texture.
type UVUse struct {
	// Covered is the share of the unit square under a face. Overlapping is the share of the layout under several.
	Covered, Overlapping float64
}

// drawUVs draws a layout whole, with the unit square, and with overlaps in red.
func (g *Geometry) drawUVs(size int) (*image.RGBA, UVUse) {
	low, high := 0.0, 1.0
	for i := range g.Meshes {
		g.Meshes[i].Copies = []Copy{{Matrix: identity}}
		for _, value := range g.Meshes[i].Points {
			if number := float64(value); !math.IsNaN(number) && !math.IsInf(number, 0) {
				low, high = min(low, number), max(high, number)
			}
		}
	}
	zoom := 1.9 / (high - low)
	shift := -zoom * (low + high) / 2
	view := &View{Viewing: identity, Width: size, Height: size}
	view.Projection = Matrix{0: zoom, 3: shift, 5: zoom, 7: shift, 15: 1}
	layers := make([]int, size*size)
	g.eachFace(view, func(f *face) { view.fill(f.corners, func(part fragment) { layers[part.index]++ }) })

	origin, _ := view.place(Vector{})
	opposite, _ := view.place(Vector{1, 1})
	square := image.Rectangle{Min: origin, Max: opposite}.Canon()
	canvas := filled(view.bounds(), backdrop)
	var inSquare, covered, overlapping float64
	for i, count := range layers {
		at := image.Pt(i%size, i/size)
		if at.In(square) {
			canvas.SetRGBA(at.X, at.Y, color.RGBA{100, 100, 100, 255})
			inSquare += float64(min(count, 1))
		}
		if count > 0 {
			canvas.SetRGBA(at.X, at.Y, clay)
			covered++
		}
		if count > 1 {
			canvas.SetRGBA(at.X, at.Y, alarm)
			overlapping++
		}
	}
	g.drawEdges(canvas, view, make([]float64, size*size))
	labels := newWriter(canvas)
	labels.write(origin.Add(image.Pt(0, 1)), "0, 0", white)
	labels.write(opposite.Sub(labels.plate("1, 1").Max), "1, 1", white)
	return canvas, UVUse{inSquare / float64(max(1, square.Dx()*square.Dy())), overlapping / max(1, covered)}
}
