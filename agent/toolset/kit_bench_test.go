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
	{"sphere", `kit.add("sphere", segments=n)`,
		`ops.mesh.primitive_uv_sphere_add(segments=n, ring_count=n // 2); ops.object.shade_smooth()`},
	{"cylinder", `kit.add("cylinder", segments=n)`,
		`ops.mesh.primitive_cylinder_add(vertices=n); ops.object.shade_smooth()`},
	{"torus", `kit.add("torus", segments=n)`,
		`ops.mesh.primitive_torus_add(major_segments=n, minor_segments=max(12, n // 2)); ops.object.shade_smooth()`},
	{"box", `for i in range(n): kit.box("A", (i, 0, 0), (i + 1, 1, 1))`,
		`for i in range(n): ops.mesh.primitive_cube_add(size=1, location=(i + .5, .5, .5))`},
	{"loft", `kit.loft("A", [(z, kit.circle(1 + z % 2, segments=n)) for z in range(8)])`,
		`ops.object.select_all(action="DESELECT"); ops.object.add(type="MESH")
def rings():
    for z in range(8): ops.mesh.primitive_circle_add(vertices=n, radius=1 + z % 2, location=(0, 0, z))
    ops.mesh.select_all(action="SELECT")
edit(rings, ops.mesh.bridge_edge_loops); finish()`},
	{"blob", `kit.blob("A", [(point, .3) for point in path])`, `ops.object.select_all(action="DESELECT")
ops.object.metaball_add(radius=.4); C.object.data.resolution = .07
for point in path: element = C.object.data.elements.new(); element.co, element.radius = point, .4
ops.object.convert(target="MESH"); finish()`},
	{"join", `kit.join(ball, cube)`, `modify("BOOLEAN", object=cube, operation="UNION"); D.objects.remove(cube)`},
	{"intersect", `kit.intersect(ball, cube)`,
		`modify("BOOLEAN", object=cube, operation="INTERSECT"); D.objects.remove(cube)`},
	{"modifier", `kit.modifier(ball, "solidify")`, `ops.object.modifier_add(type="SOLIDIFY")`},
	{"apply-modifiers", `ball.modifiers.new("M", "SOLIDIFY"); kit.apply(ball, "modifiers")`, `modify("SOLIDIFY")`},
	{"copy", `kit.copy(ball, at=(3, 0, 0))`, `ops.object.duplicate(); C.object.location.x = 3`},
	{"mirror", `kit.mirror(ball, "x", about=2)`, `ops.object.duplicate(); C.object.location.x = 4; C.object.scale.x = -1
ops.object.transform_apply(location=False); edit(ops.mesh.flip_normals)`},
	{"faces-extrude", `kit.faces(ball).extrude(.1, each=True)`,
		`edit(ops.mesh.extrude_faces_indiv, lambda: ops.transform.shrink_fatten(value=.1))`},
	{"faces-bevel", `kit.faces(cube).bevel(.1, segments=n // 8)`, `ball.select_set(False); cube.select_set(True)
C.view_layer.objects.active = cube; edit(lambda: ops.mesh.bevel(offset=.1, segments=n // 8))`},
	{"faces-material", `kit.faces(ball).material(D.materials["Material"])`,
		`ball.data.materials.append(D.materials["Material"]); edit(ops.object.material_slot_assign)`},
	{"faces-delete", `kit.faces(ball).delete()`, `edit(lambda: ops.mesh.delete(type="FACE"))`},
	{"attach", `kit.attach(cube, ball)`, `cube.select_set(True); ops.object.parent_set()`},
	{"group", `kit.group("A", ball, cube)`,
		`ops.object.empty_add(); ball.select_set(True); cube.select_set(True); ops.object.parent_set()`},
	{"follow", `kit.follow(ball, path, 100)`, `wire(path); ops.object.convert(target="CURVE")
ball.select_set(True); ops.object.parent_set(type="FOLLOW")`},
	{"camera", `kit.camera(ball)`, `ops.object.camera_add(); C.scene.camera = C.object; C.object.select_set(False)
ball.select_set(True); ops.view3d.camera_to_view_selected()`},
	{"bones", `kit.bones("A", [(0, 0, -.5), (0, 0, .5)], skin=ball)`, `ops.object.armature_add(location=(0, 0, -.5))
ball.select_set(True); ops.object.parent_set(type="ARMATURE_AUTO")`},
	{"unwrap", `kit.unwrap(ball)`, `edit(ops.uv.smart_project)`},
	{"reduce", `kit.reduce(ball, n * n // 4)`, `modify("DECIMATE", ratio=.25)`},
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
