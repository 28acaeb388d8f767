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

func (u *user) ownPreferences(executable string) {
	config := u.path("config")
	Must(u.t, os.Mkdir(config, 0o700))
	u.env = append(
		u.env,
		"HOME="+u.home,
		"XDG_CONFIG_HOME="+config,
		"BLENDER_USER_CONFIG="+config,
		"BLENDER_USER_RESOURCES="+config,
		"BURIN_BLENDER="+executable,
	)
}

// openWindow starts Blender as the user would, without Burin.
func (u *user) openWindow(executable, display string) (closeIt func()) {
	window := u.blender(executable, "--window-geometry", "0", "0", "400", "300")
	window.Env = append(window.Env, "DISPLAY="+display)
	Must(u.t, window.Start())
	closeIt = func() {
		_ = window.Process.Kill()
		_ = window.Wait()
	}
	u.t.Cleanup(closeIt)
	Eventually(u.t, "the window is listed", func() bool { return len(u.started()) == 1 })
	return closeIt
}

func TestAnInstalledAddonMakesEveryWindowReachable(t *testing.T) {
	display := Window(t).Display
	for _, executable := range Executables(t) {
		u := newUser(t)
		u.ownPreferences(executable)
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

		closeWindow := u.openWindow(executable, display)
		if version := u.started()[0].Version; strings.Contains(installed, "extensions") != (version >= "4.2") {
			t.Errorf("%s: %s", version, installed)
		} else if version >= "4.2" {
			u.burin(0, "install", "--zip", "burin.zip")
			output(t, u.blender(executable, "-c", "extension", "validate", "burin.zip"))
		}
		u.says(0, code("kit.add('cube', 'Box')"), `"name":"Box"`)
		u.says(
			0,
			code("import addon_utils as a; print('warnings:', getattr(a, '_extensions_warnings_get', dict)())"),
			"warnings: {}",
		)
		u.says(0, argv("doctor"), "answered in", "ok    undo", "model = small, from BURIN_MODEL", "Poly Haven")
		u.burin(0, code("bpy.ops.wm.read_factory_settings()", "--yes")...)
		u.says(0, code("kit.add('cube', 'After')"), `"name":"After"`)
		u.burin(0, "undo")
		closeWindow()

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
	u.says(
		1,
		argv("doctor", "--model", "absent"),
		"FAIL  undo",
		"Edit > Preferences",
		"model = absent, from --model",
		"effort = high, from "+u.path("settings.toml"),
		"does not list the model",
	)
	u.write("settings.toml", "modell = 'x'")
	u.says(1, argv("doctor"), `no setting "modell"`)
	newUser(t).says(1, argv("doctor"), "FAIL  link", "burin launch")
}

func TestAScriptThatDisablesTheAddonEndsCleanly(t *testing.T) {
	u := newUser(t)
	u.ownPreferences(Newest(t))
	u.burin(0, "install")
	u.openWindow(Newest(t), Window(t).Display)
	const disable = "import addon_utils\nfor name in C.preferences.addons.keys():\n  if name.endswith('burin'): addon_utils.disable(name)\nkit.add('cube', 'Last')"
	u.says(1, code(disable), "--yes")
	u.says(0, code(disable, "--yes"), `"name":"Last"`, "disable an add-on")
	Eventually(t, "the listing is gone", func() bool { return len(u.started()) == 0 })
	u.says(1, argv("undo"), "no Blender is running")
}
