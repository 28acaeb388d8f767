// Package picture scales, lays out and stores the images that models see.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"regexp"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // references and thumbnails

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

// PNG encodes a picture, quickly rather than tightly. Without the copy, a decoded JPEG would get 16 bits per channel.
func PNG(picture image.Image) ([]byte, error) {
	var data bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, imaging.Clone(picture))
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
	opaque := imaging.Overlay(
		imaging.New(small.Bounds().Dx(), small.Bounds().Dy(), color.White),
		small,
		image.Point{},
		1,
	)
	err = jpeg.Encode(&data, opaque, &jpeg.Options{Quality: 88})
	return data.Bytes(), err
}

var imageName = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|webp|bmp|tiff?)$`)

// Dropped returns the file if text is the path of an image, as a terminal pastes it for a dragged file.
func Dropped(text string) (path string, ok bool) {
	path = userpath.Clean(text)
	info, err := os.Stat(path)
	return path, err == nil && info.Mode().IsRegular() && imageName.MatchString(path)
}
