package picture

import (
	"image"
	"image/color"
	"image/draw"
)

// differenceCell is the side, in pixels, of the squares that are averaged first, so that a render's grain cancels out.
const differenceCell = 4

// Difference is the mean difference in colour and cover, from 0 to 1, where either of two cut-outs shows something.
func Difference(first, second image.Image) float64 {
	var differing, covered float64
	area := first.Bounds()
	for y := area.Min.Y; y < area.Max.Y; y += differenceCell {
		for x := area.Min.X; x < area.Max.X; x += differenceCell {
			cell := image.Rect(x, y, x+differenceCell, y+differenceCell).Intersect(area)
			a, b := channelSums(first, cell), channelSums(second, cell)
			var gaps [4]float64
			for channel := range gaps {
				gaps[channel] = max(a[channel]-b[channel], b[channel]-a[channel])
			}
			differing += max((gaps[0]+gaps[1]+gaps[2])/3, gaps[3])
			covered += max(a[3], b[3])
		}
	}
	if covered == 0 {
		return 0
	}
	return differing / covered
}

func channelSums(source image.Image, cell image.Rectangle) (sums [4]float64) {
	for y := cell.Min.Y; y < cell.Max.Y; y++ {
		for x := cell.Min.X; x < cell.Max.X; x++ {
			r, g, b, a := source.At(x, y).RGBA()
			for channel, value := range [4]uint32{r, g, b, a} {
				sums[channel] += float64(value)
			}
		}
	}
	return sums
}

// OnGrey puts a cut-out on a ground against which both dark and light things show.
func OnGrey(source image.Image) image.Image {
	canvas := image.NewRGBA(source.Bounds())
	draw.Draw(canvas, canvas.Bounds(), image.NewUniform(color.Gray{Y: 70}), image.Point{}, draw.Src)
	draw.Draw(canvas, canvas.Bounds(), source, source.Bounds().Min, draw.Over)
	return canvas
}
