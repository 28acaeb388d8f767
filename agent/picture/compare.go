package picture

import (
	"errors"
	"image"
	"image/color"
	"math"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// Agreement compares two outlines after they were centred and brought to the same size.
type Agreement struct {
	// Overlap is the area inside both, as a share of the area inside either.
	Overlap float64
	// Aspect and ReferenceAspect are each outline's width over its height.
	Aspect, ReferenceAspect float64
}

var (
	errBusyReference = errors.New("the reference has no subject on a plain or transparent background")
	errNothingInView = errors.New("no mesh is in view")
)

// Compare puts a reference beside a drawn shot, or over it. The picture comes also if the error says that the
// outlines could not be measured.
func Compare(drawn image.Image, shot *Shot, reference image.Image, over bool) (image.Image, Agreement, error) {
	canvas := onBackdrop(drawn)
	pixels := withoutFrame(Fit(reference, max(longerSide(canvas), 400)))
	own := shot.Outline.silhouette(shot.View).withoutHoles()
	theirs, err := subjectOf(pixels)
	if err == nil && own.box().Empty() {
		err = errNothingInView
	}
	var agreement Agreement
	from, to := pixels.Bounds(), canvas.Bounds()
	if err == nil {
		from, to = theirs.box(), own.box()
	}
	zoom := float64(longer(to)) / float64(longer(from))
	if err != nil {
		zoom = min(float64(to.Dx())/float64(from.Dx()), float64(to.Dy())/float64(from.Dy()))
	}
	shiftX := (float64(to.Min.X+to.Max.X) - zoom*float64(from.Min.X+from.Max.X)) / 2
	shiftY := (float64(to.Min.Y+to.Max.Y) - zoom*float64(from.Min.Y+from.Max.Y)) / 2
	aligned := filled(canvas.Bounds(), backdrop)
	placing := f64.Aff3{zoom, 0, shiftX, 0, zoom, shiftY}
	draw.BiLinear.Transform(aligned, placing, pixels, pixels.Bounds(), draw.Over, nil)
	if over {
		veil := image.NewUniform(color.Alpha{A: 100})
		draw.DrawMask(canvas, canvas.Bounds(), aligned, image.Point{}, veil, image.Point{}, draw.Over)
	}
	if err == nil {
		moved := newMask(own.bounds)
		for i := range moved.set {
			at := moved.point(i)
			x, y := (float64(at.X)+0.5-shiftX)/zoom, (float64(at.Y)+0.5-shiftY)/zoom
			moved.set[i] = theirs.has(image.Pt(int(math.Floor(x)), int(math.Floor(y))))
		}
		agreement = Agreement{overlap(own, moved, float64(theirs.area())*zoom*zoom), aspect(to), aspect(from)}
		moved.drawOutline(canvas, cyan)
		own.drawOutline(canvas, orange)
	}
	if over {
		return canvas, agreement, err
	}
	return Sheet([]Tile{{shot.Label, canvas}, {"reference", aligned}}, 2), agreement, err
}

// withoutFrame cuts off the thin border that screenshots and scans often have.
func withoutFrame(picture image.Image) *image.RGBA {
	inner := picture.Bounds().Inset(min(2, picture.Bounds().Dx()/50, picture.Bounds().Dy()/50))
	pixels := image.NewRGBA(image.Rectangle{Max: inner.Size()})
	draw.Draw(pixels, pixels.Bounds(), picture, inner.Min, draw.Src)
	return pixels
}

func longer(box image.Rectangle) int { return max(box.Dx(), box.Dy()) }

func aspect(box image.Rectangle) float64 { return float64(box.Dx()) / float64(box.Dy()) }

// overlap takes the reference's whole area apart, since some of it may have been moved out of the picture.
func overlap(own, reference mask, referenceArea float64) float64 {
	both := 0.0
	for i, set := range own.set {
		if set && reference.set[i] {
			both++
		}
	}
	return both / (float64(own.area()) + max(referenceArea, float64(reference.area())) - both)
}

// subjectOf finds what differs from the background, which is the median colour along the picture's rim.
func subjectOf(pixels *image.RGBA) (mask, error) {
	const tolerance, leastPlainRim = 28, 0.7
	subject := newMask(pixels.Bounds())
	var rim []int
	for i := range subject.set {
		if subject.onRim(i) {
			rim = append(rim, i)
		}
	}
	for channel := range 4 {
		values := make([]int, len(rim))
		for i, index := range rim {
			values[i] = int(pixels.Pix[4*index+channel])
		}
		slices.Sort(values)
		background := values[len(values)/2]
		for i := range subject.set {
			difference := int(pixels.Pix[4*i+channel]) - background
			subject.set[i] = subject.set[i] || max(difference, -difference) > tolerance
		}
	}
	plain := slices.DeleteFunc(slices.Clone(rim), func(index int) bool { return subject.set[index] })
	if float64(len(plain)) < leastPlainRim*float64(len(rim)) || subject.area() == 0 {
		return subject, errBusyReference
	}
	subject = subject.withoutHoles()
	subject.dropSpecks()
	return subject, nil
}
