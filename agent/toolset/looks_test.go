package toolset_test

import (
	"fmt"
	"image"
	"image/color"
	"testing"

	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func TestEveryPresetBuildsInAnyLanguage(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.Script(t, japanese)
		Contains(t, b.call("make_material", nil).Text, "metal: steel", "wood:", "stone:", "fabric:", "glass:",
			"plastic:", "organic:")
		b.python(`for name in kit.looks.presets.PRESETS: kit.material('worn ' + name, 'Cube', scale=2)
kit.light('soft'); kit.rig('Cube', 'chain')
worn = [m for m in D.materials if m.name.startswith('Worn')]
assert len(worn) == len(kit.looks.presets.PRESETS), len(worn)
for m in worn:
    preset = kit.socket(kit.principled(m), 'Base Color').links[0].from_node
    assert preset.inputs['Wear'].default_value > 0, m.name
    assert any(n.type == 'TEX_NOISE' for n in preset.node_tree.nodes), m.name`)
		b.Expect(t, "len(D.node_groups) == len({r.pattern for r in kit.looks.presets.PRESETS.values()})", "True")
	})
}

func TestDescriptionsAreReadAsWholeWords(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.Script(t,
			"twin = D.objects['Cube'].copy(); twin.name = 'Twin'; C.scene.collection.objects.link(twin); "+
				"twin.hide_render = True; kit.light('soft', camera=True)")
		result := b.call("make_material", args{"description": "Weathered titanium", "objects": []string{"Cube"}})
		Contains(t, fmt.Sprint(result.Text, result.Receipt.Steps), "+ material Weathered titanium", "~ object Cube")
		b.Expect(t, "D.objects['Twin'].active_material.name", "Material")
		shot := b.picture(b.call(toolset.Screenshot, args{"view": "camera", "shading": "rendered", "max_size": 64}))
		isWarm := func(c color.NRGBA) bool { return int(c.R)-int(c.B) > 25 }
		if tinted := share(shot, image.Rect(26, 12, 38, 24), isWarm); tinted > 0.05 {
			t.Errorf("%.2f of the titanium is red or tan", tinted)
		}
		b.call("make_material", args{"description": "glass", "objects": []string{"Cube"}, "slot": 2})
		b.Expect(t,
			"kit.socket(kit.principled(D.objects['Cube'].material_slots[2].material), 'Transmission').default_value",
			"1.0")
		Contains(t, b.try("make_material", args{"description": "titanum"}).Text, "names no preset", "near: titanium")
		Contains(t, b.call("make_material", args{"description": "lovely #c33 candle wax"}).Text, "ignored 'lovely'",
			"Inputs: Color #cc3333", "Roughness 0.35")
	})
}

func TestLightingExposesAnySubject(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		for i, style := range []string{"studio", "outdoor", "dramatic", "soft", "product", "cinematic"} {
			size := []float64{0.02, 200}[i%2]
			b.User(t, "Subject",
				fmt.Sprintf("D.objects.remove(D.objects['Cube']); kit.add('sphere', 'Cube', (300, -200, 50), %g)",
					size))
			b.call("light_scene", args{"style": style, "camera": true})
			shot := b.picture(b.call(toolset.Screenshot, args{"view": "camera", "shading": "rendered", "max_size": 96}))
			middle := image.Rect(39, 18, 57, 36)
			lit := share(shot, middle, func(c color.NRGBA) bool { return max(c.R, c.G, c.B) > 90 })
			burnt := share(shot, middle, func(c color.NRGBA) bool { return min(c.R, c.G, c.B) > 240 })
			if lit < 0.35 || burnt > 0.02 {
				t.Errorf("%s at %g m: %.2f lit, %.2f burnt out", style, size, lit, burnt)
			}
		}
		b.Expect(t, "names(), len(D.worlds)", "('Backdrop Burin Camera Camera Cube Fill Key Light Rim', 2)")
	})
}

func TestAPresetChangesByItsInputs(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.call("make_material", args{
			"description": "paper", "objects": []string{"Cube"}, "color": "#00f", "metallic": 0.5, "alpha": 0.75,
		})
		const facts = "[(f.glows(m), f.is_opaque(D.objects['Cube']), m.metallic, len(D.materials['Paper'].node_tree.nodes))" +
			" for f, m in [(kit.analysis.shading, D.materials['Paper'])]]"
		b.python("assert kit.material('Paper', Alpha=1) == D.materials['Paper']")
		b.Expect(t, facts, "[(False, True, 0.5, 3)]")
		b.python("kit.material(D.materials['Paper'], emission=2, alpha=0.5)")
		b.Expect(t, facts, "[(True, False, 0.5, 3)]")
		b.Expect(t, "kit.socket(kit.principled('Paper'), 'Emission').default_value[:3]", "(0.0, 0.0, 1.0)")

		b.python("kit.material('Paper', Alpha=1); kit.nodes('Paper')['Preset'].set(color='#ff0000')")
		shot := b.picture(b.call(toolset.Screenshot, args{"view": "front", "shading": "solid", "max_size": 64}))
		isRed := func(c color.NRGBA) bool { return int(c.R)-int(c.B) > 40 }
		if red := share(shot, shot.Bounds(), isRed); red < 0.1 {
			t.Errorf("only %.2f of the solid picture has the preset's new colour", red)
		}
		Contains(
			t,
			b.try("execute_blender_code", args{"code": "kit.material('Paper', Rougness=1)"}).Text,
			"near: Roughness",
		)
		b.python(`wanted = kit.looks.materials.wanted
oak = wanted('dark oak'); oak.name = 'Seat'
assert wanted('Dark  Oak') == wanted('Seat') == wanted(oak) == oak and not oak.use_fake_user`)
	})
}

func TestAnyWordsGiveAMaterialOrARemedy(t *testing.T) {
	newBench(t, Headless(t)).python(`import random
presets, pick = kit.looks.presets, random.Random(1)
words = [*presets.PRESETS, *presets.COLOURS, *presets._FINISH_OF, *presets._ALIASES, '#000', '#', 's', '木', '_', '#zz']
for _ in range(3000):
    text = pick.choice(' -,').join(pick.choices(words, k=pick.randint(0, 5)))
    try:
        recipe = presets.read(text)
    except ValueError as error:
        assert '#zz' in text and 'use a code' in str(error), text
    else:
        assert all(0 <= c <= 1 for c in (*recipe.colours[0], *recipe.colours[1], recipe.roughness)), text`)
}

// Tubes of rings, each with the vertex pairs that lie one after the other along it.
const tubes = `import math
from mathutils import Vector
def tubes(name, *paths):
    points, faces, along = [], [], []
    for path in paths:
        for i, centre in enumerate(path):
            ahead = Vector(path[min(i + 1, len(path) - 1)]) - Vector(path[max(i - 1, 0)])
            side, n = ahead.cross(Vector((0, 1, 0))).normalized(), len(points)
            for k in range(12):
                points.append(Vector(centre) + 0.03 * (side * math.cos(k * math.pi / 6) + Vector((0, math.sin(k * math.pi / 6), 0))))
                if i:
                    faces.append((n - 12 + k, n - 12 + (k + 1) % 12, n + (k + 1) % 12, n + k))
                    along.append((n - 12 + k, n + k))
    mesh = D.meshes.new(name); mesh.from_pydata(points, [], faces)
    C.scene.collection.objects.link(D.objects.new(name, mesh))
    kit.material('oak', name)
    if 'grain' not in mesh.attributes:
        return None
    grain = mesh.attributes['grain'].data
    return sum(abs((grain[a].vector - grain[b].vector).normalized().x) for a, b in along) / len(along)
`

func TestGrainRunsAlongEachPart(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(tubes + `shapes = {
    'Bow': [[(math.cos(i / 8) / 2, 0, math.sin(i / 8) / 2) for i in range(30)]],
    'Wave': [[(i / 20, 0, math.sin(i / 5) / 5) for i in range(40)]],
    'Brace': [[(0, 0, 0), (1, 0, 1)]],
    'Frame': [[(0, 0, 0), (0, 0, 1)], [(0.1, 0, 0.5), (0.6, 0, 0.5)]],
}
for name, paths in shapes.items():
    agreement = tubes(name, *paths)
    assert agreement and agreement > 0.95, (name, agreement)
assert tubes('Leg', [(0, 0, 0), (0, 0, 1)]) is None, 'a straight part needs no attribute'`)
		b.python(`kit.sweep('Arch', [(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0)], 0.03, round=0.05, material='walnut')
arch = D.objects['Bow'].copy(); arch.name = 'Plain'; arch.data = arch.data.copy(); C.scene.collection.objects.link(arch)
arch.data.attributes.remove(arch.data.attributes['grain']); arch.data.materials.clear()`)
		const grained = "['grain' in D.objects[name].data.attributes for name in ('Arch', 'Plain')]"
		b.Expect(t, grained, "[True, False]")
		b.python(`mesh = D.objects['Arch'].data; grain = mesh.attributes['grain'].data
runs = [e.vertices for e in mesh.edges if (mesh.vertices[e.vertices[0]].co - mesh.vertices[e.vertices[1]].co).length > 0.5]
agreement = min(abs((grain[a].vector - grain[b].vector).normalized().x) for a, b in runs)
assert agreement > 0.99, agreement`)
		b.python("D.objects['Plain'].data.materials.append(D.materials['Walnut'])")
		b.Expect(t, grained, "[True, True]")

		// One material, with no attribute, on a board that stands and on one that lies.
		for _, size := range [][2]float64{{0.5, 0.6}, {0.6, 0.5}} {
			b.python(fmt.Sprintf(`D.batch_remove(D.objects)
kit.add('cube', 'Board', (0, 0, 0), (%g, 0.02, %g), material=kit.looks.materials.wanted('ebony'))
kit.material(D.materials['Ebony'], color='white', color_2='black', roughness=1)`, size[0], size[1]))
			shot := b.picture(b.call(toolset.Screenshot, args{"view": "front", "shading": "material", "max_size": 96}))
			across, down := contrast(shot, image.Pt(2, 0)), contrast(shot, image.Pt(0, 2))
			if isStanding := size[1] > size[0]; isStanding != (across > down) {
				t.Errorf("a board of %v changes by %.0f across and by %.0f down", size, across, down)
			}
		}
	})
}

// contrast sums the squared differences between pixels one step apart, in the middle of a picture.
func contrast(shot image.Image, step image.Point) (sum float64) {
	middle := shot.Bounds().Size().Div(2)
	for y := middle.Y - 12; y < middle.Y+12; y++ {
		for x := middle.X - 12; x < middle.X+12; x++ {
			here, _, _, _ := shot.At(x, y).RGBA()
			there, _, _, _ := shot.At(x+step.X, y+step.Y).RGBA()
			change := float64(here>>8) - float64(there>>8)
			sum += change * change
		}
	}
	return sum
}

func TestAProductShotIsWhole(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		product := args{"style": "product", "camera": true}
		Contains(t, b.call("light_scene", args{"style": "studio"}).Text, "Left on: Light")
		Contains(t, b.call("light_scene", product).Text, "Hid Light", "Backdrop", "in place of Camera")
		Contains(t, b.call("light_scene", product).Text, "Lit Cube in")
		b.Expect(t, "names()", "Backdrop Burin Camera Camera Cube Front Left Light Right Top")
		b.python(`eye = C.scene.camera
assert 0 < eye.matrix_world.col[2].z < 0.25, eye.matrix_world
for corner in eye.data.view_frame(scene=C.scene):
    ray = (eye.matrix_world.to_3x3() @ corner).normalized()
    hit = C.scene.ray_cast(C.evaluated_depsgraph_get(), eye.location, ray)[4]
    assert hit and hit.name == 'Backdrop', corner`)

		Contains(t, b.try("light_scene", args{"style": "soft", "hdri": "../moon"}).Text, "no HDRI")
		const skies = "[n.image.name for n in C.scene.world.node_tree.nodes if n.type == 'TEX_ENVIRONMENT']"
		b.call("light_scene", args{"style": "soft", "hdri": "Sunset", "backdrop": false})
		b.Expect(t, skies+", 'Backdrop' in D.objects", "(['sunset.exr'], False)")
		b.python("kit.light('night')")
		b.Expect(t, skies, "['night.exr']")
		b.call("light_scene", args{"style": "dramatic"})
		b.Expect(t, skies, "[]")
	})
}

func TestColoursAndNamesAreWhatAnArtistExpects(t *testing.T) {
	newBench(t, Headless(t)).python(`presets, wanted = kit.looks.presets, kit.looks.materials.wanted
glass = kit.material('green glass'); kit.material('glowing orange')
assert not D.node_groups, D.node_groups.keys()
kit.material(glass, wear=0.5)
assert kit.looks.groups.preset_node(glass).inputs['Wear'].default_value == 0.5
blue = kit.material('#1545b5 glossy ceramic')
assert blue.name == 'Blue glossy ceramic', blue.name
assert wanted('#1545b5 glossy ceramic') == blue != wanted('blue glossy ceramic')
main, veins = presets.read('polished black marble').colours
assert min(veins) > 20 * max(main)
for name, recipe in presets.PRESETS.items():
    main, low = presets.read('grey ' + name).colours
    assert recipe.pattern in presets._LINES or 0.69 < (main[0] + low[0]) / 2 / main[0] < 1.26, name`)
}

func TestSmoothingTakesOutGrainAndKeepsEdges(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(`import importlib, importlib.util, pathlib, random, statistics, tempfile
smooth = importlib.import_module(kit.__name__ + '.pictures.smoothing').smooth
pick, image = random.Random(1), D.images.new('Noise', 32, 32, alpha=True)
image.pixels = [c for i in range(1024) for c in (*[pick.gauss(0.3 if i % 32 < 16 else 0.7, 0.015)] * 3, 1)]
with tempfile.TemporaryDirectory() as folder:
    image.filepath_raw = folder + '/noise.png'; image.save()
    smooth(pathlib.Path(image.filepath_raw))
    reds = D.images.load(image.filepath_raw).pixels[:][::4]
most_grain = 0.008 if importlib.util.find_spec('numpy') else 0.02
for column, level in ((15, 0.3), (16, 0.7)):
    assert abs(statistics.mean(reds[column::32]) - level) < 0.02
assert statistics.stdev(reds[8::32]) < most_grain`)
	})
}
