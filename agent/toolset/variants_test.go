package toolset_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/agent/toolset"
	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

const redBlock = `SIZE = 1.0
bpy.ops.mesh.primitive_cube_add(size=SIZE, location=(0, -3, 0))
C.object.name = "Block"
paint = D.materials.new("Red")
paint.diffuse_color = (1, 0, 0, 1)
C.object.data.materials.append(paint)
`

func sized(size float64) args { return args{"values": args{"SIZE": size}} }

func adding(code string) args {
	return args{"edits": []args{{"old": "paint = ", "new": code + "\npaint = "}}}
}

func TestVariantsShareOneScaleAndLeaveNoTrace(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.runner.SetPolicy(tool.AskNothing)
		b.call(toolset.ExecuteCode, args{"name": "block", "code": redBlock})
		b.python("D.objects['Cube'].location.x = 5")
		_, err := b.runner.Link.Undo(t.Context(), 1, false)
		Must(t, err)
		file := filepath.Join(t.TempDir(), "trace.txt")
		const rest = "[text.as_string() for text in D.texts], C.scene.cursor.location[:], C.preferences.view.show_developer_ui"
		before := b.Eval(t, rest)

		var result tool.Result
		b.leavesNoTrace(func() {
			result = b.call(toolset.Revise, args{
				"name":    "block",
				"picture": args{"view": "front", "objects": []string{"Block"}, "shading": "normals", "max_size": 400},
				"variants": []args{
					sized(1), adding("C.scene.cursor.location.x = 2; 1 / 0"), sized(2),
					adding(fmt.Sprintf("open(%q, 'w')", file)), {"edits": []args{{"old": "nowhere", "new": ""}}},
				},
			})
		})
		b.Expect(t, rest, before)
		Contains(t, result.Text, "1 SIZE=1", "3 SIZE=2", "Variant 2", "ZeroDivisionError",
			"Variant 4", "undo cannot take back", "Variant 5", "matches nowhere")
		if _, err := os.Stat(file); err == nil || !result.Receipt.Empty() {
			t.Fatalf("a variant left a file or a receipt: %s", result.Text)
		}
		sheet := b.picture(result)
		small := share(sheet, image.Rect(0, 0, 200, sheet.Bounds().Dy()), isBlue)
		large := share(sheet, image.Rect(200, 0, 400, sheet.Bounds().Dy()), isBlue)
		if math.Abs(large/small-4) > 0.5 {
			t.Fatalf("a block of twice the size covers %.3f of its tile, against %.3f", large, small)
		}

		_, err = b.runner.Link.Redo(t.Context(), false)
		Must(t, err)
		b.Expect(t, "D.objects['Cube'].location.x, D.objects['Block'].dimensions.x", "(5.0, 1.0)")
		b.call(toolset.Revise, args{"name": "block", "values": args{"SIZE": 3}})
		b.Expect(t, "names(), D.objects['Block'].dimensions.x", "('Block Camera Cube Light', 3.0)")
	})
}

func isBlue(c color.NRGBA) bool { return int(c.B) > 3*int(c.R)/2 && c.B > 100 }

func TestStoppedVariantsLeaveTheLatestScriptAsItWas(t *testing.T) {
	b := newBench(t, Headless(t))
	b.python(redBlock)
	b.leavesNoTrace(func() {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		call := chat.ToolCall{Name: toolset.Revise, Arguments: `{"variants": [{"values": {"SIZE": 2}},
			{"edits": [{"old": "paint = ", "new": "while True: pass\npaint = "}]}]}`}
		result := b.runner.Once(ctx, call, func(update tool.Update) {
			if update.Progress == "measuring variant 2 of 2" {
				time.AfterFunc(100*time.Millisecond, stop)
			}
		})
		Equal(t, result.Status, tool.Stopped)
		Contains(t, b.try(toolset.Revise, args{"variants": []args{adding("1 / 0")}}).Text, "No variant worked")
	})
	b.call(toolset.Revise, sized(3))
	b.Expect(t, "names(), D.objects['Block'].dimensions.x", "('Block Camera Cube Light', 3.0)")
}

func TestAComparisonEndsBeforeAnyEditAndKeepsTheRedoHistory(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		link := b.runner.Link
		b.python("D.objects['Cube'].location.x = 1")
		Must(t, link.Settle(t.Context()))
		turn := link.Status().Latest
		b.User(t, "Move", "D.objects['Cube'].location.x = 2")
		b.python("D.objects['Cube'].name = 'Box'")
		_, err := link.Undo(t.Context(), 1, false)
		Must(t, err)
		show := func(side blenderlink.Side) {
			_, err := link.Compare(t.Context(), turn, side)
			Must(t, err)
		}
		b.leavesNoTrace(func() {
			show(blenderlink.Before)
			b.Expect(t, "D.objects['Cube'].location.x", "0.0")
			Equal(t, link.Status().Undone[turn], "")
			show(blenderlink.After)
			b.Expect(t, "D.objects['Cube'].location.x", "1.0")
			show(blenderlink.Now)
		})
		show(blenderlink.Before)
		_, err = link.Redo(t.Context(), false)
		Must(t, err)
		show(blenderlink.Before)
		b.python("D.objects['Box'].location.y = 3")
		b.Expect(t, "D.objects['Box'].location[:]", "(2.0, 3.0, 0.0)")
	})
}

func TestAnotherAddOnLosesNothingDuringAComparison(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		link := b.runner.Link
		b.python("D.objects['Cube'].location.x = 1")
		Must(t, link.Settle(t.Context()))
		turn := link.Status().Latest
		b.User(t, "Move", "D.objects['Cube'].location.x = 2")
		show := func(side blenderlink.Side) error {
			_, err := link.Compare(t.Context(), turn, side)
			return err
		}
		const rest = "C.preferences.edit.undo_steps, C.preferences.use_preferences_save, C.preferences.is_dirty"
		const scene = "names(), D.objects['Cube'].location[:], D.lights[0].energy"
		preferences := b.Eval(t, rest)

		Must(t, show(blenderlink.Before))
		b.User(t, "Add-on", "D.objects['Cube'].scale.z = 3; bpy.ops.mesh.primitive_cone_add()")
		Must(t, show(blenderlink.After))
		b.User(t, "Add-on", "D.lights[0].energy = 7; D.objects.remove(D.objects['Camera'])")
		Must(t, show(blenderlink.Now))
		b.Expect(t, scene, "('Cone Cube Light', (2.0, 0.0, 0.0), 7.0)")
		b.Expect(t, "D.objects['Cube'].scale.z, len(D.meshes['Cone'].vertices), len(D.libraries)", "(3.0, 33, 0)")
		b.Expect(t, "D.meshes['Cone'].use_fake_user, D.objects['Cone'].use_fake_user", "(False, False)")
		Contains(t, b.Eval(t, "steps()"), "Burin", " | Move | ")
		b.Expect(t, rest, preferences)

		Must(t, show(blenderlink.Before))
		b.User(t, "Add-on", "D.objects['Cube'].location.x = 9")
		kept, isKept := errors.AsType[blenderlink.SetAsideError](show(blenderlink.Now))
		Equal(t, isKept, true)
		b.Expect(t, scene, "('Cone Cube Light', (2.0, 0.0, 0.0), 7.0)")
		b.Script(t, fmt.Sprintf("with D.libraries.load(%q) as (_, wanted): wanted.objects = ['Cube']", kept.Path))
		b.Expect(t, "D.objects['Cube.001'].location.x", "9.0")

		Must(t, show(blenderlink.Before))
		b.Script(t, "bpy.ops.ed.undo_push(message='Nothing')")
		Must(t, show(blenderlink.Now))
		b.Expect(t, "D.objects['Cube'].location.x", "2.0")
	})
}

func TestAComparisonInAWindowLetsTheViewMoveAndNothingElse(t *testing.T) {
	OldestAndNewestWindow(t, func(t *testing.T, blender *Blender) {
		b := newBench(t, blender)
		link := b.runner.Link
		b.python("D.objects['Cube'].location.x = 1")
		Must(t, link.Settle(t.Context()))
		turn := link.Status().Latest
		b.Press(t, "Tab")
		Eventually(t, "Edit Mode", func() bool { return b.Eval(t, "D.objects['Cube'].mode == 'EDIT'") == "True" })
		b.Press(t, "shift+d", "Return")
		const mesh = "D.meshes['Cube'].is_editmode and D.meshes['Cube'].total_vert_sel, D.objects['Cube'].location.x"
		Eventually(t, "the copy", func() bool { return strings.Contains(b.Eval(t, "steps()"), "Duplicate") })
		present, steps := b.Eval(t, mesh), b.Eval(t, "steps()")
		isBack := func() bool { return b.Eval(t, mesh) == present }

		_, err := link.Compare(t.Context(), turn, blenderlink.Before)
		Must(t, err)
		const distance = "C.area.spaces[0].region_3d.view_distance"
		far := b.Eval(t, distance)
		b.Xdotool(t, "click", "4")
		Eventually(t, "a zoom", func() bool { return b.Eval(t, distance) != far })
		b.Expect(t, mesh, "(False, 0.0)")
		b.Press(t, "Delete")
		Eventually(t, "the present after a key", isBack)

		other := b.NewLink(t)
		_, err = other.Compare(t.Context(), turn, blenderlink.Before)
		Must(t, err)
		other.Close()
		Eventually(t, "the present after the client has gone", isBack)
		b.call(toolset.SceneInfo, args{}) // before any input, which is what ends the lock's operator
		b.Expect(t, "steps()", steps)
		b.Press(t, "Tab")
		Eventually(t, "both cubes", func() bool { return b.Eval(t, "len(D.meshes['Cube'].vertices)") == "16" })
	})
}
