// Package picture scales, lays out and stores the images that models see.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // this and the other blank imports add formats to image.Decode
	"image/jpeg"
	"image/png"
	"os"
	"regexp"

	_ "golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"burin/agent/userpath"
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
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it is damaged (%w): save it again", err)
	}
	if decoded.Bounds().Empty() {
		return nil, errors.New("it has no pixels: save it again")
	}
	return upright(decoded, exifOrientation(data)), nil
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
	// Halving first keeps the exact filter's buffer small, which for a large photo would take hundreds of MB.
	for longerSide(source) >= 2*size {
		source = scale(draw.ApproxBiLinear, source, longerSide(source)/2)
	}
	if longerSide(source) > size {
		return scale(draw.BiLinear, source, size)
	}
	return source
}

func longerSide(picture image.Image) int { return max(picture.Bounds().Dx(), picture.Bounds().Dy()) }

// scale returns a copy whose longer side is size.
func scale(filter draw.Scaler, source image.Image, size int) image.Image {
	sides := source.Bounds().Size().Mul(size).Div(longerSide(source))
	scaled := image.NewRGBA(image.Rect(0, 0, max(1, sides.X), max(1, sides.Y)))
	filter.Scale(scaled, scaled.Bounds(), source, source.Bounds(), draw.Src, nil)
	return scaled
}

// eightBit keeps the PNG encoder from writing 16 bits per channel, as it would for a decoded JPEG.
func eightBit(picture image.Image) image.Image {
	switch picture.(type) {
	case *image.RGBA, *image.NRGBA:
		return picture
	}
	converted := image.NewRGBA(picture.Bounds())
	draw.Draw(converted, converted.Bounds(), picture, picture.Bounds().Min, draw.Src)
	return converted
}

// PNG encodes a picture, quickly rather than tightly.
func PNG(picture image.Image) ([]byte, error) {
	var data bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, eightBit(picture))
	return data.Bytes(), err
}

// ReadAsJPEG returns an image file scaled to fit size, on white, without its metadata.
func ReadAsJPEG(path string, size int) ([]byte, error) {
	source, err := Read(path)
	if err != nil {
		return nil, err
	}
	small := Fit(source, size)
	var data bytes.Buffer
	opaque := image.NewRGBA(small.Bounds())
	draw.Draw(opaque, opaque.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Bounds(), small, small.Bounds().Min, draw.Over)
	err = jpeg.Encode(&data, opaque, &jpeg.Options{Quality: 88})
	return data.Bytes(), err
}

var imageName = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|webp|bmp|tiff?)$`)

// IsImageName reports whether a file of this name is likely an image that Read can decode.
func IsImageName(name string) bool { return imageName.MatchString(name) }

// Dropped returns the file if text is the path of an image, as a terminal pastes it for a dragged file.
func Dropped(text string) (path string, ok bool) {
	path = userpath.Clean(text)
	info, err := os.Stat(path)
	return path, err == nil && info.Mode().IsRegular() && imageName.MatchString(path)
}
