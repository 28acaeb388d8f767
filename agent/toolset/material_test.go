package toolset_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	. "burin/blenderlink/blendertest"
)

type mapColours = map[string]color.NRGBA

// writeMaps makes a folder of plain pictures.
func writeMaps(t *testing.T, colours mapColours) string {
	folder := t.TempDir()
	for name, colour := range colours {
		plain := image.NewNRGBA(image.Rect(0, 0, 4, 4))
		draw.Draw(plain, plain.Bounds(), image.NewUniform(colour), image.Point{}, draw.Src)
		path := filepath.Join(folder, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		file, err := os.Create(path)
		Must(t, err)
		Must(t, png.Encode(file, plain))
		Must(t, file.Close())
	}
	return folder
}

func opaque(r, g, b uint8) color.NRGBA { return color.NRGBA{r, g, b, 255} }

// checkGLB exports the scene and compares the first pixel of the material's textures. None stands for any value.
const checkGLB = `import json, struct, numpy
vars(numpy).setdefault('bool', bool)
bpy.ops.export_scene.gltf(filepath=folder + '/out.glb')
data = open(folder + '/out.glb', 'rb').read()
length = struct.unpack_from('<I', data, 12)[0]
gltf, binary = json.loads(data[20:20 + length]), data[28 + length:]
slots = gltf['materials'][0] | gltf['materials'][0]['pbrMetallicRoughness']
for slot, wanted in expected.items():
    view = gltf['bufferViews'][gltf['images'][gltf['textures'][slots[slot + 'Texture']['index']]['source']]['bufferView']]
    with open(f'{folder}/{slot}.out', 'wb') as file:
        file.write(binary[view.get('byteOffset', 0):][:view['byteLength']])
    got = [round(value * 255) for value in D.images.load(file.name).pixels[:4]]
    assert all(b is None or abs(a - b) <= 2 for a, b in zip(got, wanted)), (slot, got, wanted)`

func TestTextureSets(t *testing.T) {
	eachAndOfficial(t, func(t *testing.T, b *bench) {
		makeFrom := func(folder, name string) string {
			b.Reset(t)
			return b.call("make_material", args{"image": folder, "objects": []string{"Cube"}, "name": name}).Text
		}
		exportHolds := func(expected string) {
			t.Helper()
			b.Script(t, fmt.Sprintf("folder, expected = %q, dict(%s)\n%s", t.TempDir(), expected, checkGLB))
		}

		Contains(t, makeFrom(writeMaps(t, mapColours{
			"textures/Oak_COL_2K_METALNESS.png":       opaque(200, 100, 50),
			"textures/Oak_AO_2K_METALNESS.png":        opaque(180, 180, 180),
			"textures/Oak_METALNESS_2K_METALNESS.png": opaque(30, 30, 30),
			"textures/Oak_GLOSS_2K_METALNESS.png":     opaque(55, 55, 55),
			"textures/Oak_NRM_DX_2K_METALNESS.png":    opaque(128, 100, 250),
			"textures/Oak_EMISSIVE_2K_METALNESS.png":  opaque(0, 0, 90),
			"textures/Oak_OPACITY_2K_METALNESS.png":   opaque(120, 120, 120),
			"Oak_Preview1.png":                        opaque(0, 0, 0),
		}), "Oak"), "Base Color: Oak_COL_2K_METALNESS.png", "(gloss, inverted)", "Oak_Preview1.png (preview)")
		exportHolds("baseColor=(200, 100, 50, 120), occlusion=(180,), metallicRoughness=(None, 200, 30), " +
			"normal=(128, 155, 250), emissive=(0, 0, 90)")

		twoSets := writeMaps(t, mapColours{
			"Metal_Plate_Color.png":   opaque(10, 20, 30),
			"Metal_Plate_MaskMap.png": {255, 153, 0, 51},
			"Rough_Wood_RMA.png":      opaque(210, 20, 140),
		})
		Contains(t, makeFrom(twoSets, "Plate"), "Rough_Wood_RMA.png (another set; name='rough wood' chooses it)")
		exportHolds("baseColor=(10, 20, 30), occlusion=(153,), metallicRoughness=(None, 204, 255)")
		Contains(t, makeFrom(twoSets, "rough wood"), "Roughness: Rough_Wood_RMA.png (channel R)", "no colour map")
		exportHolds("occlusion=(140,), metallicRoughness=(None, 210, 20)")

		tiled := writeMaps(t, mapColours{
			"Body_BaseColor.1001.png":      opaque(255, 0, 0),
			"Body_BaseColor.1002.png":      opaque(0, 255, 0),
			"Body_Normal_DirectX.1002.png": opaque(128, 128, 255),
		})
		Contains(t, makeFrom(tiled, "Body"), "UDIM tiles 1001, 1002")
		b.Expect(t, "[([t.number for t in i.tiles], len(i.packed_files)) for i in D.images if i.source == 'TILED']",
			"[([1001, 1002], 2), ([1002], 1)]")
		b.Expect(t, "kit.delivery.portability.loses_look('Body')", "['color', 'normal']")

		photos := writeMaps(t, mapColours{"holiday.png": opaque(1, 2, 3)})
		Contains(t, b.try("make_material", args{"image": photos}).Text, "no maps (holiday.png)")
	})
}
