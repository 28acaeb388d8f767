package addon_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "burin/blenderlink/blendertest"
)

const bareEdit = `
import time
C.view_layer.update(); bpy.ops.ed.undo_push()
start = time.perf_counter()
for i in range(10):
    D.objects['Cube'].location.x += 1; C.view_layer.update(); bpy.ops.ed.undo_push()
C.scene['ms'] = (time.perf_counter() - start) * 100`

// Each call is a turn's only waiting call, so it pays for both scans and for the push.
func BenchmarkOneObjectEdit(b *testing.B) {
	for _, scene := range slices.Concat(Scenes, ProductionScenes) {
		b.Run(scene.Name, func(b *testing.B) {
			blender := Headless(b)
			blender.User(b, "Fill", scene.Code)
			blender.Script(b, bareEdit)
			bare, _ := strconv.ParseFloat(blender.Eval(b, "C.scene['ms']"), 64)
			u := begin(b, blender.Link, "bench")
			started := time.Now()
			u.run(moveCube)
			first := time.Since(started)
			blender.Eval(b, "0")
			var toReply time.Duration
			for b.Loop() {
				started = time.Now()
				u.run(moveCube)
				toReply += time.Since(started)
				blender.Eval(b, "0")
			}
			whole := b.Elapsed().Seconds() * 1000 / float64(b.N)
			b.ReportMetric(bare, "ms-bare")
			b.ReportMetric(whole, "ms-with-step")
			b.ReportMetric(toReply.Seconds()*1000/float64(b.N), "ms-to-reply")
			b.ReportMetric(whole/bare, "x-bare")
			b.ReportMetric(first.Seconds()*1000, "ms-first-call")
		})
	}
}

func BenchmarkAddingAnObject(b *testing.B) {
	const add = "bpy.ops.mesh.primitive_cube_add(location=(0, 0, 9))"
	for _, scene := range ProductionScenes {
		b.Run(scene.Name, func(b *testing.B) {
			blender := Headless(b)
			blender.User(b, "Fill", scene.Code)
			blender.Script(b, strings.Replace(bareEdit, "D.objects['Cube'].location.x += 1", add, 1))
			bare, _ := strconv.ParseFloat(blender.Eval(b, "C.scene['ms']"), 64)
			u := begin(b, blender.Link, "bench")
			u.run(add)
			for b.Loop() {
				u.run(add)
				blender.Eval(b, "0")
			}
			b.ReportMetric(bare, "ms-bare")
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms-with-step")
		})
	}
}

func BenchmarkIdleCPU(b *testing.B) {
	blender := Window(b)
	// The add-on's timer is taken off for the middle period.
	const measure = `
import sys, time
tick = sys.modules['burin_embedded.lifecycle']._tick
def periods():
    yield 2.0
    for name in ('with', 'without'):
        cpu = time.process_time(); yield 5.0
        bpy.app.driver_namespace[name] = (time.process_time() - cpu) * 20
        bpy.app.timers.unregister(tick) if name == 'with' else bpy.app.timers.register(tick, persistent=True)
steps = periods(); bpy.app.timers.register(lambda: next(steps, None))`
	for b.Loop() {
		blender.Script(b, measure)
		time.Sleep(13 * time.Second) // asking would spoil the measurement
	}
	for _, name := range []string{"with", "without"} {
		percent, _ := strconv.ParseFloat(blender.Eval(b, fmt.Sprintf("bpy.app.driver_namespace[%q]", name)), 64)
		b.ReportMetric(percent, "%cpu-"+name)
	}
}
