package picture

import (
	"image"
	"image/color"
	"slices"
)

// mask says which pixels of a picture belong to its subject.
type mask struct {
	bounds image.Rectangle
	set    []bool
}

func newMask(bounds image.Rectangle) mask { return mask{bounds, make([]bool, bounds.Dx()*bounds.Dy())} }

func (m mask) point(index int) image.Point { return image.Pt(index%m.bounds.Dx(), index/m.bounds.Dx()) }

func (m mask) index(at image.Point) int { return at.Y*m.bounds.Dx() + at.X }

func (m mask) has(at image.Point) bool { return at.In(m.bounds) && m.set[m.index(at)] }

var neighbours = [4]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}

// box returns the smallest rectangle around the subject.
func (m mask) box() (box image.Rectangle) {
	for i, set := range m.set {
		if set {
			box = box.Union(image.Rect(0, 0, 1, 1).Add(m.point(i)))
		}
	}
	return box
}

func (m mask) drawOutline(canvas *image.RGBA, colour color.RGBA) {
	for i, set := range m.set {
		at := m.point(i)
		if set && slices.ContainsFunc(neighbours[:], func(step image.Point) bool { return !m.has(at.Add(step)) }) {
			dot(canvas, Vector{float64(at.X) + 0.5, float64(at.Y) + 0.5}, 0.9, colour)
		}
	}
}

// regions returns the connected areas of pixels that have this value.
func (m mask) regions(value bool) (regions [][]int) {
	seen := make([]bool, len(m.set))
	for start := range m.set {
		if seen[start] || m.set[start] != value {
			continue
		}
		seen[start] = true
		region := []int{start}
		for next := 0; next < len(region); next++ {
			for _, step := range neighbours {
				at := m.point(region[next]).Add(step)
				if at.In(m.bounds) && !seen[m.index(at)] && m.has(at) == value {
					seen[m.index(at)] = true
					region = append(region, m.index(at))
				}
			}
		}
		regions = append(regions, region)
	}
	return regions
}

func (m mask) onRim(index int) bool { return !m.point(index).In(m.bounds.Inset(1)) }

// withoutHoles also sets all that the subject encloses, so that a line drawing counts as a filled shape.
func (m mask) withoutHoles() mask {
	solid := mask{m.bounds, slices.Clone(m.set)}
	for _, region := range m.regions(false) {
		if !slices.ContainsFunc(region, m.onRim) {
			for _, index := range region {
				solid.set[index] = true
			}
		}
	}
	return solid
}

// dropSpecks clears dust and letters, and also small areas on the rim, such as a caption's plate.
func (m mask) dropSpecks() {
	regions, largest := m.regions(true), 0
	for _, region := range regions {
		largest = max(largest, len(region))
	}
	for _, region := range regions {
		if len(region) < largest/50 || (len(region) < largest/5 && slices.ContainsFunc(region, m.onRim)) {
			for _, index := range region {
				m.set[index] = false
			}
		}
	}
}

func (m mask) area() (count int) {
	for _, set := range m.set {
		if set {
			count++
		}
	}
	return count
}
