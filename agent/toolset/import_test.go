package toolset_test

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"burin/agent/assets"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

//go:embed testdata/import_files.py
var importFilesScript string

const triangleOBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl Tile\nf 1/1 2/1 3/1\n"

// importBench has a folder of files to import.
type importBench struct {
	*bench
	dir string
}

func (b importBench) write(name, content string) string {
	path := filepath.Join(b.dir, name)
	Must(b.t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(b.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (b importBench) read(name string) string {
	data, err := os.ReadFile(filepath.Join(b.dir, name))
	Must(b.t, err)
	return string(data)
}

// bring imports a file into a scene without objects and images.
func (b importBench) bring(name string) string {
	b.t.Helper()
	b.Script(b.t, "D.batch_remove([*D.objects, *D.images, *D.materials])")
	return b.call("import_asset", args{"path": filepath.Join(b.dir, name), "size": 2, "location": []int{5, 0, 0}}).Text
}

func (b importBench) expectPacked(names string) {
	b.t.Helper()
	b.Expect(b.t, "' '.join(sorted(bpy.path.basename(i.filepath) for i in D.images if i.packed_file))", names)
}

func zipped(files map[string]string) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, content := range files {
		entry, _ := writer.Create(name)
		_, _ = entry.Write([]byte(content))
	}
	_ = writer.Close()
	return archive.String()
}

func TestImportingWhatArtistsBring(t *testing.T) {
	EachAndOfficial(t, func(t *testing.T, blender *Blender) {
		b := importBench{newBench(t, blender), t.TempDir()}
		b.Script(t, fmt.Sprintf("from mathutils import Matrix\nfolder = %q\n%s", b.dir, importFilesScript))
		b.Reset(t)
		for _, remote := range []bool{false, true} {
			client := &assets.Client{Cache: t.TempDir(), Has: func(string) bool { return false }}
			b.runner.Tools = toolset.All(toolset.Setup{Assets: client, Remote: remote})
			b.findsTextures()
			b.opensDeliveries()
		}
		b.keepsPlaceSpeedAndSettings()
		b.keepsTheUsersPicturesOut()
		b.readsOtherFormats()
		b.namesCauses()
	})
}

func (b importBench) keepsPlaceSpeedAndSettings() {
	const (
		settings = "(s := C.scene).render.fps, s.frame_start, s.frame_end, s.frame_current, s.world.name, len(D.scenes)"
		// The lowest corner and the size of the mesh at a frame.
		box = "C.scene.frame_set(%d) or [round(v, 1) + 0 for low, high in [kit.base.measure.bounds(" +
			"[o for o in C.visible_objects if o.type == 'MESH'])] for v in (*low, max(high - low))]"
	)
	b.Script(b.t, "C.scene.render.fps, C.scene.frame_end = 30, 77")
	before := b.Eval(b.t, "("+settings+")")
	b.bring("skinned.glb")
	b.Expect(b.t, fmt.Sprintf(box, 1), "[4.0, -1.0, 0.0, 2.0]")
	moving, _ := filepath.Glob(filepath.Join(b.dir, "moving.*"))
	for _, file := range moving {
		b.t.Log(filepath.Base(file))
		b.bring(filepath.Base(file))
		b.Expect(b.t, "("+settings+")", before)
		b.Expect(b.t, fmt.Sprintf(box, 31), "[6.0, -1.0, 0.0, 2.0]") // two metres in a second
		b.Expect(b.t, fmt.Sprintf(box, 1), "[4.0, -1.0, 0.0, 2.0]")
	}
}

func (b importBench) findsTextures() {
	picture := b.read("tile.png")
	for i, c := range []struct{ mark, library, written, lies string }{
		{"", "tile.mtl", `maps\tile.png`, "model/maps/tile.png"},
		{"", "tile.mtl", `C:\Users\Ann\My Maps\TILE.PNG`, "Textures/wall/tile.png"},
		{"", "tile.mtl", "-s 1 1 1 ../elsewhere/tile.png", "elsewhere/tile.png"},
		{"\ufeff", `.\TILE.mtl`, "tile.tga", "model/tile.png"},
	} {
		folder := fmt.Sprint("textured", i, "/")
		b.write(folder+c.lies, picture)
		b.write(folder+"model/private.png", picture)
		b.write(folder+"model/tile.mtl", c.mark+"newmtl Tile\r\nmap_Kd "+c.written+"\r\nmap_Ks gone.png\r\n")
		b.write(folder+"model/wall.OBJ", c.mark+"mtllib "+c.library+"\r\n"+triangleOBJ)
		Contains(b.t, b.bring(folder+"model/wall.OBJ"), "Lost textures: gone.png.")
		b.expectPacked("tile.png")
	}
	b.write("bare/wall.obj", "mtllib gone.mtl\n"+triangleOBJ)
	Contains(b.t, b.bring("bare/wall.obj"), "there is no gone.mtl")
}

func (b importBench) opensDeliveries() {
	b.write("shop/crate.obj", triangleOBJ)
	Contains(b.t, b.bring("shop"), "Base Color: Crate_BaseColor.png",
		"Chose crate.fbx.", "crate.obj, crate_LOD1.fbx", "It had no textures")
	b.expectPacked("Crate_BaseColor.png Crate_Roughness.png")

	// The model also names a picture of the user's own, which an archive must not get.
	source := zipped(map[string]string{
		`Wall\wall.obj`: "mtllib wall.mtl\n" + triangleOBJ,
		`Wall\wall.mtl`: "newmtl Tile\nmap_Kd red.png\nmap_Ks " + filepath.Join(b.dir, "tile.png"),
	})
	download := map[string]string{
		"source/w.zip":     source,
		"textures/red.png": b.read("tile.png"),
		"__MACOSX/._a.glb": "x",
	}
	b.write("wall.ZIP", zipped(download))
	for name, content := range download {
		b.write("unpacked/"+name, content)
	}
	for _, name := range []string{"wall.ZIP", "unpacked"} {
		Contains(b.t, b.bring(name), "Wall/wall.obj.", "Lost textures: tile.png")
		b.expectPacked("red.png")
	}
	b.write("stool.zip", zipped(map[string]string{"scene.obj": "o stool\n" + triangleOBJ + "o leg\n" + triangleOBJ}))
	Contains(b.t, b.bring("stool.zip"), "Imported as stool.\n")
	b.write(
		"maps.zip",
		zipped(map[string]string{"Oak_Color.png": b.read("tile.png"), "Oak.mtlx": "x", "Oak.usdc": "x"}),
	)
	b.bring("maps.zip")
	b.expectPacked("Oak_Color.png")
}

func (b importBench) keepsTheUsersPicturesOut() {
	const gltf = `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
		"accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"}],
		"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
		"textures": [{"source": 0}], "images": [{"uri": %q}]}`
	b.write("nosy.zip", zipped(map[string]string{"a.gltf": fmt.Sprintf(gltf, filepath.Join(b.dir, "tile.png"))}))
	Contains(b.t, b.bring("nosy.zip"), "Lost textures: tile.png")
	b.Expect(b.t, "[i.name for i in D.images if i.size[0]]", "[]")
}

func (b importBench) readsOtherFormats() {
	for name, content := range map[string]string{
		"scan.PLY": "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" +
			"element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
		"logo.Svg": `<svg xmlns="http://www.w3.org/2000/svg"><rect width="10" height="10"/></svg>`,
	} {
		b.write(name, content)
		Contains(b.t, b.bring(name), "x 4..6, y -1..1")
	}
	b.write("walk.bvh", "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n"+
		"End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 3\nFrame Time: 0.5\n0 0 0\n1 0 0\n2 0 0\n")
	b.bring("walk.bvh")
	b.Expect(b.t, "D.objects['walk armature'].animation_data.action.frame_range[:]", "(1.0, 31.0)")
	if b.Eval(b.t, "'collada_import' in dir(bpy.ops.wm)") == "True" {
		b.Script(
			b.t,
			fmt.Sprintf("bpy.ops.mesh.primitive_cube_add()\nbpy.ops.wm.collada_export(filepath=%q, selected=True)",
				filepath.Join(b.dir, "cube.dae")),
		)
		Contains(b.t, b.bring("cube.dae"), "z 0..2")
	}
}

func (b importBench) namesCauses() {
	deep := zipped(map[string]string{"a.obj": triangleOBJ})
	for range 3 {
		deep = zipped(map[string]string{"inner.zip": deep})
	}
	for _, c := range [][3]string{
		{"parts.gltf", strings.Replace(b.read("skinned.glb")[20:200], "{", "", 1), "could not import parts.gltf"},
		{"cut.fbx", b.read("moving.FBX")[:900], "cut.fbx"},
		{"broken.svg", "<svg", "broken.svg"},
		{"page.obj", "<html>", "no objects in page.obj"},
		{"page.blend", "<html>", "could not import page.blend"},
		{"scene.max", "x", "has no importer for scene.max"},
		{"empty.stl", "", "is empty"},
		{"cut.zip", "PK", "cannot open cut.zip"},
		{"deep.zip", deep, "nested more than 3 deep"},
		{"notes.zip", zipped(map[string]string{"a.max": "x"}), "no model and no images, only a.max"},
		{"out.zip", zipped(map[string]string{`..\a.obj`: "x"}), "outside its own folder"},
	} {
		before := b.Scene(b.t)
		result := b.try("import_asset", args{"path": b.write(c[0], c[1])})
		Contains(b.t, result.Text, c[2])
		if result.Status == tool.OK || len(result.Text) > 500 || b.Scene(b.t) != before {
			b.t.Errorf("%s did not fail briefly and cleanly: %s", c[0], result.Text)
		}
	}
}
