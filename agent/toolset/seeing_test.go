package toolset_test

import (
	"context"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"burin/agent/chat"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

// A red cube that moves, with a value that the user has changed but not yet keyed.
const redCube = `cube = D.objects['Cube']; kit.connect(kit.principled(cube.active_material), {'Base Color': (1, 0, 0)})
cube.keyframe_insert('location', frame=1); cube.location.x = 40; cube.keyframe_insert('location', frame=250); C.scene.frame_set(1); cube.location.z = 0.25`

func checkViews(t *testing.T, b *bench) {
	b.User(t, "Prepare", redCube)
	b.leavesNoTrace(func() {
		for _, arguments := range []args{{}, {"view": "camera"}, {"view": "camera", "shading": "rendered"}, {"objects": []string{"Cube"}, "shading": "xray"}} {
			arguments["max_size"] = 160
			shot := b.picture(b.call(toolset.Screenshot, arguments))
			if size := shot.Bounds(); size.Dx() != 160 || share(shot, size, red) < 0.004 {
				t.Errorf("%v: %v, %.3f red", arguments, size, share(shot, size, red))
			}
		}
		sheet := b.picture(b.call(toolset.Screenshot, args{"view": "sheet", "max_size": 200}))
		for _, corner := range []image.Point{{0, 0}, {100, 0}, {0, 100}, {100, 100}} {
			if got := share(sheet, image.Rect(0, 0, 100, 100).Add(corner), red); got < 0.25 {
				t.Errorf("the view at %v is %.2f red", corner, got)
			}
		}
		strip := b.picture(b.call(toolset.Screenshot, args{"view": "frames", "frames": []int{1, 250}, "max_size": 200}))
		first := share(strip, image.Rect(0, 0, 100, 56), red)
		last := share(strip, image.Rect(100, 0, 200, 56), red)
		if first < 0.02 || last > 0 {
			t.Errorf("the cube should leave the frame: %.2f, then %.2f", first, last)
		}
	})
}

func TestPicturesWithoutAWindow(t *testing.T) { each(t, checkViews) }

func TestAPictureOfThousandsOfMeshesShowsTheirColours(t *testing.T) {
	b := newBench(t, Headless(t))
	b.User(t, "Prepare", Crowd(4000)+"\n"+redCube)
	shot := b.picture(b.call(toolset.Screenshot, args{"view": "camera", "max_size": 160}))
	if got := share(shot, shot.Bounds(), red); got < 0.1 {
		t.Fatalf("%.3f red", got)
	}
	b.Expect(t, "len(D.objects), len(D.lights), len(D.scenes), len(D.worlds)", "(4003, 1, 1, 1)")
}

func TestPicturesOfACoveredWindow(t *testing.T) {
	b := newBench(t, Window(t))
	b.Script(t, "bpy.ops.wm.splash('INVOKE_DEFAULT')")
	checkViews(t, b)
	Contains(t, b.call(toolset.Screenshot, args{"view": "window", "max_size": 400}).Text, "400x280")
	with := b.call(toolset.ExecuteCode, args{"code": "D.objects['Cube'].scale *= 3", "picture": "camera"})
	shot := b.picture(with)
	if got := share(shot, shot.Bounds(), red); got < 0.3 {
		t.Fatalf("the picture is from before the edit: only %.2f of it is red", got)
	}
}

const quickCycles = "C.scene.render.engine = 'CYCLES'; C.scene.cycles.samples = 2; C.scene.render.resolution_percentage = 5\n"

func TestRendersAskOnlyBeforeReplacing(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.User(t, "Prepare", quickCycles+redCube)
		dir := t.TempDir()
		b.leavesNoTrace(func() {
			result := b.call("render", args{"path": filepath.Join(dir, "my shot.png"), "frames": []int{1, 2}})
			preview := b.picture(result)
			if got := share(preview, preview.Bounds(), red); got < 0.01 {
				t.Errorf("the preview lacks the cube: only %.3f of it is red", got)
			}
			Contains(t, fmt.Sprint(result.Text, result.Receipt.Outside), "96x54", "write 2 files", "my shot_0002.png")
		})
		first := filepath.Join(dir, "my shot_0001.png")
		Contains(t, b.try("render", args{"path": first}).Text, "would replace "+first, "--yes")
		Contains(t, b.try("render", args{"path": first + "/inside.png"}).Text, "cannot write in "+first)
		b.runner.SetPolicy(tool.AskNothing)
		again := b.call("render", args{"path": filepath.Join(dir, "my shot.png"), "frames": []int{2, 3}})
		Equal(t, strings.Join(tool.Describe(again.Receipt), "\n"),
			"! wrote "+filepath.Join(dir, "my shot_0003.png")+"\n! replaced "+filepath.Join(dir, "my shot_0002.png"))
		if b.AtLeast("5") {
			Contains(t,
				b.call("render", args{"path": filepath.Join(dir, "clip.mp4"), "frames": "1-3", "size": 64}).Text,
				"64x36", "clip.mp4")
		}
	})
}

func TestALongRenderShowsProgressAndStops(t *testing.T) {
	b := newBench(t, Headless(t))
	b.Script(t, quickCycles+"C.scene.cycles.samples = 1000000; C.scene.cycles.use_adaptive_sampling = False")
	children := func() string {
		listed, _ := exec.Command("pgrep", "-P", fmt.Sprint(b.PID)).Output()
		return string(listed)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	path := filepath.Join(t.TempDir(), "never.png")
	progress := "frame 1"
	if b.AtLeast("5") { // 3.4 tells no samples
		progress += ", sample"
	}
	result := b.runner.Once(ctx, chat.ToolCall{Name: "render", Arguments: fmt.Sprintf(`{"path": %q}`, path)},
		func(update tool.Update) {
			if strings.Contains(update.Progress, progress) && children() != "" {
				b.Expect(t, "names()", "Camera Cube Light")
				stop()
			}
		})
	if _, err := os.Stat(path); result.Status != tool.Stopped || err == nil || children() != "" {
		t.Fatalf("%+v, children %q", result, children())
	}
}

func TestAnEditMentionsPartsThatTouchNothing(t *testing.T) {
	b := newBench(t, Headless(t))
	Contains(t, b.python("bpy.ops.mesh.primitive_cube_add(location=(0, 0, 2.5))").Text, "floating")
	text := b.python("bpy.ops.mesh.primitive_cube_add(location=(0, 0, 4.5))").Text
	if strings.Contains(text, "floating") {
		t.Fatal(text)
	}
}
