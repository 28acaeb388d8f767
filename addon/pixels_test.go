package addon_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

// paintUnsaved gives the cube a saved image, and then paints on it without saving.
func paintUnsaved(t *testing.T, b *Blender, isFloat string) {
	b.User(t, "Texture",
		fmt.Sprintf(`im = D.images.new('Paint', 8, 4, alpha=True, float_buffer=%s); im.filepath_raw = %q
im.file_format = 'OPEN_EXR' if im.is_float else 'PNG'; im.save(); im.source = 'FILE'
D.materials['Material'].node_tree.nodes.new('ShaderNodeTexImage').image = im
im.pixels = [(i %% 50) / 51 for i in range(128)]`, isFloat, filepath.Join(t.TempDir(), "paint.png")))
}

const paintPixels = "[(im.name, im.size[:], im.pixels[:]) for im in D.images if im.source != 'VIEWER']"

func TestUnsavedPixelsSurviveRollbackUndoAndRedo(t *testing.T) {
	cases := map[string]string{
		"im.pixels[0] = 1":                          "~Image Paint: pixels",
		"im.pixels.foreach_set([0.2] * 128)":        "~Image Paint: pixels",
		"im.reload()":                               "pixels",
		"im.scale(2, 2)":                            "pixels",
		"im.colorspace_settings.name = 'Non-Color'": "pixels",
		"im.source = 'GENERATED'":                   "pixels",
		"D.images.remove(im)":                       "-Image Paint",
		"D.objects.remove(D.objects['Cube']); D.orphans_purge(do_recursive=True)":                "-Image Paint",
		"D.objects.remove(D.objects['Cube']); bpy.ops.outliner.orphans_purge(do_recursive=True)": "-Image Paint",
		"with C.temp_override(edit_image=im): bpy.ops.image.invert(invert_r=True)":               "pixels",
		"new = D.images.new('New', 2, 2); new.pixels = [0.4] * 16":                               "+Image New",
	}
	// Not on 4.5, which now and then crashes by itself on undoing one deletion after another. See docs/safety.md.
	Each(t, func(t *testing.T, b *Blender) {
		for _, isFloat := range []string{"False", "True"} {
			b.Reset(t)
			paintUnsaved(t, b, isFloat)
			for code, named := range cases {
				expectTakenBack(t, b, "im = D.images['Paint']\n"+code, paintPixels, named)
				b.Expect(t, "D.images['Paint'].is_dirty", "True")
			}
			Equal(t, brief(play(t, b, "D.images['Paint'].name = 'Skin'")), "~Image Skin: name")
		}
	})
}

func TestASavedImageIsCleanAgainAfterARollback(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		paintUnsaved(t, b, "False")
		b.Script(t, "D.images['Paint'].save()")
		expectTakenBack(t, b, "D.images['Paint'].pixels[0] = 1", paintPixels, "~Image Paint: pixels")
		b.Expect(t, "D.images['Paint'].is_dirty", "False")
	})
}

func TestARealCtrlZBringsBackUnsavedPixels(t *testing.T) {
	OldestAndNewestWindow(t, func(t *testing.T, b *Blender) {
		paintUnsaved(t, b, "False")
		before := b.Eval(t, paintPixels)
		play(t, b, "D.images['Paint'].pixels[0] = 1", "D.images.remove(D.images['Paint'])")
		b.Press(t, "ctrl+z")
		Eventually(t, "the paint is back", func() bool { return b.Eval(t, paintPixels) == before })
	})
}

func TestPixelsThatCannotBeKeptAreAskedAbout(t *testing.T) {
	b := Headless(t)
	paintUnsaved(t, b, "False")
	before := b.Eval(t, paintPixels)
	const limit = "runtime('undo.pixels').MAX_KEPT_BYTES = "
	b.Script(t, limit+"10")
	defer b.Script(t, limit+"8 << 30")
	u := begin(t, b.Link, "test")
	u.expect("D.images['Paint'].reload()", blenderlink.Blocked)
	b.Expect(t, paintPixels, before)
	failed := u.try(blenderlink.Call{Code: "D.images['Paint'].reload(); 1/0", Approved: true})
	Equal(t, brief(failed.Receipt), "~Image Paint: pixels")
}
