// Package picture scales, lays out and stores the images that models see.
package picture

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/disintegration/imaging"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
	_ "golang.org/x/image/webp" // references and thumbnails

	"burin/agent/chat"
	"burin/agent/userpath"
	"burin/blenderlink"
)

// Limits on an image that is read, and the longer side of a reference as the model gets it.
const (
	maxPixels     = 120_000_000
	maxFileBytes  = 100 << 20
	referenceSize = 1280
	// MaxReferences is how many references may go with one prompt.
	MaxReferences = 8
)

// Decode reads PNG, JPEG, GIF, WebP, BMP or TIFF, and turns a photo upright.
func Decode(data []byte) (image.Image, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, errors.New("it is not a PNG, JPEG, GIF, WebP, BMP or TIFF image: convert it to one")
	}
	if config.Width*config.Height > maxPixels {
		return nil, fmt.Errorf("it has over %d megapixels: scale it down", maxPixels/1_000_000)
	}
	return imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true))
}

// Read decodes an image file.
func Read(path string) (image.Image, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s (%w): check the path", path, errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, fmt.Errorf("cannot use %s: give an image file of at most %d MB", path, maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoded, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", path, err)
	}
	return decoded, nil
}

// Fit scales an image down until its longer side is at most size.
func Fit(source image.Image, size int) image.Image {
	if max(source.Bounds().Dx(), source.Bounds().Dy()) <= size {
		return source
	}
	return imaging.Fit(source, size, size, imaging.Linear)
}

// PNG encodes a picture, quickly rather than tightly.
func PNG(picture image.Image) ([]byte, error) {
	var data bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, picture)
	return data.Bytes(), err
}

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
	sheet := image.NewRGBA(image.Rect(0, 0, cell.X*across, cell.Y*((len(tiles)+across-1)/across)))
	draw.Draw(sheet, sheet.Bounds(), image.Black, image.Point{}, draw.Src)
	for i, tile := range tiles {
		corner := image.Pt(i%across*cell.X, i/across*cell.Y)
		// One pixel stays black, as a line between tiles.
		draw.Draw(sheet, image.Rectangle{corner, corner.Add(cell).Sub(image.Pt(1, 1))}, tile, tile.Bounds().Min, draw.Over)
		pen := font.Drawer{Dst: sheet, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(corner.X+4, corner.Y+13)}
		plate := image.Rect(0, 0, pen.MeasureString(tile.Label).Ceil()+8, 17).Add(corner)
		draw.Draw(sheet, plate, image.Black, image.Point{}, draw.Src)
		pen.DrawString(tile.Label)
	}
	return sheet
}

// Store is a folder of pictures, each named by its content.
type Store struct {
	Dir string
	// Keep is how long a picture stays; zero means for as long as a conversation needs it.
	Keep time.Duration
}

// Save stores a picture as a PNG file.
func (s Store) Save(picture image.Image) (chat.Image, error) {
	data, err := PNG(picture)
	if err != nil {
		return chat.Image{}, err
	}
	return s.SavePNG(data)
}

// SavePNG stores a PNG file as it is.
func (s Store) SavePNG(data []byte) (chat.Image, error) { return s.write(data, "png") }

// Attach stores a scaled copy of the user's image, without its metadata.
func (s Store) Attach(path string) (chat.Image, error) {
	data, err := ReadAsJPEG(path, referenceSize)
	if err != nil {
		return chat.Image{}, err
	}
	return s.write(data, "jpeg")
}

// ReadAsJPEG returns an image file scaled to fit size, on white, without its metadata.
func ReadAsJPEG(path string, size int) ([]byte, error) {
	source, err := Read(path)
	if err != nil {
		return nil, err
	}
	small := Fit(source, size)
	var data bytes.Buffer
	opaque := imaging.Overlay(imaging.New(small.Bounds().Dx(), small.Bounds().Dy(), color.White), small, image.Point{}, 1)
	err = jpeg.Encode(&data, opaque, &jpeg.Options{Quality: 88})
	return data.Bytes(), err
}

func (s Store) write(data []byte, format string) (chat.Image, error) {
	sum := sha256.Sum256(data)
	path := filepath.Join(s.Dir, fmt.Sprintf("%x.%s", sum[:10], format))
	if s.Keep > 0 {
		blenderlink.Prune(s.Dir, s.Keep)
	}
	if err := errors.Join(os.MkdirAll(s.Dir, 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		return chat.Image{}, fmt.Errorf("cannot store the picture (%w): free some disk space", err)
	}
	return chat.Image{Path: path, MIME: "image/" + format}, nil
}

var imageName = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|webp|bmp|tiff?)$`)

// Dropped returns the file if text is the path of an image, as a terminal pastes it for a dragged file.
func Dropped(text string) (path string, ok bool) {
	path = userpath.Clean(text)
	info, err := os.Stat(path)
	return path, err == nil && info.Mode().IsRegular() && imageName.MatchString(path)
}
