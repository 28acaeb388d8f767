package picture

import (
	"image"
	"image/color"
	"math"
)

var (
	clay      = color.RGBA{205, 205, 205, 255}
	outerSide = color.RGBA{90, 120, 255, 255}
	// weightRamp runs from weight 0 to 1, as in Blender's Weight Paint mode.
	weightRamp = []color.RGBA{
		{0, 0, 255, 255}, {0, 255, 255, 255}, {0, 255, 0, 255}, {255, 255, 0, 255}, {255, 0, 0, 255},
	}
	// groupColours leaves out magenta, which marks vertices without a weight.
	groupColours = []color.RGBA{
		{240, 90, 70, 255}, {80, 200, 90, 255}, {90, 140, 255, 255}, {250, 220, 70, 255}, {70, 220, 220, 255},
		{250, 150, 50, 255}, {170, 150, 240, 255}, {190, 240, 130, 255}, {190, 140, 100, 255}, {60, 160, 150, 255},
		{250, 200, 190, 255},
	}
)

// shade draws the geometry as a wireframe, by face orientation ("normals") or by its weights.
func (g *Geometry) shade(view *View, shading string) *image.RGBA {
	canvas := filled(view.bounds(), backdrop)
	depths := g.depths(view, func(f *face, part fragment) {
		facing, colour := f.facing(view), clay
		switch {
		case shading == "normals" && facing < 0:
			colour = alarm
		case shading == "normals":
			colour = outerSide
		case shading == "weights" && len(f.mesh.Weights) > 0:
			colour = g.weightColour(f, part.shares())
		}
		canvas.SetRGBA(part.index%view.Width, part.index/view.Width, mix(black, colour, 0.55+0.45*math.Abs(facing)))
	})
	if shading == "wireframe" {
		g.drawEdges(canvas, view, depths)
	} else {
		drawRelief(canvas, view, depths)
	}
	return canvas
}

func (g *Geometry) weightColour(f *face, shares Vector) color.RGBA {
	weight, nearest := 0.0, 0
	for corner, index := range f.indices {
		weight += shares[corner] * float64(f.mesh.Weights[index])
		if shares[corner] > shares[nearest] {
			nearest = corner
		}
	}
	if len(g.Groups) == 1 {
		position := min(max(weight, 0), 0.9999) * float64(len(weightRamp)-1)
		return mix(weightRamp[int(position)], weightRamp[int(position)+1], position-math.Floor(position))
	}
	if f.mesh.Weights[f.indices[nearest]] == 0 {
		return magenta
	}
	return groupColours[int(f.mesh.Groups[f.indices[nearest]])%len(groupColours)]
}

// nameGroups labels each vertex group in the middle of the vertices where it is the strongest.
func (g *Geometry) nameGroups(w *writer, view *View) {
	middles, counts := make([]Vector, len(g.Groups)), make([]float64, len(g.Groups))
	for _, mesh := range g.Meshes {
		for index, group := range mesh.Groups {
			if mesh.Weights[index] > 0 && len(mesh.Copies) > 0 {
				counts[group]++
				middles[group] = middles[group].toward(mesh.Copies[0].Matrix.apply(mesh.point(index)), 1/counts[group])
			}
		}
	}
	for group, name := range g.Groups {
		if spot, shown := view.place(middles[group]); shown && counts[group] > 0 {
			w.pointAt(spot, name, groupColours[group%len(groupColours)])
		}
	}
}

// drawEdges draws the edges that no face hides.
func (g *Geometry) drawEdges(canvas *image.RGBA, view *View, depths []float64) {
	// An edge lies on its faces, so it is lifted by a few pixels' width before its depth is compared.
	lifted := func(point Vector) Vector {
		lift := 3 * math.Abs(view.pixelSize(point))
		if view.orthographic() {
			return Vector{point[0], point[1], point[2] + lift}
		}
		return point.toward(Vector{}, lift/math.Sqrt(point.dot(point)))
	}
	g.eachCopy(view, func(mesh placed) {
		for i := 0; i+2 <= len(mesh.Edges); i += 2 {
			from, to, visible := view.segment(lifted(mesh.points[mesh.Edges[i]]), lifted(mesh.points[mesh.Edges[i+1]]))
			if !visible {
				continue
			}
			walk(view.bounds(), from, to, func(at Vector) {
				x, y := min(max(int(at[0]), 0), view.Width-1), min(max(int(at[1]), 0), view.Height-1)
				if at[2] <= depths[y*view.Width+x] {
					dot(canvas, at, 0.4, black)
				}
			})
		}
	})
}

// drawRelief darkens each step in depth. Seen head-on, a raised face is lit just like its ground, and would vanish.
func drawRelief(canvas *image.RGBA, view *View, depths []float64) {
	const leastStepInPixels = 0.02
	isStep := func(i, stride int) bool {
		before, across := depths[i]-depths[i-stride], depths[i+stride]-depths[i]
		after := depths[i+2*stride] - depths[i+stride]
		least := leastStepInPixels * view.depthPerPixel(depths[i])
		// Across a fold or a curve, the slope stays between the slopes on either side.
		return math.Abs(across-(before+after)/2) > least+2*math.Abs(after-before)
	}
	for y := 1; y < view.Height-2; y++ {
		for x := 1; x < view.Width-2; x++ {
			if i := y*view.Width + x; isStep(i, 1) || isStep(i, view.Width) {
				ink := black
				if under := canvas.RGBAAt(x, y); max(under.R, under.G, under.B) < 70 {
					ink = clay
				}
				tint(canvas, x, y, ink, 0.6)
			}
		}
	}
}
