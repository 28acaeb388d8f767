package picture

import (
	"image"
	"image/draw"
)

// Tile is one labelled part of a sheet.
type Tile struct {
	Label string
	Image image.Image
}

// Sheet lays tiles out in rows of this many, each in a cell as large as the largest.
func Sheet(tiles []Tile, across int) image.Image {
	if len(tiles) == 1 && tiles[0].Label == "" {
		return tiles[0].Image
	}
	var cell image.Point
	for _, tile := range tiles {
		cell = image.Pt(max(cell.X, tile.Image.Bounds().Dx()), max(cell.Y, tile.Image.Bounds().Dy()))
	}
	across = min(across, len(tiles))
	down := (len(tiles) + across - 1) / across
	sheet := image.NewRGBA(image.Rect(0, 0, cell.X*across, cell.Y*down))
	draw.Draw(sheet, sheet.Bounds(), image.Black, image.Point{}, draw.Src)
	for i, tile := range tiles {
		corner := image.Pt(i%across*cell.X, i/across*cell.Y)
		// One pixel stays black, as a line between tiles.
		area := image.Rectangle{Min: corner, Max: corner.Add(cell).Sub(image.Pt(1, 1))}
		draw.Draw(sheet, area, tile.Image, tile.Image.Bounds().Min, draw.Over)
		if tile.Label != "" {
			newWriter(sheet).write(corner, tile.Label, white)
		}
	}
	return sheet
}

// TitledSheet is like Sheet, but each label has a strip of its own above the tile, and is shortened to fit.
func TitledSheet(tiles []Tile, across int) image.Image {
	titled := make([]Tile, len(tiles))
	for i, tile := range tiles {
		size := tile.Image.Bounds().Size()
		canvas := image.NewRGBA(image.Rect(0, 0, size.X, size.Y+labelHeight))
		below := canvas.Bounds().Add(image.Pt(0, labelHeight))
		draw.Draw(canvas, below, tile.Image, tile.Image.Bounds().Min, draw.Src)
		label, labels := []rune(tile.Label), newWriter(canvas)
		for len(label) > 0 && !labels.write(image.Point{}, string(label), white) {
			label = label[:len(label)-1]
		}
		titled[i].Image = canvas
	}
	return Sheet(titled, across)
}
