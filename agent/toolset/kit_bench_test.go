package toolset_test

import (
	"fmt"
	"strings"
	"testing"

	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

// helperScene has a selected ball of n segments, a profile of n points, and a small cube.
const helperScene = `import time
ops = bpy.ops
cube = D.objects["Cube"]; cube.scale = .3, .3, .3; cube.location = .9, .1, .1
ops.object.select_all(action="DESELECT")
ball = C.view_layer.objects.active = kit.add("sphere", size=2, segments=n); ball.select_set(True)
profile = [(1 + .2 * math.sin(i), i / n) for i in range(n)]
path = [(x, 0, z * 9) for x, z in profile]
def edit(*steps):
    ops.object.mode_set(mode="EDIT"); ops.mesh.select_all(action="SELECT")
    for step in steps: step()
    ops.object.mode_set(mode="OBJECT")
def wire(points, closed=False):
    ops.object.select_all(action="DESELECT"); ops.object.add(type="MESH")
    C.object.data.from_pydata(points, [(i, (i + 1) % n) for i in range(n - (not closed))], [])
def finish():
    ops.object.shade_smooth(); edit(ops.uv.cube_project)
def modify(kind, **settings):
    modifier = C.object.modifiers.new("M", kind)
    for name, value in settings.items(): setattr(modifier, name, value)
    ops.object.modifier_apply(modifier="M")
C.view_layer.update()
`

// sameWork pairs each helper with the operators that give a like result, smooth shading and UVs included.
var sameWork = []struct{ name, kit, operators string }{
	{"lathe", `kit.lathe("A", profile)`, `wire(path); modify("SCREW", steps=32); finish()`},
	{"sweep", `kit.sweep("A", path, .02, round=0)`, `wire(path); ops.object.convert(target="CURVE")
C.object.data.bevel_depth = .02; ops.object.convert(target="MESH"); finish()`},
	{
		"extrude",
		`kit.extrude("A", kit.circle(1, segments=n), 1)`,
		`ops.mesh.primitive_circle_add(vertices=n, fill_type="NGON")
modify("SOLIDIFY", thickness=1); finish()`,
	},
	{"text", `kit.text("A", "a" * (n // 4), 1, .1)`, `ops.object.text_add(); C.object.data.body = "a" * (n // 4)
C.object.data.extrude = .05; ops.object.convert(target="MESH"); edit(ops.mesh.remove_doubles); finish()`},
	{"cut", `kit.cut(ball, cube)`, `modify("BOOLEAN", object=cube); D.objects.remove(cube)`},
	{"repeat", `kit.repeat(ball, n, step=(3, 0, 0))`, `for i in range(n - 1):
    ops.object.duplicate(linked=True); C.object.location.x += 3`},
	{"inset", `kit.faces(ball).inset(.001, each=True)`,
		`edit(lambda: ops.mesh.inset(thickness=.001, use_individual=True))`},
	{"origin", `kit.origin(ball, "bottom")`,
		`C.scene.cursor.location = 0, 0, -1; ops.object.origin_set(type="ORIGIN_CURSOR")`},
	{"apply", `ball.scale.x = 2; kit.apply(ball)`, `ball.scale.x = 2; ops.object.transform_apply(location=False)`},
	{"keys", `kit.keys(ball, at={f: (f, 0, 0) for f in range(n)})`, `for f in range(n):
    C.scene.frame_set(f); ball.location.x = f; ops.anim.keyframe_insert_by_name(type="Location")`},
}

// BenchmarkHelpers times the kit beside bpy.ops, on small and large input.
func BenchmarkHelpers(b *testing.B) {
	tools := newBench(b, Headless(b))
	milliseconds := func(b *testing.B, n int, work string) float64 {
		tools.Reset(b)
		const timed = "n = %d\n%sstart = time.perf_counter()\n%s\nC.view_layer.update(); print('took', time.perf_counter() - start)"
		result := tools.try(toolset.ExecuteCode, args{"code": fmt.Sprintf(timed, n, helperScene, work)})
		_, took, _ := strings.Cut(result.Text, "took ")
		var seconds float64
		if _, err := fmt.Sscan(took, &seconds); err != nil {
			b.Fatal(result.Text)
		}
		return seconds * 1000
	}
	for _, work := range sameWork {
		for _, n := range []int{16, 256} {
			b.Run(fmt.Sprint(work.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					b.ReportMetric(milliseconds(b, n, work.kit), "ms-kit")
					b.ReportMetric(milliseconds(b, n, work.operators), "ms-operators")
				}
			})
		}
	}
}
