package toolset_test

import (
	"image"
	"regexp"
	"strings"
	"testing"

	. "burin/blenderlink/blendertest"
)

// A planted fault: the script that makes it, and what the report must then say. "100/100" is a sound look-alike.
type planted struct{ script, want string }

func (b *bench) analyze(focus string) string {
	b.t.Helper()
	return b.call("analyze_scene", args{"focus": focus}).Text
}

func findsEach(t *testing.T, b *bench, focus, stage string, cases []planted) {
	for _, c := range cases {
		b.Reset(t)
		b.Script(t, stage+c.script)
		if text := b.analyze(focus); !strings.Contains(text, c.want) {
			t.Errorf("%s\n%q is missing from:\n%s", c.script, c.want, text)
		}
	}
}

const shot = `S = C.scene; cube, light, camera = (D.objects[n] for n in ('Cube', 'Light', 'Camera'))
S.render.engine = 'CYCLES'; S.cycles.samples = 2
def apart(obj):
    c = D.collections.new('Set'); S.collection.children.link(c); D.collections['Collection'].objects.unlink(obj); c.objects.link(obj)
    return c
def strip():
    e = S.sequence_editor_create(); strips = e.strips if hasattr(e, 'strips') else e.sequences
    return strips.new_effect('Slate', 'COLOR', 1, 1, **({'length': 50} if bpy.app.version >= (5, 0) else {'frame_end': 50}))
def compositor():
    if bpy.app.version < (5, 0):
        S.use_nodes = True
        return S.node_tree
    t = S.compositing_node_group = D.node_groups.new('Comp', 'CompositorNodeTree')
    t.interface.new_socket('Image', in_out='OUTPUT', socket_type='NodeSocketColor')
    t.links.new(t.nodes.new('CompositorNodeRLayers').outputs[0], t.nodes.new('NodeGroupOutput').inputs[0])
    return t
`

func TestRenderCheckNamesWhatSpoilsThePicture(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		findsEach(t, b, "render", shot, []planted{
			{"compositor(); kit.add('cube', 'Room', (0, 0, 0), 40); light.data.energy = 3000", "render 100/100"},
			{
				"S.view_settings.exposure = -6; light.data.energy *= 64; strip(); S.render.use_sequencer = False",
				"100/100",
			},
			{"camera.data.clip_start = 50", "clip_start: Cube"},
			{"camera.rotation_euler.z += 3", "has nothing in view: Camera"},
			{"apart(cube); C.view_layer.layer_collection.children['Set'].exclude = True", "Set: exclude in ViewLayer"},
			{
				"apart(cube); C.view_layer.layer_collection.children['Set'].holdout = True",
				"Cube (collection Set: holdout)",
			},
			{"cube.visible_camera = False", "Cube (visible_camera)"},
			{"C.view_layer.use = False", "switched off: ViewLayer"},
			{"light.location = 0, 0, 0", "shut in an object: Light (Cube)"},
			{"S.view_settings.exposure = -10", "view_settings.exposure (-10)"},
			{"S.render.use_border = True; S.render.border_max_x = 0.1", "border region is rendered: Scene (10.0%)"},
			{"compositor().links.clear()", "output does not get the render"},
			{"t = compositor(); link = t.links[0]; a, z = link.from_socket, link.to_socket\n" +
				"n = t.nodes.new('CompositorNodeExposure'); n.inputs[1].default_value = -9\n" +
				"t.links.new(a, n.inputs[0]); t.links.new(n.outputs[0], z)", "turn the picture black: Exposure"},
			{"kit.add('cube', 'Crate', camera.location, 2)", "camera is inside: Crate"},
			{"kit.add('plane', 'Card', camera.location * 0.9, 3).rotation_euler = camera.rotation_euler", "view: Card"},
			{"camera.data.clip_end = 10.5", "clip_end: Cube"},
			{"cube.active_material.node_tree.links.clear()", "no shader, which are black: Material"},
			{"kit.principled('Material').inputs['Alpha'].default_value = 0", "no surface shows"},
			{"light.data.energy = 0.01; S.world = None", "black in a test render"},
		})
	})
}

func TestABlackRenderComesWithAllItsCauses(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.Script(t, shot)
		sound := b.call("render", args{"size": 64}).Text
		if !regexp.MustCompile(` in \d+\.\d s;`).MatchString(sound) || strings.Contains(sound, "uniform") {
			t.Errorf("a sound render says: %s", sound)
		}
		b.Script(t, shot+"apart(light).hide_render = True; camera.data.clip_end = 1; strip()")
		var lighting string
		b.leavesNoTrace(func() { lighting = b.analyze("lighting") })
		for _, text := range []string{lighting, b.call("render", args{"size": 64}).Text} {
			for _, cause := range []string{" 0/100", "Light (collection Set: hide_render)", "clip_end: Cube", "Slate"} {
				Contains(t, text, cause)
			}
			if strings.Contains(text, "light_scene") {
				t.Errorf("more light is no fix here:\n%s", text)
			}
		}
	})
}

const tidy = `cube = D.objects['Cube']; cube.name = 'Crate'; paint = cube.active_material; paint.name = 'Paint'
def twin():
    o = cube.copy(); o.name = 'Twin'; o.data = cube.data.copy(); o.location.y = 2.5; C.scene.collection.objects.link(o); return o
def repaint(o):
    o.data.materials[0] = paint.copy(); return o.active_material
def empty(name):
    o = D.objects.new(name, None); C.scene.collection.objects.link(o); return o
def edit(change):
    bm = bmesh.new(); bm.from_mesh(cube.data); change(bm); bm.to_mesh(cube.data)
def invert(bm): bmesh.ops.reverse_faces(bm, faces=bm.faces)
def split(bm): bmesh.ops.split_edges(bm, edges=bm.edges)
`

func TestCleanupTellsClutterFromWhatIsNeeded(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		findsEach(t, b, "cleanup", tidy, []planted{
			{"kit.principled(repaint(twin())).inputs['Roughness'].default_value = 0.1", "100/100"},
			{"twin().data.uv_layers[0].data[0].uv.x += 0.1; edit(split)", "100/100"},
			{"twin().vertex_groups.new().add([0], 1, 'ADD')", "100/100"},
			{"edit(invert); cube.scale *= 20", "100/100"},
			{"edit(invert); edit(lambda bm: bmesh.ops.create_cube(bm, size=3))", "100/100"},
			{"cube.parent = empty('Root'); cube.modifiers.new('M', 'MIRROR').mirror_object = empty('Axis')", "100/100"},
			{"D.cameras[0].dof.focus_object = empty('Focus'); empty('Spawn')['team'] = 1", "100/100"},
			{"kit.principled(repaint(twin())).name = 'Other'", "identical materials: Paint (= Paint.001)"},
			{"twin()", "could be shared: Crate (= Twin)"},
			{"edit(split); edit(lambda bm: list(bm.faces)[0].normal_flip())", "Crate (1 of 6 faces)"},
			{"edit(invert)", "Crate (6 of 6 faces)"},
			{"edit(invert); kit.add('cube', 'Gem', (0, 0, 0), 0.2)", "Crate (6 of 6 faces)"},
			{"edit(invert); edit(lambda bm: bm.faces.remove(list(bm.faces)[0])); edit(split)", "Crate (5 of 5 faces)"},
			{
				"edit(invert); edit(lambda bm: bm.faces.remove(list(bm.faces)[0])); kit.add('cube', 'Head', (0, 0, 0), 2.2)",
				"100/100",
			},
			{
				"bpy.ops.mesh.primitive_monkey_add(location=(5, 0, 0)); C.object.data.flip_normals()",
				"(500 of 500 faces)",
			},
			{"empty('Leaf').parent = empty('Branch')", "nothing uses: Branch, Leaf"},
			{"cube.name = 'Cube.004'", "default names: Cube.004"},
		})
	})
}

func TestCleanupNamesAMeshThatIsTooDenseToCheck(t *testing.T) {
	b := newBench(t, Headless(t))
	b.Script(t, "bpy.ops.mesh.primitive_grid_add(x_subdivisions=550, y_subdivisions=550, calc_uvs=False)")
	Contains(t, b.analyze("cleanup"), "too dense to check for flipped normals: Grid")
}

func TestCleaningCuresItsFindingsAndKeepsTheRender(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.Script(t, tidy+`C.scene.render.engine = 'CYCLES'; C.scene.cycles.samples = 2
edit(lambda bm: list(bm.faces)[0].normal_flip()); repaint(twin()); empty('Empty'); cube.name = 'Cube'`)
		before := b.picture(b.call("render", args{"size": 48}))
		Contains(t, b.python("kit.clean(); kit.clean(names={'Cube': 'Crate'})").Text, "The look is unchanged")
		Contains(t, b.analyze("cleanup"), "cleanup 100/100")
		b.Expect(t, "len(D.meshes), D.objects['Twin'].active_material.name", "(1, 'Paint')")
		if change := meanChange(before, b.picture(b.call("render", args{"size": 48}))); change > 0.01 {
			t.Errorf("the render changed by %.3f", change)
		}

		b.Script(t, `import os
os.makedirs(bpy.app.tempdir + 'moved', exist_ok=True)
i = D.images.new('Wood', 1, 1); i.filepath_raw = bpy.app.tempdir + 'moved/wood.png'; i.file_format = 'PNG'; i.save()
i.source = 'FILE'; i.filepath = 'C:\\gone\\Wood.png'; kit.node('Paint', 'ShaderNodeTexImage', image=i)`)
		Contains(t, b.analyze("cleanup"), "files are missing: Wood")
		b.python("kit.clean('files', folder=bpy.app.tempdir + 'moved')")
		Contains(t, b.analyze("cleanup"), "cleanup 100/100")
		Contains(t, b.try("execute_blender_code", args{"code": "kit.clean('all')"}).Text, "there is no fix 'all'")
	})
}

// meanChange is how far two pictures differ in green, from 0 to 1.
func meanChange(before, after image.Image) float64 {
	size, sum := before.Bounds().Size(), 0.0
	for i := range size.X * size.Y {
		_, was, _, _ := before.At(i%size.X, i/size.X).RGBA()
		_, is, _, _ := after.At(i%size.X, i/size.X).RGBA()
		sum += float64(max(was, is)-min(was, is)) / 0xFFFF
	}
	return sum / float64(size.X*size.Y)
}

const stage = `S = C.scene; S.frame_end = 21; cube = D.objects['Cube']; cube.location.z = 1; camera = D.objects['Camera']
camera.location = 0, -30, 1; camera.rotation_euler = math.pi / 2, 0, 0
floor = kit.add('plane', 'Floor', (0, 0, 0), 100)
def move(obj, *places): kit.keys(obj, 'location', dict(zip((1, 11, 21), places)), 'LINEAR')
`

func TestAnimationCheckGivesTheFrames(t *testing.T) {
	const slide = "move(cube, (-5, 0, 1), (0, 0, 1), (5, 0, 1)); "
	each(t, func(t *testing.T, b *bench) {
		findsEach(t, b, "animation", stage, []planted{
			{slide + "kit.add('cube', 'Wall', (0, 2, 1), (9, 2, 2))", "100/100\nChecked 21 frames"},
			{slide + "kit.add('cube', 'Axle', (0, 0, 0), (0.2, 5, 0.2), parent=cube)", "100/100"},
			{"move(cube, (0, 0, 3), (0, 0, -2), (0, 0, 3))", "floor: Cube (frames 6-16; 3 deep)"},
			{slide + "kit.add('cube', 'Wall', (0, 0, 2), (0.1, 6, 4))", "Cube and Wall (frames 10-12)"},
			{"move(cube, (0, 0, 3), (0, 0, -2), (0, 0, 3)); kit.add('plane', 'Roof', (0, 0, 9), 120)", "floor: Cube"},
			{slide + "kit.add('cube', 'Twin', (0, 0, 1), 2)", "Cube and Twin (frames 8-14)"},
			{"e = D.objects.new('E', None); S.collection.objects.link(e); cube.parent = e\n" +
				"move(e, (0, 0, 0), (0, 0, 0), (30, 0, 0))", "camera's view: Cube (frames 16-21)"},
			{"cube.scale *= 0.1; " + slide + "kit.add('cube', 'Pane', (0.25, 0, 2), (0.02, 6, 4))", "Pane (frame 12)"},
			{"cube.scale *= 0.1; kit.keys(cube, 'location', {1: (-5, 0, 1), 9: (5, 0, 1)}, 'CONSTANT')\n" +
				"kit.add('cube', 'Pane', (0, 0, 2), (0.02, 6, 4))", "100/100"},
			{"away = camera.copy(); S.collection.objects.link(away); away.location.x = 50\n" +
				"S.timeline_markers.new('a', frame=1).camera = camera; S.timeline_markers.new('b', frame=18).camera = away\n" +
				slide, "camera's view: Cube (frames 18-21)"},
			{"move(camera, (0, -30, 1), (0, -30, 1), (30, -30, 1))", "camera's view: Cube (frames 16-21)"},
			{"cube.driver_add('location', 2).driver.expression = '1 - max(0, frame - 19)'", "Cube (frames 20-21;"},
		})
	})
}

func TestAnimationCheckLeavesFramePosesAndCaches(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		for _, simulation := range []string{
			"",
			"C.view_layer.objects.active = flag; bpy.ops.rigidbody.object_add(); caches.append(S.rigidbody_world.point_cache)",
			"caches.append(flag.modifiers.new('Cloth', 'CLOTH').point_cache); cube.modifiers.new('C', 'COLLISION')",
		} {
			b.Reset(t)
			b.Script(
				t,
				stage+"move(cube, (0, 0, 3), (0, 0, -2), (0, 0, 3)); flag = kit.add('plane', 'Flag', (4, 0, 5), 1)\n"+
					"caches = bpy.app.driver_namespace['caches'] = []\n"+simulation+
					"\nfor frame in range(1, 6): S.frame_set(frame)\ncube.location.x = 0.25",
			)
			// Blender 3.4 marks unbaked rigid bodies as outdated whenever any scene gains or loses an object.
			const state = `([(c.info.partition(')')[0], c.is_outdated and bpy.app.version >= (4, 0))
				for c in bpy.app.driver_namespace['caches']], D.objects['Cube'].location[:],
				[(o := D.objects['Flag'].evaluated_get(C.evaluated_depsgraph_get())).matrix_world.translation[:], o.data.vertices[0].co[:]])`
			before := b.Eval(t, state)
			b.leavesNoTrace(func() { Contains(t, b.analyze("animation"), "floor: Cube (frames 6-16") })
			b.Expect(t, state, before)
		}
	})
}

const figure = `body = D.objects['Cube']; body.scale.z = 2
bm = bmesh.new(); bm.from_mesh(body.data); bmesh.ops.split_edges(bm, edges=bm.edges); bm.to_mesh(body.data)
rig = D.objects.new('Rig', D.armatures.new('Rig')); C.scene.collection.objects.link(rig); C.view_layer.objects.active = rig
bpy.ops.object.mode_set(mode='EDIT')
for name, x, z in (('Low', 0, -1.5), ('High', 0, 0.5), ('Spare', 4, 0)):
    bone = rig.data.edit_bones.new(name); bone.head, bone.tail = (x, 0, z), (x, 0, z + 1)
bpy.ops.object.mode_set(mode='OBJECT')
body.modifiers.new('Skin', 'ARMATURE').object = rig
low, high = (body.vertex_groups.new(name=name) for name in ('Low', 'High'))
for v in body.data.vertices: (high if v.co.z > 0 else low).add([v.index], 1, 'REPLACE')
top = next(v.index for v in body.data.vertices if v.co.z > 0)
`

func TestRigCheckFindsLooseSkinAndStrayBones(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		findsEach(t, b, "rig", figure, []planted{
			{"high.add([top], 0.3, 'REPLACE')", "100/100\nChecked 1 skinned mesh; 24 vertices"},
			{"high.remove([top])", "no bone moves: Cube (1 of 24"},
			{"rig.data.bones['High'].use_deform = False", "no bone moves: Cube (12 of 24"},
			{"low.add([top], 1, 'REPLACE')", "tear apart: Cube"},
			{
				"bm = bmesh.new(); bm.from_mesh(body.data)\n" +
					"bmesh.ops.subdivide_edges(bm, edges=bm.edges, cuts=3, use_grid_fill=True); bm.to_mesh(body.data)\n" +
					"for v in body.data.vertices:\n" +
					"    is_low = v.co.z < 0 or min(v.co) == 1\n" +
					"    low.add([v.index], is_low, 'REPLACE'); high.add([v.index], not is_low, 'REPLACE')",
				"distant bone tears out: Cube (Low, 3 of",
			},
			{"high.name = 'Spare'", "outside the mesh: Spare (Rig, 3 away)"},
			{"body.modifiers[0].object = None", "follow no armature: Cube"},
		})
	})
}
