package toolset_test

import (
	_ "embed"
	"flag"
	"fmt"
	"strings"
	"testing"

	. "burin/blenderlink/blendertest"
)

var presetCount = flag.Int("presets", 3, "how many material presets to take through a GLB; 0 for all")

//go:embed testdata/baking.py
var bakingChecks string

func TestUnwrapReduceAndBake(t *testing.T) {
	operate(t, bakingChecks+"check_unwrap(); check_reduce(); check_bake(); check_bake_from_source()")
}

func TestPresetsKeepTheirLookThroughAGLB(t *testing.T) {
	operate(t, bakingChecks+fmt.Sprintf("check_presets(%d)", *presetCount))
}

func TestAScriptThatExportsIsToldWhichLooksAreLost(t *testing.T) {
	const export = `
import tempfile
with tempfile.TemporaryDirectory() as folder:
    bpy.ops.wm.obj_export(filepath=folder + "/chosen.obj", export_selected_objects=True)
`
	eachAndOfficial(t, func(t *testing.T, b *bench) {
		b.python(operateChecks + `
for words in ("dark polished oak", "glass", "marble"):
    cube(words, material=words).select_set(words != "marble")`)
		want := "Dark polished oak (color, roughness, metal, normal). Use export_asset"
		if text := b.python(export).Text; !strings.Contains(text, "exported file: "+want) {
			t.Errorf("want %q in: %s", want, text)
		}
		if text := b.python("kit.bake(C.selected_objects, 16)" + export).Text; strings.Contains(text, "their look") {
			t.Errorf("baked materials keep their look, but: %s", text)
		}
	})
}

func TestABakeInAWindowIsOneUndoStep(t *testing.T) {
	b := newBench(t, Window(t))
	b.python(`D.meshes["Cube"].uv_layers.remove(D.meshes["Cube"].uv_layers[0]); kit.material("oak", "Cube")`)
	const state = `(C.scene.name, C.scene.render.engine, C.mode, C.object.name, len(D.scenes), len(D.objects))`
	const look = `(C.object.active_material.name, len(C.object.data.uv_layers), sum(bool(i.packed_file) for i in D.images))`
	before := b.Eval(t, state)
	b.python(`kit.bake("Cube", 32)`)
	b.Expect(t, state, before)
	b.Expect(t, look, "('Cube baked', 1, 3)")
	b.Press(t, "ctrl+z")
	Eventually(t, "the bake is undone", func() bool { return b.Eval(t, look) == "('Oak', 0, 0)" })
}
