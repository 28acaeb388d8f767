package picture

import (
	"image"
	"image/color"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Shot is one view as the kit sends it: Blender's pixels or the geometry to draw, and what to mark on top.
type Shot struct {
	Label   string
	Across  int
	Shading string
	PNG     []byte
	// Bare says that PNG holds nothing but pixels.
	Bare bool
	View *View
	Axes bool
	// Geometry is drawn if there is no PNG, and otherwise gives the relief.
	Geometry *Geometry
	// Selection is outlined, and Outline is compared with a reference.
	Selection, Outline *Geometry
	Names              []Name
	Bones              []Bone
	Strokes            []Stroke
}

// Name labels a point of the world.
type Name struct {
	Text string
	At   Vector
}

// Bone is a bone as it is posed. It has a name only if that should show.
type Bone struct {
	Name       string
	Head, Tail Vector
	Deforms    bool
}

// Stroke is a line that the user drew with the Annotate tool.
type Stroke struct {
	Colour [3]float64
	Points []Vector
}

// Drawing is a finished shot, with what was learnt in drawing it.
type Drawing struct {
	Image image.Image
	UVs   UVUse
	// Unnamed counts the names that found no room.
	Unnamed int
}

// IsFinished reports whether PNG can be passed on as it is.
func (s *Shot) IsFinished() bool {
	return s.Bare && s.Label == "" && !s.Axes && s.Geometry == nil && len(s.Names)+len(s.Bones)+len(s.Strokes) == 0
}

// DrawAll draws the shots on all cores. One without geometry shares that of the first.
func DrawAll(shots []Shot) ([]Drawing, error) {
	drawings := make([]Drawing, len(shots))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, shot := range shots {
		if shot.Geometry == nil {
			shot.Geometry = shots[0].Geometry
		}
		group.Go(func() (err error) {
			drawings[i], err = shot.Draw()
			return err
		})
	}
	return drawings, group.Wait()
}

// Draw returns the shot with all its marks.
func (s *Shot) Draw() (Drawing, error) {
	if s.Shading == "uv" {
		canvas, use := s.Geometry.drawUVs(s.View.Width)
		return Drawing{Image: canvas, UVs: use}, nil
	}
	canvas, err := s.drawSurfaces()
	if err != nil || s.View == nil {
		return Drawing{Image: canvas}, err
	}
	if s.Selection != nil && len(s.Selection.Meshes) > 0 {
		s.Selection.silhouette(s.View).drawOutline(canvas, orange)
	}
	s.drawStrokes(canvas)
	s.drawBones(canvas)
	labels := newWriter(canvas)
	if s.Label != "" { // the sheet writes it later
		labels.taken = append(labels.taken, labels.plate(s.Label))
	}
	if s.Axes {
		drawAxes(labels, s.View)
	}
	unnamed := s.drawNames(labels)
	if s.Shading == "weights" {
		s.Geometry.nameGroups(labels, s.View)
	}
	return Drawing{Image: canvas, Unnamed: unnamed}, nil
}

func (s *Shot) drawSurfaces() (*image.RGBA, error) {
	if s.PNG == nil {
		return s.Geometry.shade(s.View, s.Shading), nil
	}
	decoded, err := Decode(s.PNG)
	if err != nil {
		return nil, err
	}
	canvas := onBackdrop(decoded)
	if s.Geometry != nil {
		drawRelief(canvas, s.View, s.Geometry.depths(s.View, nil))
	}
	return canvas, nil
}

func (s *Shot) segment(a, b Vector) (from, to Vector, visible bool) {
	return s.View.segment(s.View.Viewing.apply(a), s.View.Viewing.apply(b))
}

func (s *Shot) drawStrokes(canvas *image.RGBA) {
	for _, stroke := range s.Strokes {
		channel := func(i int) uint8 { return uint8(255 * min(max(stroke.Colour[i], 0), 1)) }
		for i, point := range stroke.Points {
			if from, to, visible := s.segment(stroke.Points[max(0, i-1)], point); visible {
				line(canvas, from, to, 3, color.RGBA{channel(0), channel(1), channel(2), 255})
			}
		}
	}
}

// drawBones draws each bone in front of everything, thick at its head and thin at its tail.
func (s *Shot) drawBones(canvas *image.RGBA) {
	for _, bone := range s.Bones {
		head, tail, visible := s.segment(bone.Head, bone.Tail)
		if !visible {
			continue
		}
		colour := orange
		if bone.Deforms {
			colour = cyan
		}
		for layer, ink := range []color.RGBA{black, colour} {
			rim := float64(2 - 2*layer)
			line(canvas, head, tail, 1.5+rim, ink)
			line(canvas, head, head.toward(tail, 0.4), 3+rim, ink)
			line(canvas, head, head, 6+rim, ink)
		}
	}
}

func (s *Shot) drawNames(labels *writer) (unnamed int) {
	name := func(text string, at Vector, colour color.RGBA) {
		if spot, shown := s.View.place(at); shown && text != "" && !labels.pointAt(spot, text, colour) {
			unnamed++
		}
	}
	for _, object := range s.Names {
		name(object.Text, object.At, white)
	}
	for _, bone := range s.Bones {
		name(bone.Name, bone.Head.toward(bone.Tail, 0.5), cyan)
	}
	return unnamed
}
