package toolset_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"burin/agent/chat"
	"burin/agent/tool"
	. "burin/blenderlink/blendertest"
	"burin/blenderlink/blendertest/judge"
)

// A prop far from the origin, turned, scaled and mirrored, with a procedural material, a curve and instances.
const untidyProp = `
D.objects.remove(D.objects['Cube'])
body = kit.add('sphere', 'Body', (5, 3, 2), 1, material='dark polished oak')
body.scale = (-2, 1, 1); body.rotation_euler.z = math.pi / 2
bpy.ops.curve.primitive_bezier_circle_add(radius=.3, location=(5, 3, 2.4)); C.object.data.bevel_depth = .05
studs = D.collections.new('Studs'); studs.objects.link(D.objects.new('Stud', D.meshes['Cube']))
bpy.ops.object.collection_instance_add(collection='Studs', location=(5, 2.2, 2.3)); C.object.scale = (.1, .1, .1)
`

// A skinned tube with a keyed shape key under a Subdivision modifier, and a keyed bone.
const animatedWorm = `
D.objects.remove(D.objects['Cube'])
worm = kit.sweep('Worm', [(2, 0, 0), (2, .1, 1), (2, 0, 2)], .2, material='red plastic')
rig = kit.bones('Rig', [(2, 0, 0), (2, 0, 1), (2, 0, 2)], 'a b', skin=worm)
worm.shape_key_add(name='Basis'); fat = worm.shape_key_add(name='Fat')
for point in fat.data: point.co.y *= 2
for frame, value in (1, 0), (10, 1): fat.value = value; fat.keyframe_insert('value', frame=frame)
worm.modifiers.new('Smooth', 'SUBSURF').levels = 1
with C.temp_override(object=worm): bpy.ops.object.modifier_move_to_index(modifier='Smooth', index=0)
kit.keys(rig, rx={1: 0, 10: 45}, bone='b')
C.scene.frame_end = 10; C.scene.frame_set(1)
`

// export fails the test if anything is lost, or if the file looks unlike its source.
func (b *bench) export(arguments args) tool.Result {
	b.t.Helper()
	result := b.call("export_asset", arguments)
	b.t.Log(result.Text)
	figure := regexp.MustCompile(`differ by ([\d.]+)%`).FindStringSubmatch(result.Text)
	if percent, _ := strconv.ParseFloat(figure[1], 64); percent > 5 || strings.Contains(result.Text, "\n? ") {
		b.t.Errorf("the file is not faithful:\n%s", result.Text)
	}
	return result
}

func nearly(t *testing.T, got, want [3]float64) {
	t.Helper()
	for axis := range got {
		if math.Abs(got[axis]-want[axis]) > 0.03*math.Abs(want[axis])+0.02 {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestAGameAssetKeepsItsLookWithinItsBudget(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(untidyProp)
		path := filepath.Join(t.TempDir(), "new folder", "Prop.GLB")
		b.leavesNoTrace(func() {
			result := b.export(args{"path": path, "triangles": 900, "texture_size": 64, "lods": []int{300}})
			Equal(t, b.picture(result).Bounds().Dx(), 512)
		})
		full, lesser := judge.GLTF(t, path), judge.GLTF(t, filepath.Join(filepath.Dir(path), "Prop_LOD1.glb"))
		if full.Triangles > 900 || full.Triangles < 800 || lesser.Triangles > 300 || lesser.Images < 2 {
			t.Fatalf("the file holds %+v, and its LOD %+v", full, lesser)
		}
		shape := judge.Mesh(t, path)
		nearly(t, shape.Low, [3]float64{-0.5, 0, -1})
		nearly(t, shape.Size, [3]float64{1, 1, 2})
	})
}

func TestLinkedCopiesShareABakeIfTheirModifiersAgree(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(`
D.objects.remove(D.objects['Cube'])
bolt = kit.add('cube', 'Bolt', material='oak'); kit.modifier(bolt, 'BEVEL', width=.05, segments=3)
kit.repeat(bolt, 10, step=(3, 0, 0))[-1].modifiers['Bevel'].width = .2`)
		path := filepath.Join(t.TempDir(), "bolts.glb")
		result := b.export(args{"path": path, "triangles": 900, "texture_size": 32})
		Contains(t, result.Text, "in 10 parts", "Materials: Bolt baked, Bolt.009 baked\n")
	})
}

func TestARigItsShapeKeysAndItsClipsSurvive(t *testing.T) {
	b, path := newBench(t, Headless(t)), filepath.Join(t.TempDir(), "worm")
	b.python(animatedWorm + `
rig.pose.bones['a'].keyframe_insert('location', frame=1)
rig.pose.bones['a'].location.y = 1; rig.pose.bones['a'].keyframe_insert('location', frame=10); C.scene.frame_set(1)
kit.attach(kit.add('cube', 'Hat', (2, 0, 2.2), .3), rig, bone='b')
rig.scale = (.5, .5, .5); rig.rotation_euler.z = 1`)
	text := b.export(args{"path": path + ".glb", "objects": []string{"Rig"}, "texture_size": 32}).Text
	Contains(t, text, "Bones: 2", "Shape keys: Fat", "Clips: ")
	if found := judge.GLTF(t, path+".glb"); !found.HasSkins || !found.HasMorphTargets || found.Animations == 0 {
		t.Fatalf("the file holds %+v", found)
	}
	text = b.export(args{"path": path + ".fbx", "engine": "unreal", "texture_size": 32}).Text
	Contains(t, text, "centimetres, with Z up", "roughness 32x32")
	if found := judge.Assimp(t, path+".fbx"); found.Bones != 2 || found.Animations == 0 {
		t.Fatalf("the file holds %d bones and %d clips", found.Bones, found.Animations)
	}
	b.python("path = " + strconv.Quote(path+".glb") + `
def travel(obj):
    spots = []
    for frame in 1, 10:
        C.scene.frame_set(frame); spots.append(sum(kit.bounds(obj), Vector()) / 2)
    return spots[1] - spots[0]
D.objects['Worm'].data.shape_keys.animation_data_clear()  # the importer plays only the first clip
import numpy; vars(numpy).setdefault('bool', bool)  # for Debian's Blender 3.4
bpy.ops.import_scene.gltf(filepath=path)
copies = {bool(obj.data.shape_keys): obj for obj in C.selected_objects if obj.type == 'MESH'}
for name in 'Hat', 'Worm':
    source, copy = travel(name), travel(copies[name == 'Worm'])
    assert source.length > .3 and (source - copy).length < .01, (name, source, copy)
assert D.objects['Rig.001'].scale[:] == (1, 1, 1)`)
}

func TestAPrintIsOneSolidInMillimetres(t *testing.T) {
	b, path := newBench(t, Headless(t)), filepath.Join(t.TempDir(), "part.stl")
	b.python(`C.scene.unit_settings.scale_length = 0.01
kit.faces(kit.box('Open', (0, -.5, 0), (3, .5, .5)), facing='right').delete()`)
	Contains(t, b.export(args{"path": path}).Text, "40 x 20 x 20 mm", "closed holes in Open", "print ", "1 shell")
	found := judge.Mesh(t, path)
	if !found.IsSolid() || found.Shells != 1 || math.Abs(found.Volume-9000) > 1 {
		t.Fatalf("the file holds %+v", found)
	}
	nearly(t, found.Low, [3]float64{-20, -10, 0})
}

func TestUSDIsWrittenWhereBlenderCan(t *testing.T) {
	EachAndOfficial(t, func(t *testing.T, blender *Blender) {
		b, path := newBench(t, blender), filepath.Join(t.TempDir(), "box.usda")
		if b.Eval(t, "bpy.app.build_options.usd") == "False" {
			Contains(t, b.try("export_asset", args{"path": path}).Text, "cannot write .usda", ".glb .gltf .fbx")
			return
		}
		b.python("kit.material('brick', 'Cube')")
		b.export(args{"path": path, "texture_size": 256, "engine": "unity"})
		found := judge.USD(t, path)
		if found.Triangles != 12 || found.UpAxis != "Y" || len(found.Textures) == 0 || len(found.Missing) > 0 {
			t.Fatalf("the file holds %+v", found)
		}
	})
}

func TestNoFileIsReplacedUnaskedAndLossesAreNamed(t *testing.T) {
	b, folder := newBench(t, Headless(t)), t.TempDir()
	b.python(animatedWorm + `
t = kit.nodes(kit.material('red plastic', worm))
t.output(t.emission(color=kit.node(worm.active_material, 'ShaderNodeTexImage', image=D.images.new('Unlit', 4, 4)).outputs[0]))`)
	side, request := filepath.Join(folder, "a.mtl"), args{"path": filepath.Join(folder, "a.obj"), "texture_size": 32}
	Must(t, os.WriteFile(side, []byte("mine"), 0o600))
	answer := tool.No
	b.runner.Ask = func(_ context.Context, question tool.Question) (tool.Answer, error) {
		Contains(t, question.Action, "a.mtl")
		return tool.Answer{Choice: answer}, nil
	}
	b.try("export_asset", request)
	entries, _ := os.ReadDir(folder)
	kept, _ := os.ReadFile(side)
	Equal(t, len(entries), 1)
	Equal(t, string(kept), "mine")

	answer = tool.Once
	text := b.call("export_asset", request).Text
	Contains(t, text, "Textures: a_Unlit", "Not in the file: shape keys: Fat", "Not in the file: clips", "2 bones")
}

func TestAStoppedExportLeavesNothing(t *testing.T) {
	b, folder := newBench(t, Headless(t)), t.TempDir()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	call := chat.ToolCall{Name: "export_asset", Arguments: `{"path":` + strconv.Quote(folder+"/a.glb") + `}`}
	result := b.runner.Once(ctx, call, func(update tool.Update) {
		if update.Progress != "" {
			stop()
		}
	})
	entries, _ := os.ReadDir(folder)
	if result.Status == tool.OK || len(entries) > 0 {
		t.Fatalf("%s: %s; the folder holds %v", result.Status, result.Text, entries)
	}
}

func TestABadExportRequestNamesItsRemedy(t *testing.T) {
	b, path := newBench(t, Headless(t)), filepath.Join(t.TempDir(), "a")
	for want, request := range map[string]args{
		"one of .glb":       {"path": path + ".3mf"},
		"near: Cube":        {"path": path + ".glb", "objects": []string{"Cueb"}},
		"nothing with a":    {"path": path + ".glb", "objects": []string{"Camera"}},
		"at least 4":        {"path": path + ".glb", "triangles": -1},
		"from 16 to 8192":   {"path": path + ".glb", "texture_size": 1 << 20},
		"falling triangle":  {"path": path + ".glb", "lods": []int{100, 200}},
		"engine are for ga": {"path": path + ".stl", "lods": 2},
	} {
		Contains(t, b.try("export_asset", request).Text, want)
	}
}

func TestAWindowExportsItsOwnSceneFromEditMode(t *testing.T) {
	OldestAndNewestWindow(t, func(t *testing.T, blender *Blender) {
		b, path := newBench(t, blender), filepath.Join(t.TempDir(), "cube.gltf")
		b.python("D.scenes.new('Another')")
		b.User(t, "Edit", "C.view_layer.objects.active = D.objects['Cube']; bpy.ops.object.mode_set(mode='EDIT')")
		Contains(t, b.export(args{"path": path}).Text, "2 x 2 x 2 m, 12 triangles", "cube.bin")
		b.Expect(t, "D.objects['Cube'].data.is_editmode", "True")
	})
}
