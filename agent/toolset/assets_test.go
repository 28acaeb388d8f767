package toolset_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

// Files cross as bytes here, as they do to a Blender with another disk.
func TestAssetsArriveWholeWithTheirCredit(t *testing.T) {
	eachAndOfficial(t, func(t *testing.T, b *bench) {
		s := withServices(t, b, true)
		found := b.call("search_assets", args{"query": "brick & mortar"})
		Contains(t, found.Text, "From Poly Haven:\n1. polyhaven:wall \"Brick Wall\", texture, 2x2 m, CC0")
		b.picture(found)
		Contains(t, b.call("search_assets", args{"source": "sketchfab", "query": "tower"}).Text, "sketchfab:abc",
			"12 faces, CC Attribution", "licence not stated")

		Contains(t, b.call("import_asset", args{"id": "polyhaven:red_sky"}).Text,
			"+ world Red Sky: from Poly Haven, by A. Maker, CC0")
		b.call("import_asset", args{"id": "polyhaven:wall", "objects": []string{"Cube"}})
		b.Expect(t,
			"sorted((n.image.name, n.image.colorspace_settings.name, "+
				"n.outputs[0].is_linked) for n in D.objects['Cube'].active_material.node_tree.nodes if n.type == "+
				"'TEX_IMAGE')",
			"[('arm.png', 'Non-Color', True), ('diffuse.png', 'sRGB', True), ('displacement.png', 'Non-Color', "+
				"True), ('nor_gl.png', 'Non-Color', True)]")
		Contains(t,
			b.call("import_asset", args{"id": "polyhaven:Crate_01", "size": 2, "location": []int{10, 0, 0}}).Text,
			"x 9.75..10.25, y -0.5..0.5, z 0..2")
		Contains(t, b.call("import_asset", args{"id": "sketchfab:abc", "location": []int{-20, 0, 0}}).Text,
			"from Sketchfab, by B. Maker, CC Attribution, https://example.test/abc")

		file := filepath.Join(t.TempDir(), "saved.blend")
		b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q, compress=False)", file))
		Must(t, os.RemoveAll(s.cache))
		Must(t, b.Link.Query(t.Context(), blenderlink.Call{
			Function:  "user.load",
			Arguments: args{"source": "bpy.ops.wm.revert_mainfile()"},
			LoadsFile: true,
		}, nil))
		b.Expect(t,
			"all(i.packed_file for i in D.images if i.source == 'FILE'), "+
				"kit.files.importing.credits().count(': from ')", "(True, 4)")
		sky := b.picture(b.call(toolset.Screenshot, args{"view": "camera", "shading": "rendered", "max_size": 48}))
		if got := share(sky, sky.Bounds(), red); got < 0.5 {
			t.Fatalf("the world lost its HDRI: only %.2f of the picture is red", got)
		}
		saved, _ := os.ReadFile(file)
		if at := strings.Index(string(saved), serviceKey); at >= 0 {
			t.Fatalf("the file holds the key at byte %d", at)
		}
	})
}

func TestLocalFilesImportAndTheirScriptsNeverRun(t *testing.T) {
	eachAndOfficial(t, func(t *testing.T, b *bench) {
		s := withServices(t, b, b.AtLeast("4"))
		b.Script(t, "C.preferences.filepaths.use_scripts_auto_execute = True")
		defer b.Script(t, "C.preferences.filepaths.use_scripts_auto_execute = False")
		for _, name := range []string{"model.glb", "scene.gltf", "model.fbx", "my model.obj", "MODEL.stl", "model.blend"} {
			result := b.call("import_asset",
				args{"path": `"` + filepath.Join(s.files, name) + `"`, "size": 1, "location": []int{0, 0, 5}})
			Contains(t, fmt.Sprint(result.Text, " steps ", result.Receipt.Steps), "z 5..6", "steps 1")
		}
		b.Expect(t,
			"[t.use_module for t in D.texts], "+
				"D.objects['my model'].active_material.node_tree.nodes.values()[-1].image.packed_file.size > 0",
			"([False], True)")
		if _, err := os.Stat(filepath.Join(s.files, "ran")); err == nil {
			t.Fatal("a driver of the imported file ran")
		}
		open := filepath.Join(t.TempDir(), "open.blend")
		b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", open))
		Contains(t, newBench(t, b.Blender).try("import_asset", args{"path": open}).Text, "is the open file")
		b.call("make_material",
			args{"image": filepath.Join(s.files, "map.png"), "objects": []string{"Cube"}, "wear": 0.2})
		b.Expect(t,
			"[kit.socket(kit.principled(D.objects['Cube'].active_material), n).is_linked for n in ('Base Color', "+
				"'Roughness', 'Normal')]", "[True, True, True]")
	})
}

func TestServiceFailuresAreNamedAndLeaveNothing(t *testing.T) {
	s := withServices(t, newBench(t, Headless(t)), false)
	s.cause("no search")
	Contains(t, s.call("search_assets", args{"query": "crate"}).Text, "1. polyhaven:Crate_01")
	Contains(t, s.call("search_assets", args{"category": "nonsense"}).Text, "Nothing was found")
	for _, c := range [][3]string{
		{"", "polyhaven:missing", "404"}, {"", "polyhaven:../x", "no asset id"}, {"corrupt", "polyhaven:wall", "checksum"}, {"huge", "polyhaven:wall", "over the limit"},
		{"escape", "polyhaven:Crate_01", "outside its own folder"}, {"escape", "sketchfab:abc", "outside its own folder"},
		{"bad key", "sketchfab:abc", "SKETCHFAB_API_KEY"}, {"forbidden", "sketchfab:abc", "403"},
	} {
		s.cause(c[0])
		Contains(t, s.try("import_asset", args{"id": c[1]}).Text, c[2])
	}
	if left, _ := filepath.Glob(filepath.Join(s.cache, "*", "*")); len(left) != 1 { // the catalogue
		t.Fatalf("the cache holds %v", left)
	}
	s.cause("")
	Contains(t, s.try("import_asset", args{"id": "polyhaven:wall", "resolution": "64k"}).Text, "[1k]")
	s.call("import_asset", args{"id": "sketchfab:abc"})
	s.cause("forbidden")
	s.call("import_asset", args{"id": "sketchfab:abc"}) // from the cache
}

func TestAJobAsksFirstAndIsNeverSubmittedTwice(t *testing.T) {
	s := withServices(t, newBench(t, Headless(t)), false)
	Contains(t, s.try("generate_model", args{"prompt": "a crate"}).Text, "a paid job on Hyper3D Rodin", "--yes")
	s.runner.SetPolicy(tool.AskNothing)
	for i, service := range []string{"rodin", "fal", "tencent", "local"} {
		order := fmt.Sprintf(`{"service": %q, "images": [%q], "size": 1}`, service, filepath.Join(s.files, "map.png"))
		s.cause("slow")
		ctx, stop := context.WithCancel(t.Context())
		stopped := s.runner.Once(ctx, chat.ToolCall{Name: "generate_model", Arguments: order},
			func(update tool.Update) {
				if update.Progress != "" {
					stop()
				}
			})
		stop()
		Contains(t, fmt.Sprint(stopped.Text, stopped.Receipt.Outside), "The job goes on",
			"sending 1 of this machine's images")
		s.cause("")
		collected := s.runner.Once(t.Context(), chat.ToolCall{Name: "generate_model", Arguments: order}, s.watch)
		Contains(t, fmt.Sprint(collected.Text, " submissions ", s.submitted), "z 0..1", "by a generative model",
			fmt.Sprint("submissions ", i+1))
	}
	for _, c := range [][3]string{
		{"refused", "rodin", "API_INSUFFICIENT_FUNDS"}, {"refused", "tencent", "AuthFailure"}, {"bad key", "fal", "FAL_KEY"}, {"", "local", "image only"},
		{"unknown", "rodin", "502"}, {"", "rodin", "outcome is unknown"},
	} {
		s.cause(c[0])
		Contains(t, s.try("generate_model", args{"service": c[1], "prompt": "a crate"}).Text, c[2])
	}
	Must(t, os.RemoveAll(s.cache))
	for _, service := range []string{"rodin", "fal", "tencent"} {
		s.cause("failed")
		Contains(t, s.try("generate_model", args{"service": service, "prompt": "a barrel"}).Text, "the job failed")
	}
}
