package windows

import (
	"context"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	mock "burin/agent/provider/providertest"
	. "burin/blenderlink/blendertest"
)

// TestALaunchedBlender shares one Blender, because each takes seconds to start under Wine.
func TestALaunchedBlender(t *testing.T) {
	u := newUser(t)
	u.launch(filepath.Join(u.appData, "burin"), "--headless")
	for _, part := range []struct {
		name string
		run  func(*user)
	}{
		{"undo and rollback", undoAndRollback},
		{"stop", stopInEveryLoop},
		{"the guard asks", guardAsks},
		{"the guard puts back", guardPutsBack},
		{"history", historyWaitsForItsLock},
		{"render", render},
		{"MCP", serveMCP},
		{"discovery", discoveryFollowsTheFile},
	} {
		t.Run(part.name, func(t *testing.T) { part.run(u.in(t)) })
	}
}

func undoAndRollback(u *user) {
	Contains(u, u.burin(0, u.script("kit.add('cone', 'Tête')")...), "Tête")
	Contains(u, u.burin(1, u.script("D.objects.remove(D.objects['Tête']); 1/0")...), "ZeroDivisionError")
	Equal(u, u.hasObject("Tête"), true)
	u.burin(0, "undo")
	Equal(u, u.hasObject("Tête"), false)
	u.burin(0, "redo")
	Equal(u, u.hasObject("Tête"), true)
}

func stopInEveryLoop(u *user) {
	for _, loop := range []string{
		"while True: pass",
		"import itertools\nfor _ in itertools.count(): pass",
		"import itertools\n[0 for _ in itertools.count() if False]",
		"import itertools\nsum(0 for _ in itertools.count())",
		"from time import sleep\nsleep(600)",
		"while True:\n  try:\n    while True: pass\n  except BaseException: pass",
		"import time\nwhile True:\n  try: time.sleep(600)\n  except: pass",
		"try:\n  while True: pass\nfinally:\n  while True: pass",
		"while True: bpy.ops.object.select_all()",
		"exec('while True: pass')",
	} {
		const begin = "D.objects['Cube'].name = 'Half'; open(work + '/running', 'w').close()\n"
		running := u.start(u.script(begin+loop, "--yes")...)
		Eventually(u, "this runs: "+loop, func() bool { return u.read("running") == "" })
		Contains(u, u.burin(0, "stop"), "Stopped")
		Eventually(u, "this is rolled back: "+loop, func() bool { return u.read("running") == "missing" })
		_ = running.Wait()
		Equal(u, running.ProcessState.ExitCode(), 130)
	}
	Equal(u, u.hasObject("Cube"), true)
}

func historyWaitsForItsLock(u *user) {
	model := mock.New(u.T, "", mock.Reply{Text: "First."})
	u.env = append(u.env, "BURIN_BASE_URL="+model.URL, "BURIN_MODEL=small")
	u.burin(0, "run", "première")
	var locks []string
	Must(u, filepath.WalkDir(u.appData, func(path string, _ os.DirEntry, _ error) error {
		if filepath.Base(path) == "lock" {
			locks = append(locks, path)
		}
		return nil
	}))
	var held []*flock.Flock
	for _, path := range locks {
		held = append(held, flock.New(path))
		Must(u, held[len(held)-1].Lock())
	}
	model.Add(mock.Reply{Text: "Locked."}, mock.Reply{Text: "Last."})
	output, _ := u.command("run", "--continue", "locked out").CombinedOutput()
	for _, lock := range held {
		Must(u, lock.Close())
	}
	Contains(u, string(output), "history is not being saved")
	u.burin(0, "run", "--continue", "again")
	Contains(u, string(model.Latest().Raw), "première", "First.")
}

func render(u *user) {
	u.burin(0, u.script("C.scene.render.engine = 'CYCLES'; C.scene.cycles.use_denoising = False")...)
	address := "file:///" + filepath.ToSlash(u.path("rendu é.png"))
	u.burin(0, call("render", map[string]any{"path": address, "size": 32, "samples": 1}, "--yes")...)
	picture, err := png.Decode(strings.NewReader(u.read("rendu é.png")))
	Must(u, err)
	Equal(u, picture.Bounds().Dx(), 32)
}

func serveMCP(u *user) {
	ctx, cancel := context.WithTimeout(u.Context(), Patience)
	defer cancel()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: u.command("mcp")}, nil)
	Must(u, err)
	defer session.Close()
	arguments := map[string]any{"code": "kit.add('cube', 'Boîte')"}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "execute_blender_code", Arguments: arguments})
	Must(u, err)
	Equal(u, result.IsError, false)
	Contains(u, result.Content[0].(*mcp.TextContent).Text, "Boîte")
}

// Windows keeps Blender from replacing its discovery file while a client has that open.
func discoveryFollowsTheFile(u *user) {
	listings, _ := filepath.Glob(filepath.Join(u.appData, "burin", "blenders", "*.json"))
	reader, err := os.Open(listings[0])
	Must(u, err)
	defer reader.Close()
	u.burin(0, u.script("bpy.ops.wm.save_as_mainfile(filepath=work + '/Scène.blend')", "--yes")...)
	Equal(u, u.hasObject("Cube"), true)
	Must(u, reader.Close())
	Eventually(u, "the Blender is found by its file", func() bool {
		return u.command("call", "get_scene_info", "--blender", strings.ToUpper(u.path("Scène.blend"))).Run() == nil
	})
}
