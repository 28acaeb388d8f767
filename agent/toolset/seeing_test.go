package toolset_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"burin/agent/chat"
	"burin/agent/tool"
	. "burin/blenderlink/blendertest"
)

// A red cube that moves, with a value that the user has changed but not yet keyed.
const redCube = `cube = D.objects['Cube']; kit.connect(kit.principled(cube.active_material), {'Base Color': (1, 0, 0)})
cube.keyframe_insert('location', frame=1); cube.location.x = 40; cube.keyframe_insert('location', frame=250); C.scene.frame_set(1); cube.location.z = 0.25`

const quickCycles = "C.scene.render.engine = 'CYCLES'; C.scene.cycles.samples = 2; C.scene.render.resolution_percentage = 5\n"

func TestRendersAskOnlyBeforeReplacing(t *testing.T) {
	eachAndOfficial(t, func(t *testing.T, b *bench) {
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
