package toolset_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	. "burin/blenderlink/blendertest"
)

func TestKitHelpers(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		text := b.python(`ball = kit.add('sphere', 'Ball', (0, 0, 9), 0.5, material='Material'); kit.rest(ball, 'Cube')
kit.rest(kit.add('cone', 'Cone', (5, 0, 9), (1, 1, 2)))
kit.aim('Camera', ball)
kit.keys('Light', 'location', {1: (0, 0, 0), 11: (10, 0, 0)}, 'LINEAR'); C.scene.frame_set(3)
print(round(D.objects['Light'].location.x, 3), round(D.objects['Camera'].matrix_world.col[2].xyz.angle(D.objects['Camera'].location - ball.location), 2))`).Text
		Contains(t, text, "2.0 0.0", "z 1..1.5", "x 4.5..5.5, y -0.5..0.5, z 0..2")
	})
}

func TestKitHelpersTakeNamesAndChangeNoMoreThanTheyMust(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.User(t, "Prepare", "D.objects['Cube'].rotation_euler.z = 7; D.objects['Light'].keyframe_insert('scale')")
		result := b.python(`import kit
from kit import rest
rest('Cube', 3); kit.aim('Camera', 'Cube')
print(kit.bounds('Cube')[0].z, kit.bounds(['Cube'])[1].z, len(kit.fcurves('Light')), kit.principled('Material').type)`)
		changed := result.Receipt.Changed
		Contains(t, fmt.Sprint(result.Text, len(changed), changed[0].What, changed[1].What),
			"3.0 5.0 3 BSDF_PRINCIPLED", "2 [rotation] [location]")
		b.Expect(t, "'kit' in __import__('sys').modules", "False")
	})
}

func Benchmark500Primitives(b *testing.B) {
	tools := newBench(b, Headless(b))
	seconds := func(add string) float64 {
		tools.Reset(b)
		text := tools.python(
			"import time; start = time.perf_counter()\nfor i in range(500): " + add + "\nC.view_layer.update(); print(time.perf_counter() - start)",
		).Text
		elapsed, _ := strconv.ParseFloat(strings.Fields(text)[0], 64)
		return elapsed
	}
	for b.Loop() {
		b.ReportMetric(
			seconds("bpy.ops.mesh.primitive_cube_add(location=(i, 0, 0))")/seconds("kit.add('cube', at=(i, 0, 0))"),
			"x-faster",
		)
	}
}
