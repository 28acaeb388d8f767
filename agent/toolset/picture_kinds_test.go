package toolset_test

import (
	"image"
	"image/color"
	"image/draw"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func blue(c color.NRGBA) bool     { return c.B > 120 && int(c.B) > 3*int(max(c.R, c.G))/2 }
func green(c color.NRGBA) bool    { return c.G > 120 && int(c.G) > 2*int(max(c.R, c.B)) }
func boneCyan(c color.NRGBA) bool { return c.R < 80 && c.G > 190 && c.B > 220 }
func outlined(c color.NRGBA) bool { return c.R > 200 && c.G > 80 && c.G < 190 && c.B < 90 }
func inked(c color.NRGBA) bool    { return max(c.R, c.G, c.B) < 90 }

// shows fails the test unless the share of a colour in a small picture is within the limits.
// The area is given in hundredths of the picture's sides.
func (b *bench) shows(arguments args, area image.Rectangle, is func(color.NRGBA) bool, least, most float64) {
	b.t.Helper()
	arguments["max_size"] = 160
	shot := b.picture(b.call(toolset.Screenshot, arguments))
	size := shot.Bounds().Size()
	pixels := image.Rect(area.Min.X*size.X, area.Min.Y*size.Y, area.Max.X*size.X, area.Max.Y*size.Y)
	pixels = image.Rectangle{Min: pixels.Min.Div(100), Max: pixels.Max.Div(100)}
	if got := share(shot, pixels, is); got < least || got > most {
		b.t.Errorf("%v: the colour has %.4f of %v, want %v to %v", arguments, got, area, least, most)
	}
}

var wholePicture, middle = image.Rect(0, 0, 100, 100), image.Rect(30, 30, 70, 70)

// inEveryBlender runs a test without a window on each version, and in a window on the oldest and the newest.
func inEveryBlender(t *testing.T, test func(*testing.T, *bench)) {
	eachAndOfficial(t, test)
	OldestAndNewestWindow(t, func(t *testing.T, b *Blender) { test(t, newBench(t, b)) })
}

const paintRed = "kit.connect(kit.principled(D.materials['Material']), {'Base Color': (1, 0, 0)})\n"

func TestSideViewsLieAsBlendersOwn(t *testing.T) {
	eachAndOfficial(t, func(t *testing.T, b *bench) {
		b.User(t, "Prepare", paintRed+"D.objects['Cube'].location = (5, 5, 5); bpy.ops.mesh.primitive_cube_add()")
		upperLeft, upperRight := image.Rect(10, 10, 25, 25), image.Rect(75, 10, 90, 25)
		for view, corner := range map[string]image.Rectangle{
			"top": upperRight, "front": upperRight, "right": upperRight,
			"back": upperLeft, "left": upperLeft, "bottom": image.Rect(75, 75, 90, 90),
		} {
			b.shows(args{"view": view}, corner, red, 0.9, 1)
		}
	})
}

func TestEachKindOfPictureShowsItsSubjectAndLeavesNoTrace(t *testing.T) {
	const scene = paintRed + `D.objects.remove(D.objects['Light']); C.scene.world = None; C.scene.view_settings.exposure = -9
cube = D.objects['Cube']; cube.vertex_groups.new(name='Top').add([v.index for v in cube.data.vertices if v.co.z > 0], 1, 'REPLACE')
next(face for face in cube.data.polygons if face.normal.x > 0.5).flip()
bpy.ops.object.armature_add()
D.images.new('Paint', 8, 8).pixels = (0, 1, 0, 1) * 64`
	const saveBlueEXR = `
sky = D.images.new('Sky', 4, 4, float_buffer=True); sky.pixels = (0, 0, 1, 1) * 16
sky.filepath_raw = path; sky.file_format = 'OPEN_EXR'; sky.save(); D.images.remove(sky)`
	inEveryBlender(t, func(t *testing.T, b *bench) {
		b.User(t, "Prepare", scene)
		exr := filepath.Join(t.TempDir(), "my sky.exr")
		b.Script(t, "path = "+strconv.Quote(exr)+saveBlueEXR)
		b.leavesNoTrace(func() {
			b.shows(args{"image": exr}, wholePicture, blue, 1, 1)
			b.shows(args{"view": "sheet"}, wholePicture, boneCyan, 0.003, 0.1)
			b.shows(args{"view": "sheet", "bones": false}, wholePicture, boneCyan, 0, 0)
			b.shows(args{"view": "front", "shading": "material"}, middle, red, 0.9, 1)
			b.shows(args{"view": "front", "shading": "normals"}, middle, blue, 0.8, 1)
			b.shows(args{"view": "right", "shading": "normals"}, middle, red, 0.8, 1)
			b.shows(args{"direction": []int{0, 1, 0}, "distance": 0.5, "shading": "normals"}, middle, red, 0.8, 1)
			b.shows(args{"view": "ortho", "shading": "wireframe", "bones": false}, middle, inked, 0.01, 0.2)
			b.shows(args{"view": "top", "group": "Top"}, middle, red, 0.8, 1)
			b.shows(args{"view": "bottom", "group": "Top"}, middle, blue, 0.8, 1)
			b.shows(args{"image": "Paint"}, wholePicture, green, 1, 1)
			layout := b.call(toolset.Screenshot, args{"view": "uv", "objects": []string{"Cube"}})
			Contains(t, layout.Text, "cover 3", "; 0% of the layout overlaps")
		})
		b.Expect(t, "D.images['Paint'].is_dirty, D.images['Paint'].filepath", "(True, '')")
		b.Expect(t, "C.preferences.system.viewport_aa", "8")
	})
}

func TestAMillimetreOfReliefShowsHeadOn(t *testing.T) {
	b := newBench(t, Headless(t))
	b.shows(args{"view": "front"}, middle, inked, 0, 0)
	b.User(t, "Emboss", `bpy.ops.mesh.primitive_cube_add(size=0.5, location=(0, -0.751, 0))
D.objects['Cube'].select_set(True); bpy.ops.object.join()`)
	b.shows(args{"view": "front"}, middle, inked, 0.02, 0.2)
}

func TestTheViewportHasTheSelectionAnnotationsAndViewportColour(t *testing.T) {
	const scene = `D.materials['Material'].diffuse_color = (0, 0, 1, 1)
notes = (D.annotations if hasattr(D, 'annotations') else D.grease_pencils).new('Notes')
setattr(C.scene, 'annotation' if hasattr(C.scene, 'annotation') else 'grease_pencil', notes)
layer = notes.layers.new('Note'); layer.color = (0, 1, 0); strokes = layer.frames.new(1).strokes
C.scene['has_stroke'] = int(hasattr(strokes, 'new'))
if C.scene['has_stroke']:
    points = strokes.new().points; points.add(2); points[0].co = (-2, -2, 0); points[1].co = (2, 2, 0)`
	inEveryBlender(t, func(t *testing.T, b *bench) {
		b.User(t, "Prepare", scene)
		b.shows(args{}, wholePicture, blue, 0.002, 0.5)
		b.shows(args{}, wholePicture, outlined, 0.001, 0.1)
		if b.Eval(t, "C.scene['has_stroke']") == "1" { // not every Blender lets a script draw one
			b.shows(args{}, wholePicture, green, 0.003, 0.1)
		}
	})
}

func TestAReferenceIsComparedByItsOutline(t *testing.T) {
	b := newBench(t, Headless(t))
	reference := func(width, height int) chat.Image {
		page := image.NewRGBA(image.Rect(0, 0, 300, 200))
		draw.Draw(page, page.Bounds(), image.White, image.Point{}, draw.Src)
		draw.Draw(page, image.Rect(20, 30, 20+width, 30+height), image.Black, image.Point{}, draw.Src)
		stored, err := picture.Store{Dir: t.TempDir()}.Save(page)
		Must(t, err)
		return stored
	}
	agrees := func(result tool.Result, want int) {
		t.Helper()
		figure := regexp.MustCompile(`agree (\d+)%|$`).FindStringSubmatch(result.Text)[1]
		if got, _ := strconv.Atoi(figure); got < want-2 || got > want+2 {
			t.Errorf("want about %d%%: %s", want, result.Text)
		}
	}
	agrees(b.call(toolset.Screenshot, args{"reference": reference(100, 100).Path}), 100)
	over := args{"reference": reference(60, 120).Path, "compare": "over", "max_size": 200}
	agrees(b.call(toolset.Screenshot, over), 50)
	agrees(b.call(toolset.ExecuteCode, args{"code": "D.objects['Cube'].scale.z = 2", "picture": over}), 100)
	Contains(t, b.call(toolset.Screenshot, args{"reference": reference(0, 0).Path}).Text, "not measured")

	turn, err := b.runner.Begin(t.Context(), "like this")
	Must(t, err)
	turn.Attached = []chat.Image{reference(0, 0), reference(100, 100)}
	call := chat.ToolCall{Name: toolset.Screenshot, Arguments: `{"reference": "attached:2"}`}
	agrees(turn.Run([]chat.ToolCall{call}, b.watch)[0], 50)
	_, err = turn.Close()
	Must(t, err)
}

func TestBadPictureArgumentsAreRefusedBeforeTheScriptRuns(t *testing.T) {
	b := newBench(t, Headless(t))
	for cause, bad := range map[string]any{
		`"view" is wrong`:    "isometric",
		`no argument "zoom"`: args{"zoom": 2},
		"usable length":      args{"direction": []int{0, 0, 0}},
		"own direction":      args{"view": "top", "direction": []int{1, 0, 0}},
		"one view":           args{"view": "sheet", "reference": "attached"},
	} {
		result := b.try(toolset.ExecuteCode, args{"code": "D.objects['Cube'].name = 'Ran'", "picture": bad})
		Contains(t, result.Text, cause)
	}
	b.Expect(t, "names()", "Camera Cube Light")
	for cause, bad := range map[string]args{
		"no image or file": {"image": "Missing"},
		"no vertex groups": {"shading": "weights"},
		"0 attached":       {"reference": "attached"},
		"check the path":   {"reference": filepath.Join(t.TempDir(), "gone.png")},
	} {
		Contains(t, b.try(toolset.Screenshot, bad).Text, cause)
	}
}
