package toolset_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func TestTheSummaryIsBoundedAndFindsEverything(t *testing.T) {
	b := newBench(t, Headless(t))
	b.Script(t, Crowd(
		5000,
	)+"\nfor o in D.objects[:40]: o.name = '椅' * 80; o.select_set(True); D.materials.new('子' * 80)\nC.scene.name = 'x' * 200")
	for _, arguments := range []args{nil, {"offset": 4000, "details": []string{"bounds", "faces", "materials", "modifiers", "collections"}}, {"selected": true}} {
		text := b.call(toolset.SceneInfo, arguments).Text
		Contains(t, text, "more objects left out", "offset=")
		if len(text) > 1500 {
			t.Fatalf("%d bytes:\n%s", len(text), text)
		}
	}
	Contains(t, b.call(toolset.SceneInfo, args{"name": "ee.04999", "type": "mesh"}).Text,
		"1 match\nTree.04999 MESH at (200, 98, 0)")
	Contains(t, b.try(toolset.SceneInfo, args{"collection": "Colection"}).Text, "try Collection")
}

func TestObjectInfoWorksOnAnyObject(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.Script(t, fmt.Sprintf(`import contextlib
D.libraries.write(%q, {D.objects['Cube']})
with D.libraries.load(%[1]q, link=True) as (source, target): target.objects = ['Cube']
cube = D.objects['Cube', None]; cube.name = 'Mine'; C.scene.collection.objects.link(target.objects[0])
for kind in bpy.ops.object.add.get_rna_type().properties['type'].enum_items.keys():
    with contextlib.suppress(RuntimeError, TypeError): bpy.ops.object.add(type=kind)
bpy.ops.object.armature_add(); C.object.name = 'Rig'
bpy.ops.object.collection_instance_add(collection=D.collections.new('Parts').name); D.collections['Parts'].objects.link(cube)
D.scenes.new('Other').collection.objects.link(D.objects.new('Elsewhere', cube.data)); D.objects.remove(D.objects['Camera'])
image = D.images.new('gone', 1, 1); image.source = 'FILE'; image.filepath = '//gone.png'
kit.connect(kit.principled(cube.active_material), {'Base Color': kit.node(cube.active_material, 'ShaderNodeTexImage', image=image)})
cube.modifiers.new('Twice', 'ARRAY').count = 3; cube.constraints.new('TRACK_TO'); cube['mass'] = 2.5; cube.keyframe_insert('location', frame=7)
bpy.ops.object.select_all(action='DESELECT'); C.view_layer.objects.active = cube; bpy.ops.object.mode_set(mode='EDIT')`, filepath.Join(t.TempDir(), "library.blend")))
		all := b.call(toolset.SceneInfo, nil).Text
		for name := range strings.SplitSeq(b.Eval(t, "'|'.join(D.objects.keys())"), "|") {
			all += "\n" + b.call("get_object_info", args{"object_name": name}).Text
		}
		Contains(t, all, "camera none", "(1 of 2)", "linked from", "instance of collection Parts", "another scene",
			"image gone (missing)", "modifier Twice (ARRAY) count=3", "constraint Track To", "mass=2.5",
			"location at 7", "Bone (0, 0, 0) (0, 0, 1)", "6 faces selected", "to (5, 1, 1)")
		Contains(t, b.try("get_object_info", args{"object_name": "mine"}).Text, "near: Mine")
	})
}
