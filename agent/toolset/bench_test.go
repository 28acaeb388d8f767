package toolset_test

import (
	"fmt"
	"strconv"
	"testing"

	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func (b *bench) measure(run *testing.B, name string, arguments args) {
	b.call(name, arguments)
	for run.Loop() {
		b.call(name, arguments)
	}
}

func BenchmarkSummaryOf10000Objects(b *testing.B) {
	tools := newBench(b, Headless(b))
	tools.Script(b, Crowd(10000))
	tools.measure(b, toolset.SceneInfo, nil)
}

func BenchmarkLookUp(b *testing.B) {
	for _, name := range []string{"Object", "mesh.bevel", "ShaderNodeMix data_type=RGBA", "depth of field", "ShaderNodeTexNoize"} {
		b.Run(name, func(b *testing.B) { newBench(b, Headless(b)).measure(b, "get_rna_info", args{"name": name}) })
	}
}

func BenchmarkGeometryAnalysis(b *testing.B) {
	for _, objects := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(objects), func(b *testing.B) {
			tools := newBench(b, Headless(b))
			tools.Script(b, Crowd(objects))
			tools.measure(b, "analyze_scene", args{"focus": "geometry"})
		})
	}
}

const bareDrawing = `
import gpu, time
view, region = C.area.spaces[0], C.region
start = time.perf_counter()
for i in range(10):
    target = gpu.types.GPUOffScreen(800, round(800 * region.height / region.width))
    target.draw_view3d(C.scene, C.view_layer, view, region, view.region_3d.view_matrix, view.region_3d.window_matrix, do_color_management=True)
    target.texture_color.read(); target.free()
bpy.app.driver_namespace['ms'] = (time.perf_counter() - start) * 100`

func BenchmarkPicture(b *testing.B) {
	tools := newBench(b, Window(b))
	tools.Script(b, bareDrawing)
	tools.Script(b, bareDrawing)
	bare, _ := strconv.ParseFloat(tools.Eval(b, "bpy.app.driver_namespace['ms']"), 64)
	tools.call(toolset.Screenshot, nil)
	for b.Loop() {
		b.StopTimer()
		tools.Settle(b) // a redraw of the window is not part of the picture
		b.StartTimer()
		tools.call(toolset.Screenshot, nil)
	}
	b.ReportMetric(bare, "ms-bare")
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N)/bare, "x-bare")
}
