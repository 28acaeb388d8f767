package picture

import (
	"image"
	"math"
)

// Vector is a point or a direction in space.
type Vector [3]float64

func (v Vector) minus(w Vector) Vector { return Vector{v[0] - w[0], v[1] - w[1], v[2] - w[2]} }

func (v Vector) dot(w Vector) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

func (v Vector) cross(w Vector) Vector {
	return Vector{v[1]*w[2] - v[2]*w[1], v[2]*w[0] - v[0]*w[2], v[0]*w[1] - v[1]*w[0]}
}

func (v Vector) toward(w Vector, share float64) Vector {
	return Vector{v[0] + share*(w[0]-v[0]), v[1] + share*(w[1]-v[1]), v[2] + share*(w[2]-v[2])}
}

// Matrix is a 4 by 4 matrix, row by row.
type Matrix [16]float64

var identity = Matrix{0: 1, 5: 1, 10: 1, 15: 1}

func (m *Matrix) row(row int, v Vector) float64 {
	return m[4*row]*v[0] + m[4*row+1]*v[1] + m[4*row+2]*v[2] + m[4*row+3]
}

func (m *Matrix) apply(v Vector) Vector { return Vector{m.row(0, v), m.row(1, v), m.row(2, v)} }

// View says how the world maps to a picture, with OpenGL's two matrices.
// Viewing leads to view space, in which x points right, y up, and z at the viewer.
type View struct {
	Viewing, Projection Matrix
	Width, Height       int
	// Metres says that one Blender unit is a metre.
	Metres bool
}

func (v *View) bounds() image.Rectangle { return image.Rect(0, 0, v.Width, v.Height) }

func (v *View) orthographic() bool { return v.Projection[14] == 0 }

// pixel takes a point in view space to the picture. The third number grows with depth, and is linear across a face.
func (v *View) pixel(point Vector) Vector {
	clip, w := v.Projection.apply(point), v.Projection.row(3, point)
	return Vector{(1 + clip[0]/w) * float64(v.Width) / 2, (1 - clip[1]/w) * float64(v.Height) / 2, clip[2] / w}
}

// pastNear is negative for a point in view space that the near clipping plane cuts away.
func (v *View) pastNear(point Vector) float64 {
	return v.Projection.row(2, point) + v.Projection.row(3, point)
}

// pixelSize is the width that one pixel covers at a point in view space.
func (v *View) pixelSize(point Vector) float64 {
	return 2 * v.Projection.row(3, point) / (v.Projection[0] * float64(v.Width))
}

// depthPerPixel is how much a depth changes when a point there moves away by the width of a pixel.
func (v *View) depthPerPixel(depth float64) float64 {
	if v.orthographic() {
		depth = 0
	}
	return 2 * math.Abs(depth+v.Projection[10]) / (v.Projection[0] * float64(v.Width))
}

// place returns the pixel of a point of the world, and whether the picture shows it.
func (v *View) place(world Vector) (image.Point, bool) {
	point := v.Viewing.apply(world)
	at := v.pixel(point)
	inside := at[0] >= 0 && at[1] >= 0 && at[0] < float64(v.Width) && at[1] < float64(v.Height)
	return image.Pt(int(at[0]), int(at[1])), inside && v.pastNear(point) >= 0
}

// segment returns the pixels at the ends of a line in view space, after the near plane has cut it.
func (v *View) segment(a, b Vector) (from, to Vector, visible bool) {
	a, b, visible = cut(a, b, v.pastNear(a), v.pastNear(b))
	return v.pixel(a), v.pixel(b), visible
}

// cut keeps the part of a line where a measure, given at both ends, is not negative.
func cut(a, b Vector, atA, atB float64) (from, to Vector, left bool) {
	switch {
	case math.IsNaN(atA-atB) || math.IsInf(atA-atB, 0) || (atA < 0 && atB < 0):
		return a, b, false
	case atA < 0:
		return a.toward(b, atA/(atA-atB)), b, true
	case atB < 0:
		return a, a.toward(b, atA/(atA-atB)), true
	}
	return a, b, true
}
