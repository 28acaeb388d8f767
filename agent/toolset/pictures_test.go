package toolset_test

import (
	"image"
	"testing"

	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func checkViews(t *testing.T, b *bench) {
	b.User(t, "Prepare", redCube)
	b.leavesNoTrace(func() {
		for _, arguments := range []args{{"shading": "solid"}, {"view": "camera"}, {"view": "camera", "shading": "rendered"}, {"objects": []string{"Cube"}, "shading": "xray"}} {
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

func TestPicturesWithoutAWindow(t *testing.T) { eachAndOfficial(t, checkViews) }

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
