package picture

import (
	"encoding/binary"
	"encoding/json"
	"math"
)

// Geometry is evaluated meshes, as the kit sends them.
type Geometry struct {
	Meshes []Mesh
	// Groups names the vertex groups that the meshes refer to by number.
	Groups []string
}

// Mesh has three numbers for each point and triangle, and two for each edge.
type Mesh struct {
	Points           Packed[float32]
	Triangles, Edges Packed[int32]
	// Groups and Weights give each point's strongest vertex group, and its weight there.
	Groups  Packed[int32]
	Weights Packed[float32]
	Copies  []Copy
}

// Copy is one place where a mesh shows.
type Copy struct {
	Matrix   Matrix
	Mirrored bool
}

// Packed is numbers that travel as base64 of their little-endian bytes.
type Packed[Number int32 | float32] []Number

// UnmarshalJSON implements json.Unmarshaler.
func (p *Packed[Number]) UnmarshalJSON(text []byte) error {
	var data []byte
	if err := json.Unmarshal(text, &data); err != nil {
		return err
	}
	*p = make([]Number, len(data)/4)
	_, err := binary.Decode(data, binary.LittleEndian, []Number(*p))
	return err
}

func (m *Mesh) point(index int) Vector {
	return Vector{float64(m.Points[3*index]), float64(m.Points[3*index+1]), float64(m.Points[3*index+2])}
}

// placed is a copy of a mesh, with its points in view space.
type placed struct {
	*Mesh
	points   []Vector
	mirrored bool
}

func (g *Geometry) eachCopy(view *View, visit func(placed)) {
	for i := range g.Meshes {
		mesh := &g.Meshes[i]
		points := make([]Vector, len(mesh.Points)/3)
		for _, instance := range mesh.Copies {
			for index := range points {
				points[index] = view.Viewing.apply(instance.Matrix.apply(mesh.point(index)))
			}
			visit(placed{mesh, points, instance.Mirrored})
		}
	}
}

// fragment is one pixel of a triangle. It holds no array, so that Go passes it in registers.
type fragment struct {
	index             int
	depth             float64
	toSecond, toThird float64
}

// shares says how near the pixel is to each corner.
func (f fragment) shares() Vector { return Vector{1 - f.toSecond - f.toThird, f.toSecond, f.toThird} }

// fill visits the pixels of a triangle in view space.
func (v *View) fill(corners [3]Vector, visit func(fragment)) {
	// The near plane leaves at most four corners.
	var pixels, shares [4]Vector
	count, own := 0, [3]Vector{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	for i, corner := range corners {
		next := (i + 1) % 3
		here, there := v.pastNear(corner), v.pastNear(corners[next])
		if here >= 0 {
			pixels[count], shares[count] = v.pixel(corner), own[i]
			count++
		}
		if here*there < 0 {
			part := here / (here - there)
			pixels[count], shares[count] = v.pixel(corner.toward(corners[next], part)), own[i].toward(own[next], part)
			count++
		}
	}
	for i := 2; i < count; i++ {
		v.scan([3]Vector{pixels[0], pixels[i-1], pixels[i]}, [3]Vector{shares[0], shares[i-1], shares[i]}, visit)
	}
}

func (v *View) scan(pixels, shares [3]Vector, visit func(fragment)) {
	// Sampling a little off centre keeps an edge that two faces share from passing exactly through samples.
	const sampleX, sampleY = 0.500137, 0.500291
	a, b, c := pixels[0], pixels[1], pixels[2]
	ab, ac := b.minus(a), c.minus(a)
	area := ab.cross(ac)[2]
	if area == 0 || math.IsNaN(area) || math.IsInf(area, 0) {
		return
	}
	span := func(axis, size int) (first, end int) {
		low, high := min(a[axis], b[axis], c[axis]), max(a[axis], b[axis], c[axis])
		return int(min(max(low, 0), float64(size))), int(min(max(high+1, 0), float64(size)))
	}
	left, right := span(0, v.Width)
	top, bottom := span(1, v.Height)
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			dx, dy := float64(x)+sampleX-a[0], float64(y)+sampleY-a[1]
			toB, toC := (dx*ac[1]-dy*ac[0])/area, (dy*ab[0]-dx*ab[1])/area
			if toB < 0 || toC < 0 || toB+toC > 1 {
				continue
			}
			share := func(corner int) float64 {
				return (1-toB-toC)*shares[0][corner] + toB*shares[1][corner] + toC*shares[2][corner]
			}
			visit(fragment{y*v.Width + x, a[2] + toB*ab[2] + toC*ac[2], share(1), share(2)})
		}
	}
}

// face is a triangle of a placed mesh.
type face struct {
	mesh    *placed
	indices []int32
	corners [3]Vector
}

// depths returns the depth of the nearest face at each pixel, which is infinite where there is none.
// If paint is given, it hears of each fragment that is the nearest so far.
func (g *Geometry) depths(view *View, paint func(*face, fragment)) []float64 {
	depths := make([]float64, view.Width*view.Height)
	for i := range depths {
		depths[i] = math.Inf(1)
	}
	g.eachFace(view, func(f *face) {
		view.fill(f.corners, func(part fragment) {
			if part.depth < depths[part.index] && part.depth <= 1 {
				depths[part.index] = part.depth
				if paint != nil {
					paint(f, part)
				}
			}
		})
	})
	return depths
}

func (g *Geometry) eachFace(view *View, visit func(*face)) {
	g.eachCopy(view, func(mesh placed) {
		f := face{mesh: &mesh}
		for i := 0; i+3 <= len(mesh.Triangles); i += 3 {
			f.indices = mesh.Triangles[i : i+3]
			f.corners = [3]Vector{mesh.points[f.indices[0]], mesh.points[f.indices[1]], mesh.points[f.indices[2]]}
			visit(&f)
		}
	})
}

// facing is 1 for a face whose outer side looks straight at the viewer, and -1 for its inner side.
func (f *face) facing(view *View) float64 {
	normal := f.corners[1].minus(f.corners[0]).cross(f.corners[2].minus(f.corners[0]))
	toViewer := Vector{0, 0, 1}
	if !view.orthographic() {
		toViewer = Vector{}.minus(f.corners[0])
	}
	cosine := normal.dot(toViewer) / math.Sqrt(normal.dot(normal)*toViewer.dot(toViewer))
	if f.mesh.mirrored {
		return -cosine
	}
	return cosine
}

func (g *Geometry) silhouette(view *View) mask {
	covered := newMask(view.bounds())
	for i, depth := range g.depths(view, nil) {
		covered.set[i] = !math.IsInf(depth, 1)
	}
	return covered
}
