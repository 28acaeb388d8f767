package addon_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

func TestEffectsOutsideUndoAreBlockedBeforeTheyHappen(t *testing.T) {
	cases := []struct{ kind, code string }{
		{"write", "open(new, 'w').write('x')"},
		{"replace", "import pathlib; pathlib.Path(old).write_text('x')"},
		{"write", "try: open(new, 'w')\nexcept BaseException: pass"},
		{"write", "import shutil; shutil.copy(old, new)"},
		{"write", "i = D.images.new('i', 4, 4); i.filepath_raw = new; i.save()"},
		{"write", "D.libraries.write(new, {D.objects[0]})"},
		{"write", "bpy.ops.wm.obj_export(filepath=new)"},
		{"write", "C.scene.render.filepath = new; bpy.ops.render.render(write_still=True)"},
		{"write", "exec(\"D.images.new('i', 4, 4).save_render(new)\")"},
		{"delete", "import os; os.remove(old)"},
		{"move", "import os; os.rename(old, new)"},
		{"save", "bpy.ops.wm.save_as_mainfile(filepath=new)"},
		{"load", "from bpy.ops import wm; wm.read_homefile()"},
		{"load", "getattr(bpy.ops.wm, 'read_factory_settings')()"},
		{"quit", "bpy.ops.wm.quit_blender()"},
		{"quit", "import os; os._exit(1)"},
		{"preferences", "p = C.preferences.edit\np.undo_steps = 5"},
		{"preferences", "setattr(C.preferences.edit, 'undo_steps', 5)"},
		{"preferences", "bpy.ops.preferences.addon_disable(module='cycles')"},
		{"process", "import subprocess; subprocess.run(['touch', new])"},
		{"network", "import socket; socket.socket().bind(('127.0.0.1', 0))"},
		{"timer", "bpy.app.timers.register(lambda: open(new, 'w') and None)"},
		{"handler", "bpy.app.handlers.depsgraph_update_post.append(lambda *a: open(new, 'w'))"},
	}
	Each(t, func(t *testing.T, b *Blender) {
		dir := t.TempDir()
		old := filepath.Join(dir, "old")
		Must(t, os.WriteFile(old, []byte("kept"), 0o600))
		before := b.Scene(t)
		u := begin(t, b.Link, "test")
		for _, c := range cases {
			outcome := u.expect(
				fmt.Sprintf("old, new = %q, %q\n%s\n%s", old, filepath.Join(dir, "new"), addCube, c.code),
				blenderlink.Blocked,
			)
			Equal(t, outcome.Effect.Kind, c.kind)
			b.Expect(t, "oracle()", before)
		}
		u.run(moveCube)
		files, _ := os.ReadDir(dir)
		content, _ := os.ReadFile(old)
		Equal(t, fmt.Sprint(len(files), string(content)), "1kept")
		b.Expect(t, "C.preferences.edit.undo_steps", "32")
	})
}

func TestOrdinaryScriptsAreNeverBlocked(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		u := begin(t, b.Link, "test")
		for _, code := range []string{
			"import random, colorsys, itertools, json, fractions, statistics, uuid, io; io.StringIO().write('x')",
			"import numpy",
			"import tempfile; tempfile.gettempdir()",
			"import sys; sys.stdout.write('x'); D.texts.new('t').write('x')",
			"print(open(bpy.__file__).read()[:1], C.preferences.edit.undo_steps); D.objects['Cube'].scale.x = 2",
			"f = lambda *a: None\nbpy.app.handlers.frame_change_post.append(f); C.scene.frame_set(2); bpy.app.handlers.frame_change_post.remove(f)",
			"class Part:\n  def save(self): self.size = 2\nPart().save()",
			"bpy.ops.object.select_all(action='SELECT'); bpy.ops.object.duplicate(); bpy.ops.object.delete()",
		} {
			u.run(code)
		}
		Equal(t, len(u.end().Outside), 0)
	})
}

func TestApprovedEffectsHappenOnceAndAreListed(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		path := filepath.Join(t.TempDir(), "log")
		code := fmt.Sprintf("%s\nwith open(%q, 'a') as f: f.write('x')\nbpy.app.handlers.depsgraph_update_post.clear()",
			addCube, path)
		u := begin(t, b.Link, "test")
		u.expect(code, blenderlink.Blocked)
		Equal(t, u.try(blenderlink.Call{Code: code, Approved: true}).Status, blenderlink.OK)
		Equal(t, fmt.Sprint(u.end().Outside), "[{write "+path+"}]")
		content, _ := os.ReadFile(path)
		Equal(t, string(content), "x")
		b.Expect(t, "names(), len(bpy.app.handlers.depsgraph_update_post)", "('Camera Cube Hull Light', 1)")
	})
}

var endless = map[string]string{
	"a loop":         "while True: pass",
	"a sleep":        "import time; time.sleep(1000)",
	"a lock":         "import threading; threading.Event().wait()",
	"catching all":   "import time\nwhile True:\n  try:\n    while True:\n      try: time.sleep(1)\n      except BaseException: pass\n  except: pass",
	"finally":        "import time\nfor i in iter(int, 1):\n  try: time.sleep(1)\n  finally: continue",
	"suppress, exec": "exec('import contextlib, time\\nwhile True:\\n  with contextlib.suppress(BaseException): time.sleep(1)')",
}

// started returns a script that makes a file, and a wait for that file.
func started(t testing.TB) (string, func()) {
	path := filepath.Join(t.TempDir(), "started")
	return fmt.Sprintf("open(%q, 'w').close()\n", path), func() {
		Eventually(t, "the script runs", func() bool { _, err := os.Stat(path); return err == nil })
	}
}

func TestStopEndsAnyScriptAndKeepsFinishedCalls(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		other := b.NewLink(t)
		for name, code := range endless {
			u := begin(t, b.Link, name)
			u.run(moveCube)
			finished := b.Scene(t)
			signal, wait := started(t)
			pending := u.Send(blenderlink.Call{Code: addCube + "\n" + signal + code, Approved: true})[0]
			wait()
			stopped, err := other.Stop(t.Context())
			Must(t, err)
			Contains(t, fmt.Sprint(stopped), name)
			outcome, err := pending.Wait()
			Must(t, err)
			Equal(t, outcome.Status, blenderlink.Stopped)
			Equal(t, context.Cause(u.Context()), error(blenderlink.EndedByStop))
			Equal(t, u.end().Steps, 1)
			b.Expect(t, "oracle()", finished)
		}
	})
}

func TestStopWorksWithoutSignals(t *testing.T) {
	b := Headless(t)
	const useAlarm = "runtime('stop').USE_ALARM = "
	b.Script(t, useAlarm+"False")
	defer b.Script(t, useAlarm+"True")
	u := begin(t, b.Link, "test")
	for name, code := range endless {
		if name != "a lock" {
			Equal(t, u.try(blenderlink.Call{Code: addCube + "\n" + code, Seconds: 0.1}).Status, blenderlink.Timeout)
		}
	}
	u.run(moveCube)
	b.Expect(t, "names()", factory)
}

func TestAStopDuringNativeCodeEndsTheCallWhenThatReturns(t *testing.T) {
	b := Headless(t)
	signal, wait := started(t)
	const native = "D.objects['Cube'].modifiers.new('S', 'SUBSURF').levels = 9; C.view_layer.update()\nimport time; time.sleep(60)"
	pending := begin(t, b.Link, "test").Send(blenderlink.Call{Code: signal + native, Approved: true})[0]
	wait()
	_, err := b.NewLink(t).Stop(t.Context())
	Must(t, err)
	outcome, err := pending.Wait()
	Must(t, err)
	Equal(t, outcome.Status, blenderlink.Stopped)
	b.Expect(t, "len(D.objects['Cube'].modifiers)", "0")
}

func TestACallHasATimeLimit(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		u := begin(t, b.Link, "test")
		for _, code := range []string{"while True: pass", addCube + "\nwhile True: pass"} {
			Equal(t, u.try(blenderlink.Call{Code: code, Seconds: 0.2}).Status, blenderlink.Timeout)
		}
		b.Expect(t, "names()", factory)
		u.run(addCube)
	})
}

func TestAClientThatVanishesStopsItsCall(t *testing.T) {
	b := Headless(t)
	link := b.NewLink(t)
	signal, wait := started(t)
	begin(t, link,
		"test").Send(blenderlink.Call{Code: addCube + "\n" + signal + "while True: pass", Approved: true, Seconds: 1e6})
	wait()
	link.Close()
	b.Expect(t, "names()", factory)
}

func BenchmarkStop(b *testing.B) {
	blender := Headless(b)
	for name, code := range endless {
		b.Run(name, func(b *testing.B) {
			var total time.Duration
			for b.Loop() {
				ctx, stop := context.WithCancel(b.Context())
				u, err := blender.Link.Begin(ctx, name)
				Must(b, err)
				signal, wait := started(b)
				pending := u.Send(blenderlink.Call{Code: addCube + "\n" + signal + code, Approved: true})[0]
				wait()
				asked := time.Now()
				stop()
				_, err = pending.Wait()
				total += time.Since(asked)
				Must(b, err)
				turn{u, b}.end()
			}
			b.ReportMetric(total.Seconds()*1000/float64(b.N), "ms-to-rolled-back")
		})
	}
}
