package agent_test

import (
	"image"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"burin/agent"
	"burin/agent/chat"
	"burin/agent/picture"
	mock "burin/agent/provider/providertest"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

// drawLoop looks down from (0, 0, 10), and draws a loop around (1, 1) on the floor's plane, where the 3D cursor is.
const drawLoop = `import math
bpy.ops.mesh.primitive_grid_add(x_subdivisions=10, y_subdivisions=10, size=2, location=(0, 0, 5))
C.object.name = 'Lid'
view = next(a for a in C.screen.areas if a.type == 'VIEW_3D').spaces.active.region_3d
view.view_rotation, view.view_location, view.view_distance = (1, 0, 0, 0), (0, 0, 0), 10
C.scene.annotation = D.annotations.new('Notes')
points = C.scene.annotation.layers.new('Note').frames.new(1).strokes.new().points
points.add(30)
for i, point in enumerate(points):
    point.co = (1 + 0.6 * math.cos(i / 5), 1 + 0.6 * math.sin(i / 5), 0)`

const orbit = `view = next(a for a in C.screen.areas if a.type == 'VIEW_3D').spaces.active.region_3d
view.view_rotation, view.view_location = (0.7, 0.7, 0, 0), (3, 0, 0)`

func (r *rig) lastPrompt() string {
	requests := r.server.Requests()
	return requests[len(requests)-1].Last(1)
}

func TestMarksReachTheModelOnceAndScriptsAfterwards(t *testing.T) {
	r := newRig(t)
	if !r.b.AtLeast("5.0") {
		t.Skip("a script cannot draw a stroke in this Blender")
	}
	hasNoMarks := func() {
		t.Helper()
		if prompt := r.lastPrompt(); strings.Contains(prompt, "kit.marks") {
			t.Fatalf("the prompt names marks:\n%s", prompt)
		}
	}
	r.ask("hello", done)
	hasNoMarks()

	r.b.User(t, "Draw", drawLoop)
	r.ask("what is this?", done)
	Contains(
		t,
		r.lastPrompt(),
		"[0] loop on Lid; faces 66, 67, 68, 76, 77, 78, 86, 87, 88;",
		"normal (0, 0, 1)",
		"kit.marks",
	)

	r.b.User(t, "Orbit", orbit)
	const raise = "kit.faces('Lid', marked=True).extrude(0.5); C.scene['at'] = kit.marks()[0].point"
	r.ask("raise it", calls(mock.Code("raise", raise)), done)
	r.b.Expect(t, "[round(x, 1) for x in C.scene['at']]", "[0.5, 0.5, 5.0]")
	r.b.Expect(t, "sum(v.co.z > 0.4 for v in D.objects['Lid'].data.vertices)", "16")
	r.ask("thanks", done)
	hasNoMarks()

	r.b.User(t, "Place", "C.scene.cursor.location = (1, 0.2, 0.3)")
	r.ask("and here?", done)
	Contains(t, r.lastPrompt(), "[0] 3D cursor on Cube; faces 4; point (1, 0.2, 0.3); normal (1, 0, 0)")

	deeper := mock.Call{Name: toolset.Revise, Arguments: `{"edits": [{"old": "0.5", "new": "0.8"}]}`}
	r.ask("raise the lid's patch more", calls(deeper), done)
	r.b.Expect(t, "sum(v.co.z > 0.7 for v in D.objects['Lid'].data.vertices)", "16")

	r.ask("move the cursor", calls(mock.Code("move", "C.scene.cursor.location = (0, 0, 1)")), done)
	r.ask("thanks", done)
	hasNoMarks()
}

func TestAttachedAndMentionedFilesComeWithTheirPaths(t *testing.T) {
	r := newRig(t, done)
	store := picture.Store{Dir: t.TempDir()}
	file, err := store.Save(image.NewGray(image.Rect(0, 0, 8, 8)))
	Must(t, err)
	attached, err := store.Attach(file.Path)
	Must(t, err)
	prompt := agent.Prompt{Text: "texture @Cube as in @pointing_test.go.", Images: []chat.Image{attached}}
	Must(t, r.Ask(t.Context(), prompt, func(agent.Event) {}))
	mentioned, _ := filepath.Abs("pointing_test.go")
	Contains(t, r.lastPrompt(), file.Path, mentioned)
}

func TestAFileThatWasSavedAfterTheChatIsKnownWhenMoved(t *testing.T) {
	r := newRig(t)
	root := t.TempDir()
	before, after := filepath.Join(root, "ship.blend"), filepath.Join(root, "böat.blend")
	r.ask("add a hull", calls(addHull), done)
	r.b.Script(t, "bpy.ops.wm.save_as_mainfile(filepath="+strconv.Quote(before)+")")
	Must(t, r.b.Link.Settle(t.Context()))
	Must(t, os.Rename(before, after))
	r.restart()
	r.load("bpy.ops.wm.open_mainfile(filepath=" + strconv.Quote(after) + ")")
	r.ask("and a mast", done)
	Equal(t, r.Conversation().Turns[0].Prompt, "add a hull")
}
