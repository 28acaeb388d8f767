package addon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

// unsavedWork has every kind of unsaved pixels, an action without users, and a cloth baked to disk.
const unsavedWork = `
import os, random
folder = os.path.dirname(D.filepath)
def paint(image):
    dice = random.Random(image.name)
    image.pixels = [dice.randrange(1, 256) / 255 for _ in image.pixels]
def from_file(name, deep=False):
    image = D.images.new(name, 4, 4, alpha=True, float_buffer=deep)
    path = image.filepath_raw = os.path.join(folder, name + '.png')
    image.file_format = 'PNG'; image.save(); D.images.remove(image)
    image = D.images.load(path); image.name = name
    return image
paint(D.images.new('generated', 4, 4, alpha=True))
paint(D.images.new('float', 4, 4, alpha=True, float_buffer=True))
data = D.images.new('data', 4, 4, alpha=True, float_buffer=True, is_data=True); paint(data)
scaled = from_file('file'); scaled.scale(6, 2); paint(scaled)
paint(from_file('deep', True))
packed = from_file('packed'); packed.pack(); paint(packed)
udim = D.images.new('udim', 4, 4, alpha=True, tiled=True); paint(udim)
udim.tiles[0].number = 1003
with C.temp_override(edit_image=udim): bpy.ops.image.tile_add(number=1001, width=2, height=2, color=(1, 0, 0, 1))
paint(udim)
D.actions.new('Spare')
bpy.ops.mesh.primitive_grid_add(x_subdivisions=3, y_subdivisions=3, size=5, location=(0, 0, 3))
cache = C.object.modifiers.new('Cloth', 'CLOTH').point_cache
cache.frame_end = 12; cache.use_disk_cache = True
with C.temp_override(point_cache=cache): bpy.ops.ptcache.bake(bake=True)
C.scene.frame_set(12)
`

// The second tile is read last, and by renumbering the first for good.
const work = `[
    [(i.name, i.size[:], [round(v, 3) for v in i.pixels]) for i in D.images if i.source != 'VIEWER'],
    [(a.name, a.users, a.use_fake_user) for a in D.actions],
    round(D.objects['Grid'].evaluated_get(C.evaluated_depsgraph_get()).data.vertices[0].co.z, 3),
    [[setattr(u.tiles[0], 'number', 1009), [round(v, 3) for v in u.pixels], setattr(u.tiles[1], 'number', 1001)]
        for u in [D.images['udim']]]]`

const session = `D.filepath, D.is_dirty, steps(), [(a.users, a.use_fake_user) for a in D.actions],
    [(i.is_dirty, i.source, i.filepath, len(i.packed_files), i.users, [t.number for t in i.tiles]) for i in D.images]`

func kitCall(t *testing.T, b *Blender, function string, arguments map[string]any, result any) {
	t.Helper()
	call := blenderlink.Call{
		Function:  function,
		Arguments: arguments,
		LoadsFile: function == "copies.checkpoints.restore",
	}
	Must(t, b.Link.Query(t.Context(), call, result))
	b.Settle(t)
}

func saveIn(t *testing.T, b *Blender) (folder string) {
	folder = t.TempDir()
	b.Script(t, fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q)", filepath.Join(folder, "my wörk.blend")))
	b.Settle(t)
	return folder
}

func open(t *testing.T, b *Blender, file string, scripts bool) {
	t.Helper()
	source := fmt.Sprintf("bpy.ops.wm.open_mainfile(filepath=%q, use_scripts='%v' == 'true')", file, scripts)
	call := blenderlink.Call{Function: "user.load", Arguments: map[string]string{"source": source}, LoadsFile: true}
	Must(t, b.Link.Query(t.Context(), call, nil))
	b.Settle(t)
}

func checkpoint(t *testing.T, b *Blender) (id string) {
	kitCall(t, b, "copies.checkpoints.take", map[string]any{"prompt": t.Name(), "force": true}, nil)
	return b.Eval(t, "kit_module('copies.checkpoints').saved()[0]['id']")
}

func restore(t *testing.T, b *Blender, id string) {
	var result struct {
		LostCaches []string `json:"lost_caches"`
	}
	kitCall(t, b, "copies.checkpoints.restore", map[string]any{"checkpoint": id}, &result)
	Equal(t, fmt.Sprint(result.LostCaches), "[]")
}

func copiesAreWhole(t *testing.T, b *Blender) {
	folder := saveIn(t, b)
	b.User(t, "Work", unsavedWork)
	want, before := b.Eval(t, work), b.Eval(t, "("+session+")")
	b.Settle(t)
	texture, _ := os.ReadFile(filepath.Join(folder, "file.png"))
	id := checkpoint(t, b)
	var again bool
	kitCall(t, b, "copies.checkpoints.take", map[string]any{"prompt": "nothing has changed"}, &again)
	Equal(t, again, false)
	copied := filepath.Join(t.TempDir(), "copy.blend")
	kitCall(t, b, "session.save_copy", map[string]any{"path": copied}, nil)
	b.Expect(t, "("+session+")", before)
	b.Expect(t, work, want)

	saved := filepath.Join(t.TempDir(), "saved.blend")
	kitCall(t, b, "session.save", map[string]any{"path": saved}, nil)
	Must(t, os.RemoveAll(filepath.Join(folder, "blendcache_my wörk")))
	restore(t, b, id)
	b.Expect(t, work, want)
	for _, file := range []string{copied, saved} {
		open(t, b, file, false)
		b.Expect(t, work, want)
	}
	after, _ := os.ReadFile(filepath.Join(folder, "file.png"))
	Equal(t, string(after), string(texture))
}

func TestCopiesAreWhole(t *testing.T) { EachAndOfficial(t, copiesAreWhole) }

func TestCopiesFromAWindowAreWhole(t *testing.T) { OldestAndNewestWindow(t, copiesAreWhole) }

func TestARestoreKeepsThePermissionForScripts(t *testing.T) {
	EachAndOfficial(t, func(t *testing.T, b *Blender) {
		b.Script(t, "text = D.texts.new('mark.py'); text.use_module = True\n"+
			"text.write('import bpy; bpy.app.driver_namespace[\"ran\"] = True')")
		file := filepath.Join(saveIn(t, b), "my wörk.blend")
		open(t, b, file, true)
		trusted := checkpoint(t, b)
		open(t, b, file, false)
		untrusted := checkpoint(t, b)
		restore(t, b, trusted)
		b.Expect(t, "bpy.app.driver_namespace.pop('ran', False)", "True")
		restore(t, b, untrusted)
		b.Expect(t, "bpy.app.driver_namespace.pop('ran', False)", "False")
	})
}

func TestCheckpointsShareWhatHasNotChangedAndCountIt(t *testing.T) {
	b := Headless(t)
	b.Script(t, "for name in 'ab': D.images.new(name, 1024, 1024).pixels[0] = ord(name) / 255")
	const pieces = "{p.name: p.stat().st_mtime_ns for p in kit_module('copies.checkpoints')._folder().glob('pieces/*')" +
		" if p.stat().st_size == 4 << 20}"
	checkpoint(t, b)
	first := b.Eval(t, pieces)
	play(t, b, moveCube)
	checkpoint(t, b)
	b.Expect(t, pieces, first)

	b.Script(t, "kit_module('copies.checkpoints').KEPT_BYTES = 11 << 20")
	defer b.Script(t, "kit_module('copies.checkpoints').KEPT_BYTES = 4 << 30")
	b.User(t, "Paint", "D.images['a'].pixels[5] = 1")
	kitCall(t, b, "copies.checkpoints.take", map[string]any{"prompt": "painted"}, nil)
	b.Expect(t, fmt.Sprintf("sum(c['prompt'] == %q for c in kit_module('copies.checkpoints').saved())", t.Name()), "0")
	b.Expect(t, fmt.Sprintf("len(%s.keys() & %s.keys())", pieces, first), "1")
}

func TestAFormat1CheckpointRestores(t *testing.T) {
	b := Headless(t)
	play(t, b, addCube)
	id := checkpoint(t, b)
	b.Script(t, fmt.Sprintf(`import json
entry = {'format': 1, 'id': %q, 'time': 1.0, 'prompt': 'old', 'file': '', 'document': 'd', 'bytes': 1}
kit_module('copies.checkpoints')._path(entry['id']).with_suffix('.json').write_text(json.dumps(entry))
D.objects.remove(D.objects['Hull'])`, id))
	restore(t, b, id)
	b.Expect(t, "names()", "Camera Cube Hull Light")
}

func TestAStopDuringAPicturesCleanUpLeavesNoTrace(t *testing.T) {
	b := Headless(t)
	const everything = "[len(c) for c in (D.objects, D.cameras, D.scenes, D.worlds, D.lights)], C.scene.frame_current"
	before := b.Eval(t, everything)
	// Going back to the user's frame is part of the clean-up, and this handler makes it outlast the timeout.
	b.Script(t, `import time
def linger(scene, *_):
    until = time.monotonic() + 0.3
    while time.monotonic() < until: pass
    D.objects['Cube']['x_reached'] = scene.frame_current
bpy.app.handlers.frame_change_post.append(linger)`)
	u := begin(t, b.Link, "look")
	arguments := map[string]any{"view": "frames", "frames": []int{5, 9}, "max_size": 32, "shading": "rendered"}
	outcome := u.try(blenderlink.Call{Function: "pictures.view.capture", Arguments: arguments, Seconds: 0.1})
	u.end()
	Equal(t, string(outcome.Status), "timeout")
	b.Expect(t, everything, before)
	b.Expect(t, "D.objects['Cube'].get('x_reached')", "1")
}

// A simulation zone lifts the cube by one at each frame, and is baked to disk.
const bakedNodes = `
tree = D.node_groups.new('Rise', 'GeometryNodeTree')
for side in ('INPUT', 'OUTPUT'): tree.interface.new_socket('Geometry', in_out=side, socket_type='NodeSocketGeometry')
kinds = 'NodeGroupInput GeometryNodeSimulationInput GeometryNodeTransform GeometryNodeSimulationOutput NodeGroupOutput'
nodes = [tree.nodes.new(kind) for kind in kinds.split()]
nodes[1].pair_with_output(nodes[3]); nodes[2].inputs['Translation'].default_value.z = 1
for a, b in zip(nodes, nodes[1:]): tree.links.new(a.outputs['Geometry'], b.inputs['Geometry'])
modifier = D.objects['Cube'].modifiers.new('Rise', 'NODES'); modifier.node_group = tree; modifier.bake_target = 'DISK'
modifier.bake_directory, C.scene.frame_end = '//bakes/Cube_Rise', 6
bpy.ops.object.simulation_nodes_cache_bake(selected=True)
C.scene.frame_set(5)`

const bakedLiquid = `
bpy.ops.object.quick_liquid()
C.object.name = 'Result'
domain = C.object.modifiers['Fluid'].domain_settings
domain.cache_directory, domain.cache_type, domain.cache_frame_end = '//liquid', 'ALL', 3
domain.resolution_max, domain.use_mesh = 10, True
bpy.ops.fluid.bake_all()
C.scene.frame_set(3)`

// A liquid of the default kind has no bake, and fills its cache as it plays.
const playedLiquid = `
bpy.ops.object.quick_liquid()
C.object.name = 'Result'
domain = C.object.modifiers['Fluid'].domain_settings
domain.cache_directory, domain.resolution_max, domain.use_mesh = '//liquid', 10, True
for frame in range(1, 5): C.scene.frame_set(frame)`

func TestCopiesHaveBakesOfTheirOwn(t *testing.T) {
	bakes := map[string]string{
		"nodes":  bakedNodes + "\nC.object.name = 'Result'",
		"liquid": bakedLiquid,
		"played": playedLiquid,
	}
	for name, bake := range bakes {
		t.Run(name, func(t *testing.T) {
			b := Headless(t)
			if !b.AtLeast("5") {
				t.Skip("older Blenders cannot choose where nodes are baked, or crash in a liquid bake")
			}
			const shape = "[v.co.to_tuple(3) for v in " +
				"D.objects['Result'].evaluated_get(C.evaluated_depsgraph_get()).data.vertices]"
			folder := saveIn(t, b)
			b.Script(t, bake)
			want, id := b.Eval(t, shape), checkpoint(t, b)
			copied := filepath.Join(t.TempDir(), "copy.blend")
			kitCall(t, b, "session.save_copy", map[string]any{"path": copied}, nil)
			Must(t, os.RemoveAll(folder))
			open(t, b, copied, false)
			b.Expect(t, shape, want)
			restore(t, b, id)
			b.Expect(t, shape, want)
			b.Expect(t, "kit_module('copies.checkpoints').saved()[0]['caches'][-1]['files'] > 0", "True")
		})
	}
}
