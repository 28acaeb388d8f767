package toolset_test

import (
	"fmt"
	"image/color"
	"path/filepath"
	"testing"

	"burin/agent/picture"
	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

// The driver is Python that Blender runs only with the user's permission.
const drivenCube = `
D.objects['Cube'].driver_add('location', 1).driver.expression = "len(__import__('os').__name__)"
`

// A script that was run by hand has left a function for this driver.
const drivenLight = `
STRENGTH = 300
def power(n): return STRENGTH * math.sqrt(len(D.objects)) + (power(n - 1) if n else 0)
bpy.app.driver_namespace['power'] = power
D.lights['Light'].driver_add('energy').driver.expression = 'power(2)'
`

const paintedCubeAndBakedCloth = `
image = D.images.new('Paint', 4, 4); image.pixels = [0, 1, 0, 1] * 16
tree = D.materials['Material'].node_tree
texture = tree.nodes.new('ShaderNodeTexImage'); texture.image = image
tree.links.new(texture.outputs[0], tree.nodes['Principled BSDF'].inputs[0])
bpy.ops.mesh.primitive_grid_add(x_subdivisions=3, y_subdivisions=3, size=3, location=(0, -1, 3))
cache = C.object.modifiers.new('Cloth', 'CLOTH').point_cache
cache.frame_end = 12; cache.use_disk_cache = True
with C.temp_override(point_cache=cache): bpy.ops.ptcache.bake(bake=True)
C.scene.frame_set(12)
`

func TestARenderIsThePictureThatBlenderItselfGives(t *testing.T) {
	eachAndOfficial(t, func(t *testing.T, b *bench) {
		folder := t.TempDir()
		file := filepath.Join(folder, "a.blend")
		own := filepath.Join(folder, "own.png")
		ours := filepath.Join(folder, "ours.png")
		b.Script(t, quickCycles+drivenCube+fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", file))
		for _, allowed := range []string{"True", "False"} {
			source := fmt.Sprintf("bpy.ops.wm.open_mainfile(filepath=%q, use_scripts=%s)", file, allowed)
			load := blenderlink.Call{Function: "user.load", Arguments: args{"source": source}, LoadsFile: true}
			Must(t, b.Link.Query(t.Context(), load, nil))
			b.Script(t, drivenLight+paintedCubeAndBakedCloth)
			b.Expect(t, "D.objects['Cube'].location.y == 2", allowed)
			b.call("render", args{"path": ours + allowed + ".png"})
			b.Script(t, fmt.Sprintf(`import _cycles; C.scene.cycles.use_denoising &= bool(_cycles.with_openimagedenoise)
C.scene.render.filepath = %q; bpy.ops.render.render(write_still=True)`, own))
			if differing := differingPixels(t, own, ours+allowed+".png"); differing > 0 {
				t.Fatalf("with scripts allowed = %s, %d pixels differ", allowed, differing)
			}
		}
	})
}

func differingPixels(t *testing.T, first, second string) (count int) {
	a, err := picture.Read(first)
	Must(t, err)
	b, err := picture.Read(second)
	Must(t, err)
	for y := range a.Bounds().Dy() {
		for x := range a.Bounds().Dx() {
			if color.NRGBAModel.Convert(a.At(x, y)) != color.NRGBAModel.Convert(b.At(x, y)) {
				count++
			}
		}
	}
	return count
}
