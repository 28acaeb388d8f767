package addon_test

import (
	"fmt"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

// paintBesideTheFile leaves unsaved paint on an image with a relative path.
func paintBesideTheFile(t *testing.T, b *Blender) {
	saveIn(t, b)
	b.User(t, "Paint", `im = D.images.new('Paint', 2, 2); im.filepath_raw = '//paint.png'; im.save(); im.source = 'FILE'
D.materials['Material'].node_tree.nodes.new('ShaderNodeTexImage').image = im; im.pixels[0] = 1`)
}

const unsavedPaint = "D.images['Paint'].is_dirty, D.images['Paint'].pixels[0]"

func TestUndoKeepsUnsavedPixelsThatTheCallLeftAlone(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		paintBesideTheFile(t, b)
		for _, code := range []string{
			"bpy.ops.file.make_paths_absolute()",
			"D.images['Paint'].pack()",
			fmt.Sprintf("bpy.ops.wm.save_as_mainfile(filepath=%q + '/copy.blend', copy=True)", t.TempDir()),
			fmt.Sprintf("D.images['Paint'].save(filepath=%q + '/copy.png')", t.TempDir()),
		} {
			u := begin(t, b.Link, "test")
			Equal(t, u.try(blenderlink.Call{Code: code + "; 1/0", Approved: true}).Status, blenderlink.Failed)
			b.Expect(t, unsavedPaint, "(True, 1.0)")
			Equal(t, u.try(blenderlink.Call{Code: code, Approved: true}).Status, blenderlink.OK)
			u.run("bpy.ops.file.report_missing_files()")
			u.end()
			b.Script(t, ctrlZ)
			b.Expect(t, unsavedPaint, "(True, 1.0)")
		}
	})
}

func TestUndoTakesBackPixelsThatWereThenPackedOrSavedElsewhere(t *testing.T) {
	const value = "D.images['Paint'].pixels[1]"
	Each(t, func(t *testing.T, b *Blender) {
		paintBesideTheFile(t, b)
		b.User(t, "Save", "D.images['Paint'].save()")
		for _, keep := range []string{"im.pack()", "bpy.ops.file.pack_all()", "im.save(filepath=D.filepath + '.png')"} {
			code := "im = D.images['Paint']; im.pixels[1] = 1; " + keep
			u := begin(t, b.Link, "test")
			u.try(blenderlink.Call{Code: code + "; 1/0", Approved: true})
			b.Expect(t, value, "0.0")
			u.try(blenderlink.Call{Code: code, Approved: true})
			Contains(t, brief(u.end()), "pixels")
			b.Script(t, ctrlZ)
			b.Expect(t, value, "0.0")
			b.Script(t, ctrlShiftZ)
			b.Expect(t, value, "1.0")
			b.Script(t, ctrlZ)
		}
	})
}

func TestAnAddOnsOperatorMayReachPixelsWhateverItsName(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		paintBesideTheFile(t, b)
		b.Script(t, `class OBJECT_OT_refresh(bpy.types.Operator):
    bl_idname, bl_label = 'object.refresh', 'Refresh'
    def execute(self, context): D.images['Paint'].reload(); return {'FINISHED'}
bpy.utils.register_class(OBJECT_OT_refresh)`)
		defer b.Script(t, "bpy.utils.unregister_class(bpy.types.OBJECT_OT_refresh)")
		expectTakenBack(t, b, "bpy.ops.object.refresh()", unsavedPaint, "~Image Paint: pixels")
	})
}

func TestUndoKeepsUnsavedPixelsAfterACopyForARender(t *testing.T) {
	b := Headless(t)
	paintBesideTheFile(t, b)
	b.Script(t, fmt.Sprintf("import pathlib; kit_module('copies.background')._prepare(pathlib.Path(%q), 'x', {})",
		t.TempDir()))
	b.User(t, "Move", moveCube)
	b.Script(t, ctrlZ)
	b.Expect(t, unsavedPaint+", D.images['Paint'].filepath", "(True, 1.0, '//paint.png')")
}

func TestLookingAtOtherFramesIsOnlyReading(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		b.User(t, "Pose", unkeyedPose)
		b.User(t, "Later", "D.objects['Light'].location.x = 0")
		b.Script(t, ctrlZ+"\nC.view_layer.update(); D.objects['Cube'].location.x = 3")
		posed, history := b.Scene(t), steps(t, b)
		const start = "s = C.scene; now = s.frame_current\n"
		for code, status := range map[string]blenderlink.CallStatus{
			"for f in (now, 9, now): s.frame_set(f)":                            blenderlink.OK,
			"s.frame_current = 9; C.view_layer.update(); s.frame_current = now": blenderlink.OK,
			"s.frame_current = now":                                             blenderlink.OK,
			"s.frame_set(9); 1/0":                                               blenderlink.Failed,
		} {
			u := begin(t, b.Link, "test")
			u.expect(start+code, status)
			Equal(t, u.end().Empty(), true)
			b.Expect(t, "oracle()", posed)
			Equal(t, steps(t, b), history)
		}
		for _, code := range []string{"s.frame_set(9)", "s.frame_set(9); D.objects['Light'].location.y = 0"} {
			Contains(t, brief(play(t, b, start+code)), "~Scene Scene: frames")
			b.Expect(t, "C.scene.frame_current", "9")
			b.Script(t, ctrlZ)
			b.Expect(t, "oracle()", posed)
		}
	})
}

func TestWritesThatLeaveNoTraceInSnapshots(t *testing.T) {
	const prepare = `cube = D.objects['Cube']; cube['size'] = 1.0; C.scene.view_layers.new('Back').update()
cube.vertex_groups.new().add([0], 1, 'ADD')
D.texts.new('tool.py').write("import bpy; bpy.data.objects['Light'].pass_index = 5")
bpy.types.WindowManager.level = bpy.props.IntProperty(
    update=lambda owner, _: setattr(bpy.data.objects['Light'], 'pass_index', 7))`
	const back, index = "view_layer=C.scene.view_layers['Back']", "D.objects['Light'].pass_index"
	Each(t, func(t *testing.T, b *Blender) {
		b.User(t, "Prepare", prepare)
		defer b.Script(t, "del bpy.types.WindowManager.level")
		for _, c := range []struct{ code, state, named string }{
			{"cube.id_properties_ui('size').update(max=5)", "D.objects['Cube'].id_properties_ui('size').as_dict()", ""},
			{"cube.hide_set(True, " + back + ")", "D.objects['Cube'].hide_get(" + back + ")", "~Object Cube"},
			{"D.objects['Light'].select_set(True, " + back + ")", "D.objects['Light'].select_get(" + back + ")", "Light"},
			{"D.texts['tool.py'].as_module()", index, "~Object Light: pass_index"},
			{"C.view_layer.objects.active = D.objects['Light']", "C.object.name", ""},
		} {
			expectTakenBack(t, b, cube+c.code, c.state, c.named)
		}
		Equal(t, brief(play(t, b, "C.window_manager.level = 3")), "~Object Light: pass_index")
		receipt := play(t, b, "C.view_layer.objects.active = D.objects['Light']; D.objects.remove(D.objects['Cube'])")
		Equal(t, fmt.Sprint(brief(receipt), receipt.Outside), "-Object Cube[]")
	})
}

func TestAYesDoesNotRepeatAnEditOfLinkedData(t *testing.T) {
	b := Headless(t)
	folder := t.TempDir()
	b.User(t, "Link", fmt.Sprintf(`path = %q + '/set.blend'; D.libraries.write(path, {D.meshes['Cube']})
with D.libraries.load(path, link=True) as (_, wanted): wanted.meshes = ['Cube']
D.objects['Cube'].data = wanted.meshes[0]`, folder))
	u := begin(t, b.Link, "test")
	code := fmt.Sprintf("C.object.data.vertices[0].co.x += 1; open(%q + '/log', 'w').close()", folder)
	asking := u.try(blenderlink.Call{Code: code, CanAnswer: true})
	Equal(t, asking.Status, blenderlink.Asking)
	_, err := u.Answer(asking, &blenderlink.Permit{Questions: []blenderlink.Question{*asking.Question}}).Wait()
	Must(t, err)
	u.end()
	b.Expect(t, "C.object.data.vertices[0].co.x", "2.0")
}
