package assets

import (
	"slices"
	"strings"
	"testing"
)

func FuzzMentions(f *testing.F) {
	f.Add([]byte("map_Kd -s 1 1 1 my maps\\tile.PNG\r\n\x00//a.jpeg."))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, text := range mentions(data) {
			for _, ending := range endings(text) {
				if !strings.HasSuffix(text, ending) || !strings.Contains(ending, ".") {
					t.Fatalf("%q is no file's name at the end of %q", ending, text)
				}
			}
		}
		gltfParts("a.glb", data)
	})
}

func TestAGLTFNamesItsPartsAsURLs(t *testing.T) {
	got := gltfParts("a.GLTF", []byte(`{"buffers": [{"uri": "a%20b.bin"}], "images": [{"uri": "t\\100%.png"}, {}]}`))
	if !slices.Equal(got, []string{"a b.bin", "t/100%.png"}) {
		t.Fatal(got)
	}
}
