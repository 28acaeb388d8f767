package windows

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/windows"

	. "burin/blenderlink/blendertest"
)

const writePID = "import os; print(os.getpid(), file=open(work + '/pid', 'w'), flush=True)\n"

func TestBatch(t *testing.T) {
	u := newUser(t)
	u.burin(0, u.script("kit.add('cube', 'Première')", "--save-as", `.\entrée.blend`)...)
	Contains(t, u.burin(0, "call", "get_scene_info", "--file", u.path("ENTRÉE.blend")), "Première MESH")
	left, err := os.ReadDir(filepath.Join(u.appData, "burin", "logs"))
	Must(t, err)
	Equal(t, len(left), 0)
}

func TestABatchBlenderEndsWithBurinEvenInNativeCode(t *testing.T) {
	u := newUser(t)
	run := u.start(u.script(writePID+"sum(range(10**15))", "--yes", "--save-as", "never.blend")...)
	private := u.watchWritten("pid")
	Must(t, run.Process.Kill())
	u.awaitEnd(private)
}

// Under Wine nothing diverts files, so the launcher sends Blender's to the place where Windows would.
func TestTheMicrosoftStoresBlender(t *testing.T) {
	u := newUser(t)
	self, err := os.ReadFile(os.Args[0])
	Must(t, err)
	u.write(`..\AppData\Local\Microsoft\WindowsApps\blender-launcher.exe`, string(self))
	state := filepath.Join(u.appData, `Packages\BlenderFoundation.Blender_ppwjx1n5r4v9t\LocalCache\Local\burin`)
	u.env = append(u.env, "BURIN_BLENDER=", "PATH=", "ProgramFiles="+u.work, "ProgramFiles(x86)="+u.work,
		"STORE_BLENDER="+blender, "STORE_STATE="+state, "BLENDER_USER_RESOURCES="+u.path("preferences"))
	Contains(t, u.burin(0, "install"), "Installed in Blender")
	u.launch(state)
	Equal(t, u.hasObject("Cube"), true)

	t.Run("a worker ends with its Blender", func(t *testing.T) {
		u := u.in(t)
		u.burin(0, u.script(writePID+"C.scene.render.engine = 'CYCLES'", "--yes")...)
		parent := u.watchWritten("pid")
		u.start(call("render", map[string]any{"path": "never.png", "samples": 1000000}, "--yes")...)
		var worker windows.Handle
		Eventually(u, "the worker has started", func() bool {
			worker = u.childOf(parent)
			return worker != 0
		})
		// Blender answers only after it has put the worker into the job.
		u.burin(0, "call", "get_scene_info")
		Must(t, windows.TerminateProcess(parent, 1))
		u.awaitEnd(worker)
	})
}
