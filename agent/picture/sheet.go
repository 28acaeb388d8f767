package picture

import (
	"image"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// Tile is one labelled part of a sheet.
type Tile struct {
	Label string
	image.Image
}

// Sheet lays tiles out in rows of this many, each in a cell as large as the largest.
func Sheet(tiles []Tile, across int) image.Image {
	if len(tiles) == 1 && tiles[0].Label == "" {
		return tiles[0].Image
	}
	var cell image.Point
	for _, tile := range tiles {
		cell = image.Pt(max(cell.X, tile.Bounds().Dx()), max(cell.Y, tile.Bounds().Dy()))
	}
	across = min(across, len(tiles))
	down := (len(tiles) + across - 1) / across
	sheet := image.NewRGBA(image.Rect(0, 0, cell.X*across, cell.Y*down))
	draw.Draw(sheet, sheet.Bounds(), image.Black, image.Point{}, draw.Src)
	for i, tile := range tiles {
		corner := image.Pt(i%across*cell.X, i/across*cell.Y)
		// One pixel stays black, as a line between tiles.
		area := image.Rectangle{Min: corner, Max: corner.Add(cell).Sub(image.Pt(1, 1))}
		draw.Draw(sheet, area, tile, tile.Bounds().Min, draw.Over)
		drawLabel(sheet, corner, tile.Label)
	}
	return sheet
}

// drawLabel writes white text on a black plate at this corner.
func drawLabel(sheet draw.Image, corner image.Point, label string) {
	const margin = 4
	face := basicfont.Face7x13
	pen := font.Drawer{Dst: sheet, Src: image.White, Face: face, Dot: fixed.P(corner.X+margin, corner.Y+face.Height)}
	plate := image.Rect(0, 0, pen.MeasureString(label).Ceil()+2*margin, face.Height+margin).Add(corner)
	draw.Draw(sheet, plate, image.Black, image.Point{}, draw.Src)
	pen.DrawString(label)
}
