package toolset_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func (b *bench) info(name string) string {
	b.t.Helper()
	text := b.call("get_object_info", args{"object_name": name}).Text
	b.t.Log(text)
	return text
}

func (b *bench) summary(arguments args) string {
	b.t.Helper()
	text := b.call(toolset.SceneInfo, arguments).Text
	b.t.Log(text)
	if len(text) > 4000 {
		b.t.Fatalf("the summary takes %d bytes", len(text))
	}
	return text
}

// allPages follows a tool's offsets to the end.
func (b *bench) allPages(name string, arguments args) (pages []string) {
	b.t.Helper()
	next := regexp.MustCompile(`pass offset=(\d+)`)
	for {
		text := b.call(name, arguments).Text
		pages = append(pages, text)
		match := next.FindStringSubmatch(text)
		if match == nil {
			return pages
		}
		arguments["offset"], _ = strconv.Atoi(match[1])
	}
}

func TestTheSummaryIsBoundedAndFindsEverything(t *testing.T) {
	b := newBench(t, Headless(t))
	b.Script(t, Crowd(5000)+`
for i, o in enumerate(D.objects[3:43]): o.name = chr(0x4e00 + i) * 80; o.select_set(True); D.materials.new('子' * 80)
C.scene.name = 'x' * 200`)
	details := []string{"bounds", "faces", "materials", "modifiers", "collections"}
	for _, arguments := range []args{nil, {"offset": 4000, "details": details}, {"selected": true}} {
		Contains(t, b.summary(arguments), "more objects left out", "offset=")
	}
	Contains(t, b.summary(nil), "Principled BSDF: Base Color=(0.8, 0.8, 0.8, 1)")
	pages := strings.Join(b.allPages(toolset.SceneInfo, args{}), "\n")
	Contains(t, pages, "4960× Tree* MESH")
	Equal(t, strings.Count(pages, " MESH at "), 41)
	Contains(t, b.summary(args{"name": "ee.04999", "type": "mesh"}), "1 match\nTree.04999 MESH at (200, 98, 0)")
	Contains(t, b.try(toolset.SceneInfo, args{"collection": "Colection"}).Text, "try Collection")
}

func TestTheSummaryIsEnoughForAFirstEdit(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.Script(t, `
for i in range(60): kit.add('cylinder', 'Bolt', (i, 5, 0), 0.1)
for i in range(4): kit.add('cube', f'Leg_{i}', (i, -5, 0), 0.5)
bpy.ops.mesh.primitive_cylinder_add(radius=0.1, depth=4, rotation=(0, math.pi / 2, 0)); C.object.name = 'Pipe'
bpy.ops.mesh.primitive_cube_add(size=100); far = C.object; far.name = 'Far'
far.data.transform(Matrix.Translation((1000, 0, 0))); far.scale = (0.01,) * 3
parts = D.collections.new('Parts'); parts.objects.link(D.objects['Pipe'])
bpy.ops.object.collection_instance_add(collection='Parts', location=(0, 0, 3))
C.area.spaces[0].region_3d.view_rotation = (0.5, 0.5, 0.5, 0.5)
cube = D.objects['Cube']; cube.modifiers.new('Soft', 'BEVEL').segments = 3
kit.connect(kit.principled(cube.active_material), {'Roughness': 0.125})
cube.rotation_euler.x = math.pi / 2; cube.keyframe_insert('rotation_euler', index=0, frame=1)
for elements in (cube.data.vertices, cube.data.edges, cube.data.polygons):
    for element in elements: element.select = False
bpy.ops.object.select_all(action='DESELECT'); cube.select_set(True); C.view_layer.objects.active = cube
bpy.ops.object.mode_set(mode='EDIT')
for face in bmesh.from_edit_mesh(cube.data).faces:
    if face.normal.z > 0.9: face.select_set(True)`)
		Contains(
			t,
			b.summary(nil),
			"Pipe MESH at (0, 0, 0) size (4, 0.2, 0.2) bounds (-2, -0.1, -0.1) to (2, 0.1, 0.1) rotation° (0, 90, 0)",
			"Far MESH at (0, 0, 0) size (1, 1, 1) bounds (9.5, -0.5, -0.5) to (10.5, 0.5, 0.5) scale (0.01, 0.01, 0.01)",
			"bounds (-2, -0.1, 2.9) to (2, 0.1, 3.1) instance of Parts",
			"60× Bolt* MESH",
			"4× Leg* MESH",
			"(3, -5, 0)",
			"screen right is +Y, up is +Z, away is -X",
			"modifier Soft (BEVEL) width=0.1, segments=3",
			"1 faces selected",
			"world centre (0, -1, 0)",
			"world normal (0, -1, 0)",
			"material:Material",
			"0.125",
			"rotation_euler[0] {1: 90°} BEZIER",
		)
		b.Script(t, "C.object.modifiers.clear(); C.object.animation_data_clear(); C.object.rotation_euler.x = 0")
		Contains(t, b.info("Cube"), "world bounds (-1, -1, -1) to (1, 1, 1)", "world normal (0, 0, 1)")
		lacksDenoiser := strings.Contains(b.summary(nil), "lacks the OpenImageDenoise")
		Equal(t, lacksDenoiser, b.Eval(t, "__import__('_cycles').with_openimagedenoise") == "False")
	})
}

func TestInspectionReachesAnyDatablock(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.Script(t, `
cube = D.objects['Cube']
kit.keys(cube, 'location', {1: (0, 0, 0), 10: (0, 0, 2.5)}, 'LINEAR'); kit.fcurves(cube)[2].modifiers.new('CYCLES')
action = cube.animation_data.action; action.name = 'Hop'
cube.animation_data.nla_tracks.new().strips.new('Again', 20, action).repeat = 2
driver = cube.driver_add('scale', 0).driver; driver.expression = 'x + 1'
variable = driver.variables.new(); variable.name = 'x'
variable.targets[0].id = D.objects['Light']; variable.targets[0].data_path = 'location.x'
ramp = kit.node(cube.active_material, 'ShaderNodeValToRGB'); ramp.color_ramp.elements.new(0.375)
kit.connect(kit.principled(cube.active_material), {'Base Color': ramp})
group = D.node_groups.new('Grow', 'GeometryNodeTree'); group.nodes.new('GeometryNodeMeshCube')
if hasattr(group, 'interface'): socket = group.interface.new_socket('Height', socket_type='NodeSocketFloat')
else: socket = group.inputs.new('NodeSocketFloat', 'Height')
socket.default_value = 1.75
kit.add('cube', 'rig:Grown').modifiers.new('Nodes', 'NODES').node_group = group
mesh = bmesh.new()
for x in (0, 5): bmesh.ops.create_cube(mesh, size=1, matrix=Matrix.Translation((x, 0, 0)))
bmesh.ops.split_edges(mesh, edges=mesh.edges[:12])
mesh.to_mesh(kit.add('cube', 'Joined').data)
D.images.new('Paint', 8, 4); D.texts.new('Notes').write('first\nsecond')
C.scene.render.engine = 'CYCLES'; C.scene.cycles.diffuse_bounces = 0; C.scene.view_settings.exposure = -9
D.collections['Collection'].hide_render = True; C.scene.camera.data.clip_end = 1
editor = C.scene.sequence_editor_create()
strips = editor.strips if hasattr(editor, 'strips') else editor.sequences
strips.new_scene('Cover', D.scenes.new('Other'), 1, 1)`)
		b.leavesNoTrace(func() {
			for name, want := range map[string][]string{
				"Cube": {
					"location[2] {1: 0, 10: 2.5} LINEAR; modifier CYCLES", ": action=Hop, frame_start=20",
					"driver scale[0] = x + 1; x is SINGLE_PROP of Light location.x",
				},
				"action:Hop":            {"used by Cube", "10: 2.5"},
				"material:Material":     {"0.375"},
				"material: material":    {"0.375"},
				"nodes:Grow":            {"cube", "used by rig:Grown"},
				"rig:Grown":             {"nodes:Grow Height [", "]=1.75"},
				"Joined":                {"2 loose parts", "(4.5, -0.5, -0.5) to (5.5, 0.5, 0.5)"},
				"image:Paint":           {"(8, 4) pixels"},
				"text:Notes":            {"first\nsecond"},
				"Light:Light":           {"energy=1000"},
				"collection:Collection": {"hide_render=True", "objects: Cube"},
				"material:":             {"material:Material, 1 users"},
				"world":                 {"world:World", "background"},
				"compositor":            {"no compositor"},
				"render": {
					"diffuse_bounces=0", "exposure=-9", "clip_end=1", "collection Collection: hide_render", "strip Cover",
				},
			} {
				Contains(t, b.info(name), want...)
			}
			const everything = `'|'.join(f'{p.identifier}:{block.name}' for p in D.bl_rna.properties
				if p.type == 'COLLECTION' and p.identifier != 'all_ids' for block in getattr(D, p.identifier)[:1])`
			for name := range strings.SplitSeq(b.Eval(t, everything), "|") {
				b.info(name)
			}
		})
		for name, want := range map[string]string{
			"material:Materiel": "near: Material", "colour:Red": "use one of action", "Hop": "ask for 'action:Hop'",
		} {
			Contains(t, b.try("get_object_info", args{"object_name": name}).Text, want)
		}
	})
}

func TestALongDescriptionIsPagedAndLosesNothing(t *testing.T) {
	b := newBench(t, Headless(t))
	b.Script(t, `cube = D.objects['Cube']
for frame in range(1, 801): cube.location.x = frame + 0.5; cube.keyframe_insert('location', frame=frame)
cube.animation_data.action.name = 'Baked'`)
	pages := b.allPages("get_object_info", args{"object_name": "action:Baked"})
	if len(pages) < 3 || len(pages[0]) > 8100 {
		t.Fatalf("%d pages, the first of %d bytes", len(pages), len(pages[0]))
	}
	Equal(t, len(regexp.MustCompile(`\d: \d+\.5\b`).FindAllString(strings.Join(pages, "\n"), -1)), 800)
	Contains(t, b.call("get_object_info", args{"object_name": "Cube", "offset": 9999}).Text, "pass a smaller one")
}

func TestObjectInfoWorksOnAnyObject(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.Script(t, fmt.Sprintf(`import contextlib
D.libraries.write(%q, {D.objects['Cube']})
with D.libraries.load(%[1]q, link=True) as (source, target): target.objects = ['Cube']
cube = D.objects['Cube', None]; cube.name = 'Mine'; C.scene.collection.objects.link(target.objects[0].override_create())
C.scene.collection.objects.link(target.objects[0])
for kind in bpy.ops.object.add.get_rna_type().properties['type'].enum_items.keys():
    with contextlib.suppress(RuntimeError, TypeError): bpy.ops.object.add(type=kind)
bpy.ops.object.armature_add(); C.object.name = 'Rig'
bpy.ops.object.collection_instance_add(collection=D.collections.new('Parts').name); D.collections['Parts'].objects.link(cube)
D.scenes.new('Other').collection.objects.link(D.objects.new('Elsewhere', cube.data)); D.objects.remove(D.objects['Camera'])
image = D.images.new('gone', 1, 1); image.source = 'FILE'; image.filepath = '//gone.png'
kit.connect(kit.principled(cube.active_material), {'Base Color': kit.node(cube.active_material, 'ShaderNodeTexImage', image=image)})
cube.modifiers.new('Twice', 'ARRAY').count = 3; cube.constraints.new('TRACK_TO'); cube['mass'] = 2.5; cube.keyframe_insert('location', frame=7)
bpy.ops.object.select_all(action='DESELECT'); C.view_layer.objects.active = cube; bpy.ops.object.mode_set(mode='EDIT')`, filepath.Join(t.TempDir(), "library.blend")))
		all := b.summary(nil)
		for name := range strings.SplitSeq(b.Eval(t, "'|'.join(D.objects.keys())"), "|") {
			all += "\n" + b.info(name)
		}
		Contains(
			t,
			all,
			"camera none",
			"(1 of 2)",
			"linked from",
			"override linked data",
			"(library override)",
			"instance of collection Parts",
			"another scene",
			"image:gone (missing)",
			"modifier Twice (ARRAY) count=3",
			"constraint Track To",
			"mass=2.5",
			"location[0] {7: 0}",
			"Bone (0, 0, 0) (0, 0, 1)",
			"6 faces selected",
			"to (5, 1, 1)",
		)
		Contains(t, b.try("get_object_info", args{"object_name": "mine"}).Text, "modifier Twice")
	})
}

func TestTheSummaryGivesATintedLightsColour(t *testing.T) {
	b := newBench(t, Headless(t))
	b.python("D.lights['Light'].color = 1, 0.8, 0.5")
	Contains(t, b.summary(args{}), "POINT energy 1000 color (1, 0.8, 0.5)")
}
