package toolset_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

// solidChecks defines solid, which fails unless an object is fit to hand over and has the volume and bounds given.
const solidChecks = `import bmesh
from math import pi
def solid(obj, volume, low=None, high=None):
    mesh = bmesh.new(); mesh.from_mesh(obj.data)
    found = mesh.calc_volume(signed=True)
    assert abs(found / volume - 1) < 0.04, (obj.name, 'volume', found, volume)
    assert all(edge.is_contiguous for edge in mesh.edges), (obj.name, 'is not closed')
    assert min(face.calc_area() for face in mesh.faces) > 0, (obj.name, 'has an empty face')
    assert len({uv.uv[:] for uv in obj.data.uv_layers[0].data}) > 3, (obj.name, 'has no UVs')
    assert obj.scale[:] == (1, 1, 1), (obj.name, obj.scale)
    for corner, wanted in zip(kit.bounds(obj), (low, high)):
        assert wanted is None or math.dist(corner, wanted) < 0.03, (obj.name, corner, wanted)
    return obj
`

func TestMakersGiveClosedSolidsOfTheRightSize(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(solidChecks + `
solid(kit.add('Torus', 'Torus', size=(4, 4, 1), rot=(90, 0, 0)), 2 * pi**2 * 1.5 * .25, (-2, -.5, -2), (2, .5, 2))
solid(kit.box('Pill', (2, 2, 2), (0, 0, 0), round=5), 4 / 3 * pi, (0, 0, 0), (2, 2, 2))
solid(kit.lathe('Cup', [(0, 1), (1, 1), (1, 3), (.5, 3), (.5, 2), (0, 2)]), 1.75 * pi, (-1, -1, 1), (1, 1, 3))
solid(kit.lathe('Washer', [(1, 0), (2, 0), (2, 1), (1, 1)]), 3 * pi)
solid(kit.lathe('Tyre', kit.rect(1, 1, at=(2, 0))), 4 * pi)
solid(kit.lathe('Wedge', [(1, 1), (1, 0)], angle=90), pi / 4, (0, 0, 0), (1, 1, 1))
solid(kit.lathe('Rod', .5, between=((1, 0, 0), (1, 4, 0))), pi, (.5, 0, -.5), (1.5, 4, .5))
solid(kit.sweep('Horn', [(0, 0, 0), (0, 0, 3)], 1, taper=0), pi, (-1, -1, 0), (1, 1, 3))
solid(kit.sweep('Frame', kit.rect(4, 4), kit.rect(1, 2)), 32, (-2.5, -2.5, -1), (2.5, 2.5, 1))
solid(kit.sweep('Bend', [(0, 0, 0), (0, 0, 2), (2, 0, 2)], kit.rect(.2), round=1), .04 * (2 + pi / 2))
solid(kit.loft('Tent', [(0, kit.rect(2)), (3, 0)]), 4, (-1, -1, 0), (1, 1, 3))
solid(kit.loft('Duct', [(0, kit.circle(1)[::-1]), (1, 1), (2, kit.circle(1, segments=50))], plane='YZ'), 2 * pi)
holes = [kit.circle(.5, (1, 0)), kit.rect(1, 2, at=(-1, -1))]
solid(kit.extrude('Wall', kit.rect(4, 2), (1, 2), holes, plane='xz'), 7 - pi / 4, (-2, 1, -1), (2, 2, 1))
solid(kit.extrude('Plate', kit.rect(4, 4, 1), 1, kit.circle(.1), bevel=.4), 14.05)
solid(kit.blob('Limb', [((0, 0, 0), (2, 0, 0), 1)]), 10 / 3 * pi, (-1, -1, -1), (3, 1, 1))
solid(kit.blob('Eggs', [((0, 0, 0), (1, 1, 2)), ((5, 0, 0), 1)]), 4 * pi, (-1, -1, -2), (6, 1, 2))
cable = kit.sweep('Cable', [(1, 0, 0), (2, 1, 0), (3, 0, 0)], .1, curve=True)
assert cable.type == 'CURVE' and abs(kit.bounds(cable)[1].y - 1.1) < .01, kit.bounds(cable)

holder = D.objects['Cube']; holder.location.x = 5; holder.rotation_euler.z = 1; holder.scale *= 2
part = kit.box('Part', (0, 0, 0), (1, 2, 3), parent='Cube', material='Material')
assert part.matrix_world.translation[:] == (.5, 1, 1.5), part.matrix_world
solid(part, 6, (0, 0, 0), (1, 2, 3))
holder.rotation_euler.z = math.pi / 2
knob = kit.add('cube', 'Knob', (1, 0, 0), (1, .5, .5), parent=holder)
assert knob.location[:] == (1, 0, 0) and (knob.matrix_world.translation - Vector((5, 2, 0))).length < 1e-5
assert (kit.bounds(knob)[1] - Vector((5.5, 3, .5))).length < 1e-5, kit.bounds(knob)`)
	})
}

func TestTextFollowsSurfacesAndLeavesNothingBehind(t *testing.T) {
	logo := filepath.Join(t.TempDir(), "my logo.SVG")
	Must(t, os.WriteFile(logo, []byte(`<svg xmlns="http://www.w3.org/2000/svg"><rect width="20" height="20"/>
<rect x="10" width="30" height="20" fill="red"/><rect x="5" y="5" width="10" height="10" fill="#fff"/></svg>`), 0o600))
	each(t, func(t *testing.T, b *bench) {
		b.python(solidChecks + "logo = " + strconv.Quote(logo) + `
solid(kit.text('Logo', logo, 1, .2), 1.75 * .2, (-1, -.1, -.5), (1, .1, .5))
low, high = kit.bounds(kit.text('Sign', 'HE', 2, at=(0, 0, 5)))
assert abs(low.z - 4) + abs(high.z - 6) + abs(low.x + high.x) < .01, (low, high)

can = kit.add('cylinder', 'Can', size=(1, 1, 2), segments=64)
label = solid(kit.text('Label', logo, 1, .02, on=can, side='+x'), 1.75 * .04)
radii = [(label.matrix_world @ vertex.co).xy.length for vertex in label.data.vertices]
assert .47 < min(radii) and .515 < max(radii) < .525 and label.parent == can, (min(radii), max(radii))

cube = solid(kit.text('Cut', logo, .8, -.5, on='Cube', material='red plastic'), 8 - 1.75 * .64 * .5)
assert {face.material_index for face in cube.data.polygons} == {0, 1}
kit.text('Cut', 'Burin 08', .2, -.02, on=can)
solid(can, pi / 2)
left = sorted(block.name for kind in (D.objects, D.curves, D.collections) for block in kind)
assert left == 'Camera Can Collection Cube Label Light Logo Sign Sign'.split(), left`)
	})
}

func TestMakersRefuseWithTheRemedy(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		for _, refused := range [][2]string{
			{"box('A', (0, 0, 0), (1, 1, 0))", "add a plane"},
			{"lathe('A', [(1, 0), (-1, 1)])", "no negative radius"},
			{"lathe('A', [(1, 0), (1, 1)], segments=10**7)", "use fewer points"},
			{"sweep('A', [(0, 0, 0)])", "give at least 2"},
			{"extrude('A', kit.rect(1), 1, [kit.rect(2)])", "holes smaller than it"},
			{"extrude('A', kit.rect(1), 1, plane='up')", "use xy, xz or yz"},
			{"blob('A', [(0, 0, 0, 1)])", "give (point, radius)"},
			{"text('A', 'Much too long', 1, on='Cube')", "give a smaller size"},
			{"text('A', 'missing.svg')", "give the full path"},
		} {
			Contains(t, b.try(toolset.ExecuteCode, args{"code": fmt.Sprint("kit.", refused[0])}).Text, refused[1])
		}
	})
}
