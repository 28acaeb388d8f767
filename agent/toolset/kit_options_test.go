package toolset_test

import (
	"image"
	"image/color"
	"testing"

	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

func TestMakersPointHollowAndStandUpright(t *testing.T) {
	motion(t, solidChecks+`
solid(kit.lathe('Cup', [(0, 0), (1, 0), (1, 2)], wall=.1), pi * (2 - .81 * 1.9), (-1, -1, 0), (1, 1, 2))
solid(kit.lathe('Tight', [(1, 2), (1, 0, .05), (0, 0)], wall=.2), pi * (2 - .64 * 1.8))
solid(kit.lathe('Pipe', 1, between=((0, 0, 0), (0, 3, 0)), wall=.5), pi * .75 * 3)
solid(kit.lathe('Ball', kit.arc((0, 0), 1, -90, 90), wall=.1), 4 / 3 * pi * (1 - .9**3))
solid(kit.lathe('Bowl', kit.arc((0, 0), 1, -90, 0), wall=.1, angle=180), pi / 3 * (1 - .9**3))
solid(kit.lathe('Goblet', [(0, 0), (.05, 0), (.05, 1), (1, 1), (1, 2)], wall=.1), pi * (1.0025 - .81 * .9))
solid(kit.sweep('Elbow', [(0, 0, 0), (0, 0, 2), (2, 0, 2)], .5, round=1, wall=.1), pi * .09 * (2 + pi / 2))
refuses('thinner', lambda: kit.lathe('A', [(0, 0), (1, 0), (1, 2)], wall=1.5))
refuses('leave out wall', lambda: kit.lathe('A', kit.circle(.2, (1, 0)), wall=.1))
refuses('a wall needs a radius', lambda: kit.sweep('A', [(0, 0, 0), (0, 0, 1)], .1, wall=.1))

solid(kit.lathe('Cone', [(1, 0), (0, 3)], at=(1, 1, 1), axis='-x'), pi, (-2, 0, 0), (1, 2, 2))
solid(kit.add('cylinder', size=(1, 1, 4), axis='front'), pi, (-.5, -2, -.5), (.5, 2, .5))
solid(kit.extrude('Bar', kit.rect(1, 2), 3, at=(0, 0, 0), rot=90, axis=(0, 5, 0)), 6, (-1, 0, -.5), (1, 3, .5))
close(kit.arc((1, 2, 3), 1, 0, 90, plane='xz')[-1], (1, 2, 4)); close(kit.circle(1, (5, 6), 4, 'yz')[1], (0, 5, 7))
solid(kit.sweep('Hoop', kit.circle(2, (0, 0, 2), plane='xz'), .1), .04 * pi**2, (-2.1, -.1, -.1), (2.1, .1, 4.1))
ring = kit.repeat(kit.add('cube', at=(2, 0, 0)), 4, around=(0, 0, 0), start=45)
close([*place(ring[0]), *place(ring[1])], (2**.5, 2**.5, 0, -2**.5, 2**.5, 0))
refuses('around=', lambda: kit.repeat(cube, 2, step=1, start=5))

pillar = kit.lathe('Pillar', [(1, 0), (1, 1), (0, 2)])
assert not any(one.select for kind in (pillar.data.vertices, pillar.data.edges, pillar.data.polygons) for one in kind)
assert sum(edge.use_edge_sharp for edge in pillar.data.edges) == 96 and pillar.data.polygons[0].use_smooth
for made in (pillar, kit.add('sphere'), kit.add('cube')):  # or else a rebuild would see an edit where there is none
    def layers(): return sorted(one.name for one in made.data.attributes if one.name[0] != '.')
    before = layers(); draft = bmesh.new(); draft.from_mesh(made.data); draft.to_mesh(made.data)
    assert layers() == before, (before, layers())
close(kit.sweep('Rod', [(4, 4, 4), (4, 4, 6)], .1).location, (4, 4, 5))
studded = kit.faces(kit.add('sphere', segments=64)).extrude(.01, each=True).object
assert len(studded.data.polygons) == 64 * 32 * 5 - 128
`)
}

func TestWavesLoop(t *testing.T) {
	motion(t, `
kit.keys(cube, x={1: 0, 201: 20}, z=kit.wave(2, 40, middle=5), rx=kit.wave(30, 20, phase=90), ease='linear')
for frame in (1, 8, 11, 39, 127):
    go(frame); turn = math.tau * (frame - 1) / 40
    close(cube.location, ((frame - 1) / 10, 0, 5 + 2 * math.sin(turn)), .04)
    close(math.degrees(cube.rotation_euler.x), 30 * math.cos(2 * turn), .6)
go(1); moon = kit.attach(kit.add('cube'), kit.add('cube', rot=30)); moon.matrix_parent_inverse.identity()
kit.keys(moon, at=kit.wave((1, 2, 0), 8, middle=3)); go(19); close(place(moon), (4, 5, 3))
refuses('same channel', lambda: kit.keys(moon, x={1: 0, 9: 1}, y=kit.wave(1)))
refuses('whole number', lambda: kit.wave(1, 0))
`)
}

func TestReceiptsShowNewKeysAndLinks(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		text := b.call(toolset.ExecuteCode, args{"code": `kit.keys('Cube', z={1: 0, 24: 2})
kit.keys(kit.bones('Tail', [(0, 0, 0), (0, 0, 2)], count=3), bone='*', rx=kit.wave(10, 48))
t = kit.nodes(D.materials['Material']); t['Principled BSDF'].set(roughness=t.noise() * 2)`}).Text
		Contains(t, text, "keyed location z 1..24")
		Contains(t, text, "rotation x of 3 bones 1..49 looping")
		Contains(t, text, "; linked Math → Principled BSDF.Roughness")
	})
}

func TestGlassLooksClearInAMaterialPicture(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python("D.objects['Cube'].scale.y = .02; kit.material('clear glass', 'Cube')")
		shot := b.picture(b.call(toolset.Screenshot, args{"view": "front", "shading": "material", "max_size": 96}))
		size := shot.Bounds().Size()
		middle := image.Rectangle{Min: size.Mul(2).Div(5), Max: size.Mul(3).Div(5)}
		if milky := share(shot, middle, func(c color.NRGBA) bool { return c.G > 140 }); milky > 0.1 {
			t.Fatalf("%.2f of the pane is milky", milky)
		}
	})
}
