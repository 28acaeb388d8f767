package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"slices"
	"testing"
)

// photo is a JPEG file of 64 by 32 pixels, black but for its top left corner.
func photo(t testing.TB, order binary.AppendByteOrder, orientation uint16) []byte {
	pixels := image.NewGray(image.Rect(0, 0, 64, 32))
	draw.Draw(pixels, image.Rect(0, 0, 16, 16), image.White, image.Point{}, draw.Src)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, pixels, nil); err != nil {
		t.Fatal(err)
	}
	exif := []byte("Exif\x00\x00MM")
	if order == binary.LittleEndian {
		exif = []byte("Exif\x00\x00II")
	}
	exif = order.AppendUint32(order.AppendUint16(exif, 42), 8)
	// Two entries: the camera's maker, left empty, and the orientation.
	for _, word := range []uint16{2, 0x010F, 2, 0, 0, 0, 0, 0x0112, 3} {
		exif = order.AppendUint16(exif, word)
	}
	exif = append(order.AppendUint16(order.AppendUint32(exif, 1), orientation), 0, 0)
	comment := []byte{0xFF, 0xFE, 0, 4, 'h', 'i'}
	header := []byte{0xFF, 0xE1, 0, byte(len(exif) + 2)}
	return slices.Concat(file.Bytes()[:2], comment, header, exif, file.Bytes()[2:])
}

func TestPhotosAreTurnedUpright(t *testing.T) {
	wide, tall := image.Pt(64, 32), image.Pt(32, 64)
	for orientation, want := range map[uint16]struct{ size, white image.Point }{
		1: {wide, image.Pt(0, 0)}, 2: {wide, image.Pt(63, 0)}, 3: {wide, image.Pt(63, 31)}, 4: {wide, image.Pt(0, 31)},
		5: {tall, image.Pt(0, 0)}, 6: {tall, image.Pt(31, 0)}, 7: {tall, image.Pt(31, 63)}, 8: {tall, image.Pt(0, 63)},
		99: {wide, image.Pt(0, 0)},
	} {
		for _, order := range []binary.AppendByteOrder{binary.BigEndian, binary.LittleEndian} {
			got, err := Decode(photo(t, order, orientation))
			if err != nil {
				t.Fatal(err)
			}
			corner := color.GrayModel.Convert(got.At(want.white.X, want.white.Y)).(color.Gray)
			if got.Bounds().Size() != want.size || corner.Y < 200 {
				t.Errorf(
					"orientation %d, %v: bounds %v, corner %v; want %v",
					orientation,
					order,
					got.Bounds(),
					corner,
					want,
				)
			}
		}
	}
}

func TestFitKeepsTheShapeAndAveragesFineDetail(t *testing.T) {
	stripes := image.NewGray(image.Rect(0, 0, 1600, 400))
	for i := 0; i < len(stripes.Pix); i += 2 {
		stripes.Pix[i] = 255
	}
	small := Fit(stripes, 120)
	middle := color.GrayModel.Convert(small.At(60, 15)).(color.Gray)
	if small.Bounds().Size() != image.Pt(120, 30) || middle.Y < 120 || middle.Y > 135 {
		t.Errorf("got bounds %v and grey %v, want 120 by 30 and about 127", small.Bounds(), middle)
	}
	if got := Fit(image.NewGray(image.Rect(0, 0, 1, 999)), 10).Bounds().Size(); got != image.Pt(1, 10) {
		t.Errorf("a thin picture became %v", got)
	}
}

func FuzzExifOrientation(f *testing.F) {
	f.Add(photo(f, binary.BigEndian, 6)[:60])
	f.Fuzz(func(t *testing.T, file []byte) {
		if got := exifOrientation(file); got != 0 && !bytes.Contains(file, []byte("Exif")) {
			t.Fatalf("orientation %d in a file without EXIF data", got)
		}
	})
}
