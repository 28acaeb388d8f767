package picture

import (
	"testing"

	"pgregory.net/rapid"
)

func TestTwoTrianglesCoverTheirQuadOnceWhereverItLies(t *testing.T) {
	// A perspective view with its near plane at 0.1.
	view := &View{Viewing: identity, Projection: Matrix{0: 1, 5: 1, 10: -1, 11: -0.2, 14: -1}, Width: 40, Height: 30}
	rapid.Check(t, func(t *rapid.T) {
		point := func(name string) (v Vector) {
			for axis := range v {
				v[axis] = float64(rapid.IntRange(-9, 9).Draw(t, name))
			}
			return v
		}
		a, b, c := point("a"), point("b"), point("c")
		if b.minus(a).cross(c.minus(a)).dot(a) == 0 {
			t.Skip("seen edge-on")
		}
		d := c.minus(b.minus(a))
		covered := map[int]bool{}
		for _, triangle := range [][3]Vector{{a, b, c}, {a, c, d}} {
			view.fill(triangle, func(part fragment) {
				if covered[part.index] || part.index < 0 || part.index >= view.Width*view.Height {
					t.Fatalf("pixel %d is outside, or covered twice", part.index)
				}
				covered[part.index] = true
			})
		}
	})
}
