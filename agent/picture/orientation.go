package picture

import (
	"bytes"
	"encoding/binary"
	"image"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// upright turns and mirrors a photo as its EXIF orientation, from 1 to 8, asks.
func upright(photo image.Image, orientation int) image.Image {
	size := photo.Bounds().Size()
	width, height := float64(size.X), float64(size.Y)
	transform, needed := map[int]f64.Aff3{
		2: {-1, 0, width, 0, 1, 0},       // mirror left and right
		3: {-1, 0, width, 0, -1, height}, // half a turn
		4: {1, 0, 0, 0, -1, height},      // mirror top and bottom
		5: {0, 1, 0, 1, 0, 0},            // mirror along the falling diagonal
		6: {0, -1, height, 1, 0, 0},      // a quarter turn clockwise
		7: {0, -1, height, -1, 0, width}, // mirror along the rising diagonal
		8: {0, 1, 0, -1, 0, width},       // a quarter turn anticlockwise
	}[orientation]
	if !needed {
		return photo
	}
	if orientation >= 5 {
		size.X, size.Y = size.Y, size.X
	}
	turned := image.NewRGBA(image.Rectangle{Max: size})
	draw.NearestNeighbor.Transform(turned, transform, photo, photo.Bounds(), draw.Src, nil)
	return turned
}

// exifOrientation returns the orientation stored in a JPEG file, or 0 if it has none that can be read.
func exifOrientation(file []byte) int {
	const exifMarker, pixelsMarker = 0xE1, 0xDA
	rest, isJPEG := bytes.CutPrefix(file, []byte{0xFF, 0xD8})
	// Each segment is 0xFF, a marker, and a length that counts its own two bytes.
	for isJPEG && len(rest) >= 4 && rest[0] == 0xFF && rest[1] != pixelsMarker {
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			return 0
		}
		if tiff, isExif := bytes.CutPrefix(rest[4:end], []byte("Exif\x00\x00")); isExif && rest[1] == exifMarker {
			return orientationTag(tiff)
		}
		rest = rest[end:]
	}
	return 0
}

// orientationTag searches the first directory of EXIF data, which is laid out as a TIFF file.
func orientationTag(tiff []byte) int {
	const headerSize, entrySize, valueOffset, tag = 8, 12, 8, 0x0112
	if len(tiff) < headerSize {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if bytes.HasPrefix(tiff, []byte("II")) {
		order = binary.LittleEndian
	}
	directory := int64(order.Uint32(tiff[4:]))
	if directory+2 > int64(len(tiff)) {
		return 0
	}
	count, entries := order.Uint16(tiff[directory:]), tiff[directory+2:]
	for ; count > 0 && len(entries) >= entrySize; count-- {
		if order.Uint16(entries) == tag {
			return int(order.Uint16(entries[valueOffset:]))
		}
		entries = entries[entrySize:]
	}
	return 0
}
