package toolset_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	. "burin/blenderlink/blendertest"
	"burin/blenderlink/blendertest/judge"
)

// spoiledParts adds ways to spoil a mesh, and an STL writer that owes nothing to Blender's.
const spoiledParts = operateChecks + `
import math, struct
def edited(obj, change):
    draft = bmesh.new(); draft.from_mesh(obj.data); change(draft); draft.to_mesh(obj.data)
    return obj
def opened(obj): return edited(obj, lambda d: d.faces.remove(list(d.faces)[0]))
def shattered(obj): return edited(obj, lambda d: bmesh.ops.split_edges(d, edges=d.edges))
def flipped(obj, count=6): return edited(obj, lambda d: bmesh.ops.reverse_faces(d, faces=list(d.faces)[:count]))
def merged(*objs):
    draft = bmesh.new()
    for obj in objs:
        obj.data.transform(obj.matrix_basis); obj.matrix_basis.identity(); draft.from_mesh(obj.data)
    draft.to_mesh(objs[0].data); D.batch_remove(objs[1:])
    return objs[0]
def save_stl(obj, path):
    with open(path, "wb") as file:
        file.write(bytes(80) + struct.pack("I", len(obj.data.polygons)))
        for face in obj.data.polygons:
            corners = [x for i in face.vertices for x in obj.matrix_world @ obj.data.vertices[i].co]
            file.write(struct.pack("12fH", *face.normal, *corners, 0))
`

// Each case's code leaves the parts in the scene. A volume of 0 is not checked.
var solidCases = []struct {
	name, code string
	volume     float64
	shells     int
	note       string
}{
	{"overlapping", `cube(); cube(at=(.5, .5, .5))`, 1.875, 1, ""},
	{"face to face", `cube(); cube(at=(1, 0, 0))`, 2, 1, ""},
	{"edge to edge", `cube(); cube(at=(1, 1, 0))`, 2, 1, ""},
	{"corner to corner", `cube(); cube(at=(1, 1, 1))`, 2, 1, ""},
	{"on a tip", `cube(at=(.1, .2, 1)); kit.add("cone", size=(.3, .3, 1))`, 0, 1, ""},
	{"touching askew", `kit.group("G", cube(), cube(at=(1, .3, 0))).rotation_euler = .3, .7, 1.1`, 2, 1, ""},
	{"twice and inside", `cube(); cube(); flipped(cube(size=.5))`, 1, 1, ""},
	{"inner wall", `shattered(merged(cube(), cube(at=(1, 0, 0))))`, 2, 1, ""},
	{"split and flipped", `flipped(shattered(cube()), 2).scale.x = -2`, 2, 1, ""},
	{"open", `opened(cube("Crate"))`, 1, 1, "closed holes in Crate"},
	{"sheet", `bpy.ops.mesh.primitive_grid_add(size=1)`, .01, 1, "made the sheets in Grid 10 mm thick"},
	{"hollow", `cube().modifiers.new("Wall", "SOLIDIFY").thickness = .1 * 3 ** .5`, .488, 2, ""},
	{"array", `cube().modifiers.new("Row", "ARRAY").count = 3`, 3, 1, ""},
	{"instances", `cube(size=.1).parent = c = cube(); c.instance_type = "VERTS"`, 1.007, 1, ""},
	{"text", `lettering(); cube(at=(.6, .3, -.1), size=(2, 1, .1))`, 0, 1, ""},
	{"tiny", `cube(size=.001); cube(at=(.0005, 0, 0), size=.001)`, 1.5e-9, 1, ""},
	{"far away", `cube(at=(900, 0, 0)); cube(at=(900.5, 0, 0))`, 1.5, 1, ""},
	{"Suzanne", `bpy.ops.mesh.primitive_monkey_add()`, 0, 1, "closed holes in Suzanne"},
	{"apart", `cube(size=2); cube("Moon", (3, 0, 0))`, 9, 2, "it is in 2 pieces; not touching the largest: Moon"},
	{"seeded heap", `
random.seed(1)
for spoil in (opened, shattered, flipped) * 3:
    spoil(cube(at=[random.randrange(3) / 4 for _ in "xyz"])).rotation_euler.z = random.randrange(8) * math.pi / 4`,
		0, 1, "closed holes in"},
}

func TestAnyPartsBecomeASolidThatTheJudgesAccept(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		folder := t.TempDir()
		var paths []string
		for _, c := range solidCases {
			text := b.python(spoiledParts + c.code + "\nkit.solid(list(D.objects), 'Print')").Text
			if c.note != "" {
				Contains(t, text, "Print: "+c.note)
			} else if strings.Contains("\n"+text, "\nPrint: ") {
				t.Errorf("%s needs no note:\n%s", c.name, text)
			}
			paths = append(paths, filepath.Join(folder, c.name+".stl"))
			withoutClearing := strings.Replace(spoiledParts, "D.batch_remove(list(D.objects))", "", 1)
			b.Script(t, withoutClearing+fmt.Sprintf("save_stl(D.objects['Print'], %q)", paths[len(paths)-1]))
		}
		for i, got := range judge.Meshes(t, paths...) {
			c := solidCases[i]
			hasVolume := c.volume == 0 || math.Abs(got.Volume/c.volume-1) < .003
			if !got.IsSolid() || got.Shells != c.shells || !hasVolume {
				t.Errorf("%s: got %+v, want a solid of %d shells and volume %g", c.name, got, c.shells, c.volume)
			}
		}
	})
}

func TestASolidKeepsMaterialsAndItsParts(t *testing.T) {
	operate(t, `
red, blue = D.materials.new("Red"), D.materials.new("Blue")
base, top = cube("Base", material=red), cube("Top", (0, 0, .6), .5, material=blue)
C.view_layer.objects.active = base
bpy.ops.object.mode_set(mode="EDIT")
before = len(D.materials), len(D.collections), len(D.meshes) + 1
made = kit.solid(["Base", "Top"])
assert (base.mode, made.name) == ("EDIT", "Base solid")
bpy.ops.object.mode_set(mode="OBJECT")
assert before == (len(D.materials), len(D.collections), len(D.meshes))
assert all(made.data.materials[f.material_index] == (blue if (made.matrix_world @ f.center).z > .51 else red)
           for f in made.data.polygons)
assert top.hide_get() and top.hide_render and len(top.data.polygons) == 6
close(volume(kit.solid(top)), .125)
refused("at least one", kit.solid, [])
refused("above 0", kit.solid, base, thickness=-1)
bpy.ops.object.empty_add()
refused("no faces are in Empty", kit.solid, "Empty")
`)
}

func TestASolidTooHeavyToJoinExactlyIsRemeshedAndSaysSo(t *testing.T) {
	b := newBench(t, Headless(t))
	result := b.python(operateChecks + `
red = D.materials.new("Red")
bars = cube(size=(1, .05, .05)), cube(size=(.05, 1, .05), material=red)
fusing = kit.watertight.fusing
limit, fusing.MAX_EXACT_TRIANGLES = fusing.MAX_EXACT_TRIANGLES, 10
try:
    made = kit.solid(bars)
finally:
    fusing.MAX_EXACT_TRIANGLES = limit
close(volume(made), 1.95 * .05 ** 2, 2e-4)
assert all(made.data.materials[f.material_index] == red for f in made.data.polygons if abs(f.center.y) > .1)`)
	Contains(t, result.Text, "remeshed with voxels of 3.91 mm")
}
