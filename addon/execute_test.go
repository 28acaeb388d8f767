package addon_test

import (
	"strconv"
	"strings"
	"testing"

	"burin/blenderlink"
	. "burin/blenderlink/blendertest"
)

func TestScriptsGetAFreshNamespaceAndAView(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		u := begin(t, b.Link, "namespace")
		got := u.run(
			"left = 1\nprint(__name__, Vector((3, 4)).length, math.tau > 6, D == bpy.data, C.area.type, bmesh.new().is_valid)",
		)
		Equal(t, got.Output, "__main__ 5.0 True True VIEW_3D True\n")
		Equal(t, u.expect("print(left)", blenderlink.Failed).Error.Type, "NameError")
		u.run("bpy.ops.view3d.snap_cursor_to_selected()")
	})
}

func TestErrorsNameTheScriptsOwnLine(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		u := begin(t, b.Link, "errors")
		got := u.expect("print('before')\ndef f():\n    return 1 / 0\nf()", blenderlink.Failed)
		Equal(t, got.Output, "before\n")
		Equal(t, got.Error.Line, 3)
		Equal(t, got.Error.Trace, "  line 4, in <module>: f()\n  line 3, in f: return 1 / 0")
		Equal(t, u.expect("x = 1\nif x\n", blenderlink.Failed).Error.Line, 2)
	})
}

func TestUnrulyScriptsHarmNothing(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) {
		before := b.Scene(t)
		u := begin(t, b.Link, "unruly")
		u.run("import sys\nsys.exit()")
		u.run("exit()")
		u.expect("import sys\n"+addCube+"\nsys.exit(3)", blenderlink.Failed)
		Contains(t, u.expect("input('name?')", blenderlink.Failed).Error.Message, "nobody can answer")
		recursion := u.expect("def f(): f()\nf()", blenderlink.Failed).Error
		Equal(t, recursion.Type, "RecursionError")
		if lines := strings.Count(recursion.Trace, "\n"); lines >= 10 {
			t.Fatalf("the trace has %d lines, want fewer than 10:\n%s", lines, recursion.Trace)
		}
		for _, runaway := range []string{"def f(): f()\nf()", "class A:\n  def __getattr__(self, name): return self.b\nA().b"} {
			Equal(t, u.expect("import sys; sys.setrecursionlimit(2**31 - 1)\n"+runaway, blenderlink.Failed).Error.Type,
				"RecursionError")
		}
		b.Expect(t, "__import__('sys').getrecursionlimit()", "1000")
		Contains(t,
			u.expect("import signal; signal.signal(signal.SIGALRM, signal.SIG_DFL)", blenderlink.Failed).Error.Message,
			"timeout")
		b.Script(t, "import _signal; _signal.signal(_signal.SIGALRM, _signal.SIG_IGN)") // as another add-on might
		Equal(t, u.try(blenderlink.Call{Code: "import time; time.sleep(1000)", Seconds: 0.05}).Status,
			blenderlink.Timeout)
		u.run(`text = '\udc80\0'.encode(errors='replace')`)
		u.expect("raise KeyboardInterrupt", blenderlink.Failed)

		flood := u.run("print('head')\nfor i in range(1024): print('x' * (1 << 20))\nprint('tail')").Output
		Contains(t, flood, "head\n", "characters left out", "tail\n")
		if len(flood) >= 7000 {
			t.Fatalf("the output has %d bytes, want fewer than 7000", len(flood))
		}
		b.Expect(t, "oracle()", before)
		Equal(t, u.end().Steps, 0)

		play(t, b,
			"for o in list(D.objects): D.objects.remove(o)\nold = C.scene\nC.window.scene = D.scenes.new('Other')\n"+
				"D.scenes.remove(old)")
		_, err := b.Link.Undo(t.Context(), 1, false)
		Must(t, err)
		b.Expect(t, "oracle()", before)
	})
}

func TestTheAddonsMemoryStaysFlat(t *testing.T) {
	b := Headless(t)
	blocksAfter := func(turns int) int {
		for range turns {
			play(t, b, moveCube, "print(1)")
		}
		b.Script(t, "import gc, sys; gc.collect(); getattr(sys, '_clear_internal_caches', sys._clear_type_cache)()")
		blocks, _ := strconv.Atoi(b.Eval(t, "__import__('sys').getallocatedblocks()"))
		return blocks
	}
	// The add-on remembers 256 turns. One leaked object per turn would add 700 blocks.
	if full, later := blocksAfter(300), blocksAfter(700); later-full > 200 {
		t.Fatalf("Python holds %d blocks after 300 turns, and %d after 1000", full, later)
	}
}

func TestTheRestOfABatchIsSkippedAfterAFailure(t *testing.T) {
	b := Headless(t)
	u := begin(t, b.Link, "batch")
	var statuses []string
	for _, pending := range u.Send(blenderlink.Call{Code: moveCube}, blenderlink.Call{Code: "1/0"}, blenderlink.Call{Code: addCube}) {
		outcome, err := pending.Wait()
		Must(t, err)
		statuses = append(statuses, string(outcome.Status))
	}
	Equal(t, strings.Join(statuses, " "), "ok failed skipped")
	b.Expect(t, "names()", factory)
	u.run(addCube)
}
