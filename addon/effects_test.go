package addon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

// check runs a Python file of assertions.
func check(t *testing.T, b *Blender, name string) {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", name))
	Must(t, err)
	b.Script(t, fmt.Sprintf("exec(%q, {'FOLDER': %q, 'runtime': runtime})", source, t.TempDir()))
}

func TestEveryOperatorAndFunctionThatMayTouchFilesIsClassified(t *testing.T) {
	EachAndOfficial(t, func(t *testing.T, b *Blender) { check(t, b, "unclassified.py") })
}

func TestForetoldFilesAreTheOnesThatBlenderTouches(t *testing.T) {
	EachAndOfficial(t, func(t *testing.T, b *Blender) { check(t, b, "foretold_files.py") })
}

const registerTool = `
class Tool(bpy.types.Operator):
    bl_idname, bl_label = "studio.publish", "Publish"
    target: bpy.props.StringProperty(subtype="FILE_PATH")
    def execute(self, context): return {"FINISHED"}
class STUDIO_PT_tools(bpy.types.Panel):
    bl_label, bl_space_type, bl_region_type = "Tools", "VIEW_3D", "UI"
    def draw(self, context): pass
class Notes(bpy.types.PropertyGroup):
    text: bpy.props.StringProperty()
def entry(self, context): pass
from bpy.utils import register_class
for cls in Tool, STUDIO_PT_tools, Notes: register_class(cls)
bpy.types.Scene.notes = bpy.props.PointerProperty(type=Notes)
bpy.types.VIEW3D_MT_add.append(entry)
bpy.app.driver_namespace["wobble"] = abs
C.scene.notes.text = "x"
`

const unregisterTool = `
bpy.types.VIEW3D_MT_add.remove(bpy.types.VIEW3D_MT_add.draw._draw_funcs[-1])
notes = type(C.scene.notes)
del bpy.types.Scene.notes, bpy.app.driver_namespace["wobble"]
for cls in bpy.types.STUDIO_OT_publish, bpy.types.STUDIO_PT_tools, notes: bpy.utils.unregister_class(cls)
`

func TestRegistrationsAreListedAndAFailedCallLeavesNone(t *testing.T) {
	const present = `[hasattr(bpy.types, "STUDIO_OT_publish"), hasattr(bpy.types, "STUDIO_PT_tools"),
		hasattr(C.scene, "notes"), "wobble" in bpy.app.driver_namespace,
		"entry" in [f.__name__ for f in bpy.types.VIEW3D_MT_add._dyn_ui_initialize()]]`
	const all, none = "[True, True, True, True, True]", "[False, False, False, False, False]"
	Each(t, func(t *testing.T, b *Blender) {
		u := begin(t, b.Link, "test")
		Equal(t, len(u.expect(registerTool+"1 / 0", blenderlink.Failed).Receipt.Outside), 0)
		b.Expect(t, present, none)

		Contains(t, fmt.Sprint(u.run(registerTool).Receipt.Outside), "register class studio.publish",
			"class STUDIO_PT_tools", "property Scene.notes", "entry entry in VIEW3D_MT_add", "wobble for drivers")
		b.Expect(t, present, all)
		for _, code := range []string{registerTool, unregisterTool} {
			u.expect(code+"1 / 0", blenderlink.Failed)
			b.Expect(t, present, all)
		}

		target := filepath.Join(t.TempDir(), "published")
		unknown := u.expect(fmt.Sprintf("bpy.ops.studio.publish(target=%q)", target), blenderlink.Blocked)
		Contains(t, unknown.Effect.Detail, target)

		Contains(t, fmt.Sprint(u.run(unregisterTool).Receipt.Outside), "the removal of class studio.publish")
		b.Expect(t, present, none)
	})
}

func TestQuestionsNameWhatIsReallyAtStake(t *testing.T) {
	const setUp = `
cube = D.objects["Cube"]
C.scene.frame_end = 3
cache = cube.modifiers.new("Cloth", "CLOTH").point_cache
cache.frame_end, cache.use_disk_cache = 3, True
bpy.ops.ptcache.bake_all()
D.images.new("Paint", 4, 4).filepath_raw = "//own.png"
final = C.scene.copy()
final.name = "Final"
group = D.node_groups.new("Passes", "CompositorNodeTree")
output = group.nodes.new("CompositorNodeOutputFile")
if hasattr(output, "base_path"):
    output.base_path, output.format.file_format, final.use_nodes = "//passes", "OPEN_EXR_MULTILAYER", True
    tree = final.node_tree
else:
    output.directory, output.file_name = "//", "passes"
    tree = final.compositing_node_group = D.node_groups.new("Compositor", "CompositorNodeTree")
tree.nodes.new("CompositorNodeGroup").node_tree = group
`
	Each(t, func(t *testing.T, b *Blender) {
		dir := t.TempDir()
		b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", filepath.Join(dir, "shot.blend")))
		b.User(t, "Set up", setUp)
		u := begin(t, b.Link, "test")
		for _, c := range []struct{ code, kind, detail string }{
			{"bpy.ops.ptcache.free_bake_all()", "delete", dir + "/blendcache_shot/"},
			{"bpy.ops.render.render(scene='Final')", "write", dir + "/passes"},
			{"bpy.ops.render.clear_texture_cache()", "delete", "render.clear_texture_cache"},
			{"D.images['Paint'].save_render(folder + '/final.png')", "write", dir + "/final.png"},
			{"save = D.images['Paint'].save_render; save(folder + '/final.png')", "write", dir + "/final.png"},
			{"D.images['Paint'].save()", "write", dir + "/own.png"},
			{"write = D.libraries.write; write('//part.blend', set())", "write", dir + "/part.blend"},
			{"import os; os.chdir(folder); open('here.txt', 'w')", "write", dir + "/here.txt"},
			{"C.window_manager.keyconfigs.addon.keymaps.new('Window')", "preferences", "KeyMaps.new"},
			{"C.preferences.autoexec_paths.new()", "preferences", "PathCompareCollection.new"},
			{"from os import _exit; _exit(1)", "quit", "_exit"},
			{"from addon_utils import disable; disable('cycles')", "preferences", "disable"},
		} {
			outcome := u.try(blenderlink.Call{Code: fmt.Sprintf("folder = %q\n%s", dir, c.code)})
			if effect := outcome.Effect; effect == nil || effect.Kind != c.kind ||
				!strings.Contains(effect.Detail, c.detail) {
				t.Errorf("%s\nended as %s with %+v %+v, not with %s %s", c.code, outcome.Status, effect, outcome.Error,
					c.kind, c.detail)
			}
		}
		u.run(fmt.Sprintf("import os; assert os.getcwd() != %q", dir))
		inMemory := u.run("bpy.ops.nla.bake(frame_start=1, frame_end=1, bake_types={'OBJECT'})")
		Equal(t, fmt.Sprint(inMemory.Receipt.Outside), "[]")
	})
}

func TestTheLibrariesThatComeWithBlenderAskBeforeTheyWrite(t *testing.T) {
	const imports = `bpy.utils.expose_bundled_modules()
import OpenImageIO as io, MaterialX, openvdb
from pxr import Usd
`
	notInDebians := map[string]string{
		"a.png":    "io.ImageBuf(io.ImageSpec(1, 1, 3, 'uint8')).write(path)",
		"b.png":    "io.ImageInput.open('other.png'); io.ImageOutput.create(path).open(path, io.ImageSpec())",
		"a.vdb":    "openvdb.write(path, grids=[openvdb.FloatGrid()])",
		"a.mtlx":   "MaterialX.writeToXmlFile(MaterialX.createDocument(), path)",
		"a.usda":   "Usd.Stage.CreateNew(path)",
		"b.usda":   "Usd.Stage.CreateInMemory().Export(path)",
		"old.usda": "stage = Usd.Stage.Open(path); stage.DefinePrim('/New'); stage.Save()",
	}
	EachAndOfficial(t, func(t *testing.T, b *Blender) {
		scripts := map[string]string{"a.tga": "import imbuf; imbuf.write(imbuf.new((1, 1)), filepath=path)"}
		if b.Eval(t, "'aud' in __import__('sys').builtin_module_names") == "True" {
			scripts["a.wav"] = "import aud; aud.Sound.sine(440).limit(0, 0.1).write(path)"
		}
		if b.Eval(t, "hasattr(bpy.utils, 'expose_bundled_modules') and bpy.app.build_options.usd") == "True" {
			for file, code := range notInDebians {
				scripts[file] = imports + code
			}
		}
		dir := t.TempDir()
		Must(t, os.WriteFile(filepath.Join(dir, "old.usda"), []byte("#usda 1.0\n"), 0o600))
		u := begin(t, b.Link, "test")
		for file, code := range scripts {
			path := filepath.Join(dir, file)
			outcome := u.try(blenderlink.Call{Code: fmt.Sprintf("path = %q\n%s", path, code)})
			if outcome.Effect == nil || outcome.Effect.Detail != path {
				t.Errorf("%s\nended as %s with %+v %+v", code, outcome.Status, outcome.Effect, outcome.Error)
			}
		}
	})
}
