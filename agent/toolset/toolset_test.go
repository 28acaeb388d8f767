package toolset_test

import (
	"encoding/json"
	"flag"
	"image"
	"image/color"
	"os"
	"strings"
	"testing"

	"burin/agent"
	"burin/agent/assets"
	"burin/agent/chat"
	"burin/agent/picture"
	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func TestMain(m *testing.M) { os.Exit(Main(m)) }

type args = map[string]any

// bench is the tools in front of one Blender.
type bench struct {
	*Blender
	t      testing.TB
	runner *tool.Runner
	watch  func(tool.Update)
}

func newBench(t testing.TB, b *Blender) *bench {
	setup := toolset.Setup{Pictures: picture.Store{Dir: t.TempDir()}, Renders: t.TempDir()}
	return &bench{
		b,
		t,
		&tool.Runner{Link: b.NewLink(t), Tools: toolset.All(setup), NoCheckpoints: true},
		func(tool.Update) {},
	}
}

var allVersions = flag.Bool(
	"all-versions",
	false,
	"also test the tools on the Blenders between the oldest and the newest",
)

func each(t *testing.T, test func(*testing.T, *bench)) {
	versions := OldestAndNewest
	if *allVersions {
		versions = Each
	}
	versions(t, func(t *testing.T, b *Blender) { test(t, newBench(t, b)) })
}

func eachAndOfficial(t *testing.T, test func(*testing.T, *bench)) {
	EachAndOfficial(t, func(t *testing.T, b *Blender) { test(t, newBench(t, b)) })
}

func (b *bench) try(name string, arguments args) tool.Result {
	encoded, _ := json.Marshal(arguments)
	return b.runner.Once(b.t.Context(), chat.ToolCall{Name: name, Arguments: string(encoded)}, b.watch)
}

func (b *bench) call(name string, arguments args) tool.Result {
	b.t.Helper()
	result := b.try(name, arguments)
	if result.Status != tool.OK {
		b.t.Fatalf("%s %v: %s: %s", name, arguments, result.Status, result.Text)
	}
	return result
}

func (b *bench) python(code string) tool.Result {
	b.t.Helper()
	return b.call(toolset.ExecuteCode, args{"code": code})
}

func (b *bench) picture(result tool.Result) image.Image {
	b.t.Helper()
	if len(result.Images) != 1 {
		b.t.Fatalf("no picture came with: %s", result.Text)
	}
	decoded, err := picture.Read(result.Images[0].Path)
	Must(b.t, err)
	return decoded
}

// leavesNoTrace fails the test if work changes the scene, the datablocks, the view or the undo history.
func (b *bench) leavesNoTrace(work func()) {
	b.t.Helper()
	const all = `oracle(), steps(), C.scene.frame_current, C.scene.render.engine, [m.diffuse_color[:] for m in D.materials], D.is_dirty,
		[len(c) for c in (D.scenes, D.cameras, D.worlds, D.images, D.node_groups)], (s := C.area.spaces[0]).shading.type, s.shading.color_type,
		s.overlay.show_overlays, s.region_3d.view_location, s.region_3d.view_distance`
	before := b.Eval(b.t, "("+all+")")
	work()
	b.Expect(b.t, "("+all+")", before)
}

// share returns how much of an area of the picture has a colour.
func share(picture image.Image, area image.Rectangle, is func(color.NRGBA) bool) float64 {
	count := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if is(color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)) {
				count++
			}
		}
	}
	return float64(count) / float64(area.Dx()*area.Dy())
}

func red(c color.NRGBA) bool { return c.R > 50 && int(c.R) > 3*int(max(c.G, c.B))/2 }

func TestTheToolsAndThePromptStaySmall(t *testing.T) {
	schemas, _ := json.Marshal(
		toolset.All(toolset.Setup{Assets: &assets.Client{Has: func(string) bool { return true }}}).Specs(),
	)
	size := len(schemas) + len(`{"type":"function","function":}`)*strings.Count(string(schemas), `"parameters"`)
	t.Log(size, size+len(agent.SystemPrompt))
	if size+len(agent.SystemPrompt) >= 16000 {
		t.Fatalf("the schemas take %d bytes, and the prompt %d", size, len(agent.SystemPrompt))
	}
}
