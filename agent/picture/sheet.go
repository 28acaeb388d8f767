package picture

import (
	"image"
	"image/draw"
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
		if tile.Label != "" {
			newWriter(sheet).write(corner, tile.Label, white)
		}
	}
	return sheet
}
