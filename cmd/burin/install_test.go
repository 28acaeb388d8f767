package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "burin/blenderlink/blendertest"
)

func (u *user) blender(executable string, args ...string) *exec.Cmd {
	cmd := exec.Command(executable, args...)
	cmd.Env, cmd.Dir = u.command().Env, u.home
	return cmd
}

func TestAnInstalledAddonMakesEveryWindowReachable(t *testing.T) {
	display := Window(t).Display
	for _, executable := range Executables(t) {
		u := newUser(t)
		Must(t, os.Mkdir(u.path("config"), 0o700))
		u.env = append(u.env, "HOME="+u.home, "XDG_CONFIG_HOME="+u.path("config"), "BLENDER_USER_CONFIG="+u.path("config"), "BLENDER_USER_RESOURCES="+u.path("config"), "BURIN_BLENDER="+executable)
		preferences := func(code string) string {
			script := "import bpy; p = bpy.context.preferences; " + code + "; print('<', p.edit.undo_steps, sorted(p.addons.keys()), '>')"
			_, said, _ := strings.Cut(output(t, u.blender(executable, "-b", "--python-expr", script)), "< ")
			said, _, _ = strings.Cut(said, " >")
			return said
		}
		before := preferences("p.edit.undo_steps = 77; p.view.show_splash = False; bpy.ops.wm.save_userpref()")
		u.burin(0, "install")
		installed, _ := u.burin(0, "install") // an update
		Contains(t, preferences("pass"), "77", "burin'")
		if len(u.started()) > 0 {
			t.Fatal("a Blender under -b opened a port")
		}

		window := u.blender(executable, "--window-geometry", "0", "0", "400", "300")
		window.Env = append(window.Env, "DISPLAY="+display)
		Must(t, window.Start())
		Eventually(t, "the window is listed", func() bool { return len(u.started()) == 1 })
		if version := u.started()[0].Version; strings.Contains(installed, "extensions") != (version >= "4.2") {
			t.Errorf("%s: %s", version, installed)
		} else if version >= "4.2" {
			u.burin(0, "install", "--zip", "burin.zip")
			output(t, u.blender(executable, "-c", "extension", "validate", "burin.zip"))
		}
		u.says(0, code("kit.add('cube', 'Box')"), `"name":"Box"`)
		u.says(0, argv("doctor"), "answered in", "ok    undo", "model = small, from BURIN_MODEL", "Poly Haven")
		u.burin(0, code("bpy.ops.wm.read_factory_settings()", "--yes")...)
		u.says(0, code("kit.add('cube', 'After')"), `"name":"After"`)
		u.burin(0, "undo")
		_ = window.Process.Kill()
		_ = window.Wait()

		u.says(0, argv("install", "--uninstall"), "Removed")
		_, folder, _ := strings.Cut(strings.Split(installed, "\n")[0], ", ")
		left, _ := filepath.Glob(folder)
		if after := preferences("pass"); after != before || left != nil {
			t.Errorf("%s became %s, and %v is left", before, after, left)
		}
	}
}

func TestDoctorGivesRemedies(t *testing.T) {
	b := Headless(t)
	u := newUser(t, b)
	b.Script(t, "C.preferences.edit.use_global_undo = False")
	u.write("settings.toml", "effort = 'high'")
	u.says(1, argv("doctor", "--model", "absent"), "FAIL  undo", "Edit > Preferences", "model = absent, from --model", "effort = high, from "+u.path("settings.toml"), "does not list the model")
	u.write("settings.toml", "modell = 'x'")
	u.says(1, argv("doctor"), `no setting "modell"`)
	newUser(t).says(1, argv("doctor"), "FAIL  link", "burin launch")
}

func TestAScriptThatDisablesTheAddonEndsCleanly(t *testing.T) {
	u := newUser(t)
	u.burin(0, "launch")
	u.says(1, code("import addon_utils; addon_utils.disable('burin')"), "--yes")
	u.says(0, code("import sys; sys.modules['burin_embedded'].lifecycle.stop(); kit.add('cube', 'Last')"), "Last")
	Eventually(t, "the listing is gone", func() bool { return len(u.started()) == 0 })
	u.says(1, argv("undo"), "no Blender is running")
}
