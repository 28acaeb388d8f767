package toolset_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"burin/agent/tool"
	"burin/agent/toolset"
	. "burin/blenderlink/blendertest"
)

// roundTrip defines check(tree, owner), which runs a tree's print in the owner's tree and compares the two.
func roundTrip(t *testing.T) string {
	comparer, err := filepath.Abs("testdata/equal_trees.py")
	Must(t, err)
	return fmt.Sprintf(`
import importlib, runpy
differences = runpy.run_path(%q)["differences"]
print_tree = importlib.import_module(kit.__name__ + ".trees.printing").print_tree
def check(tree, owner=None):
    t = kit.nodes(owner or D.node_groups.new("Copy", tree.bl_idname)).clear()
    lines = print_tree(tree)
    exec("\n".join(lines), {"t": t, "D": D})
    assert not (found := differences(tree, t.tree)), (tree.name, found, lines[:30])
    return t
`, comparer)
}

func TestPrintedTreesRunToEqualTrees(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		Contains(t, b.python(roundTrip(t)+`
t = kit.nodes("Rust", "material")
with t.section("Mask"):
    mask = t.ramp(t.voronoi(scale=3, feature="F2"), stops={.2: "#803010", .5: 1, .9: (0, 0, 1, .5)}, interpolation="EASE")
picture = t.image(D.images.new("Scan", 4, 4), extension="CLIP", name='My "scan"', texture_mapping={"scale": (2, 2, 2)})
tint = t.rgb_curves(color=mask * picture, curves=[(0, 0), (.3, .6, "VECTOR"), (1, 1)], mute=True)
t.output(t.principled(base_color=tint, roughness=t.value(.3) ** 2) + t.emission(strength=2))
print(*print_tree(t.tree), sep="\n")
copy = check(t.tree, D.materials.new("Copy"))
for node in t.nodes:
    assert node.type == "FRAME" or t[kit.trees.names.slug(node.name)].node == node, node.name
copy["ramp"].color_ramp.elements[1].position = .6
assert differences(t.tree, copy.tree), "the comparer missed a stop"

t = kit.nodes("Cube")
height = t.input("Height", 1.5, min=0, max=4, description="How far")
t.output(t.set_position(t.input(), offset=(0, 0, height)) + t.cube() + t.grid(), top=t.position().z >= height)
check(t.tree)
check(kit.nodes("world").tree, D.worlds.new("Copy"))
t = kit.nodes("compositor")
t.output(t.glare(t.blur(t.input()), glare_type="FOG_GLOW") * (1, .5, .5, 1))
check(t.tree, None if bpy.app.version >= (5, 0) else D.scenes.new("Copy"))
`).Text, `voronoi_texture = t.voronoi(scale=3, feature="F2")`, `t.section("Mask")`, `"interpolation": "EASE"`)
	})
}

func TestBundledGroupsRunToEqualTrees(t *testing.T) {
	b := newBench(t, Headless(t))
	if b.Eval(t, `bool(bpy.utils.system_resource("DATAFILES", path="assets/nodes"))`) != "True" {
		t.Skip("this Blender comes without node groups")
	}
	b.python(roundTrip(t) + `
import pathlib
for path in pathlib.Path(bpy.utils.system_resource("DATAFILES", path="assets/nodes")).glob("*.blend"):
    with D.libraries.load(str(path)) as (offered, taken):
        taken.node_groups = offered.node_groups
groups = list(D.node_groups)
assert len(groups) > 20, groups
for group in groups:
    D.node_groups.remove(check(group).tree)
`)
}

func TestNodeExpressionsComputeWhatPythonDoes(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(`
import random
random.seed(1)
t = kit.nodes("Cube")
a, v = t.input("A", 1.0), t.input("V", (0, 0, 0))
A, V = 2.5, Vector((1, -2, 3))
t.set({"A": A}, v=V)
forms = ["({} + {})", "({} - {})", "({} * {})", "({} / (abs({}) + 1))", "(({} > {}) * 2)", "(({} <= {}) + 1)", "(-{} + 2 ** ({} > 0))"]
def expression(depth):
    if not depth:
        return random.choice(["a", "v.x", "v.y", "(v * 2).z", "(v - v / 4).y", "0.75", "(a == 2.5)", "((a > 1) & (a < 2))"])
    return random.choice(forms).format(expression(depth - 1), expression(depth - 1))
for _ in range(20):
    text = expression(2)
    t.output(t.set_position(t.input(), position=(eval(text), 0, a)))
    got = C.object.evaluated_get(C.evaluated_depsgraph_get()).data.vertices[0].co
    want = eval(text, {"a": A, "v": V})
    assert abs(got.x - want) < 1e-4 and got.z == A, (text, got, want)
`)
	})
}

func TestZonesAndDefaultsReachTheModifier(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(`
def vertices():
    return C.object.evaluated_get(C.evaluated_depsgraph_get()).data.vertices
t = kit.nodes("Cube")
t.output(t.join(t.mesh_line(t.input("Count", 3), start_location=(0, 0, 7)), t.input()))
assert len(vertices()) == 11 and vertices()[0].co.z == 7, (len(vertices()), vertices()[0].co)
t["mesh_line"].insert(lambda line: t.set_position(line, offset=(0, 0, 1)))
assert len(vertices()) == 11 and vertices()[0].co.z == 8, (len(vertices()), vertices()[0].co)
t["set_position"].remove()
assert len(vertices()) == 11, len(vertices())
if bpy.app.version >= (4, 1):
    zone = t.repeat(2, geometry=t.input(), step=1)
    end = zone.end(t.set_position(zone.geometry, offset=(0, 0, zone.step)), step=zone.step * 10)
    t.output(t.menu_switch(t.input("Shape", "Lifted", type="menu"), t.input(), end, enum_items=["Plain", "Lifted"]))
    assert max(v.co.z for v in vertices()) == 12, [v.co.z for v in vertices()]
    t.set(shape="plain")
    assert max(v.co.z for v in vertices()) == 1, [v.co.z for v in vertices()]
`)
	})
}

func TestNodeMistakesNameTheirRemedy(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		before := b.Scene(t)
		for mistake, remedy := range map[string]string{
			`t.nosie()`:                                  "near: noise",
			`t.noise(scael=2)`:                           "near: scale",
			`t.noise().colour`:                           "color",
			`t.math(operation="TIMES")`:                  "MULTIPLY",
			`t.set_position(offset=t.input())`:           "offset (vector)",
			`t["Grop Input"]`:                            "group_input",
			`t.input("Size", 1.0); t.set(sise=2)`:        "it has size",
			`t.input("Size", 1.0); t.set(size="big")`:    "cannot be 'big'",
			`max(t.noise(), 1)`:                          "t.max",
			`n = t.noise(); n.set(scale=n * 2)`:          "insert",
			`t.set_material(material="Materal")`:         "near: Material",
			`t.ramp(stops=[])`:                           "1 to 32",
			`kit.nodes("Cub")`:                           "near: Cube",
			`kit.nodes("Camera")`:                        "use a mesh",
			`kit.nodes("Material").output(t.position())`: "another tree",
		} {
			result := b.try(toolset.ExecuteCode, args{"code": "t = kit.nodes('Cube')\n" + mistake})
			if result.Status == tool.OK {
				t.Errorf("%s went through", mistake)
			}
			Contains(t, result.Text, remedy)
		}
		Equal(t, b.Scene(t), before)
	})
}

func TestNodeEditsHaveAReceiptARollbackAndAnUndo(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(`t = kit.nodes("Cube"); t.output(t.set_position(t.input(), offset=(0, 0, t.input("Up", 1.0))))
kit.nodes("compositor"); D.materials.new("Spare").use_fake_user = True; kit.nodes("Spare")`)
		const state = `(oracle(), [(n.name, n.label, [s.is_linked for s in n.inputs])
			for tree in (*D.node_groups, getattr(C.scene, "node_tree", None), *(m.node_tree for m in D.materials))
			if tree for n in tree.nodes])`
		for edit, changed := range map[string]string{
			`kit.nodes("Material")["principled"].roughness *= .5`:       "Material",
			`kit.nodes("Material")["principled"].set(label="Paint")`:    "Paint",
			`kit.nodes("Material").noise() * 2`:                         "Material",
			`kit.nodes("Spare")["principled"].set(metallic=1)`:          "Spare",
			`kit.nodes("world")["background"].set(strength=3)`:          "World",
			`kit.nodes("Cube").set(up=3)`:                               "Cube",
			`kit.nodes("Cube")["set_position"].set(label="Lift")`:       "Lift",
			`t = kit.nodes("Cube"); t.input().insert(t.subdivide_mesh)`: "Cube Nodes",
			`t = kit.nodes("compositor"); t.output(t.blur(t.input()))`:  "Blur",
		} {
			before := b.Eval(t, state)
			b.try(toolset.ExecuteCode, args{"code": edit + "\n1 / 0"})
			b.Expect(t, state, before)
			if text := b.python(edit).Text; !strings.Contains(text, changed) {
				t.Errorf("the receipt of %s lacks %q: %s", edit, changed, text)
			}
			b.Script(t, "bpy.ops.ed.undo()")
			b.Expect(t, state, before)
		}
	})
}

func TestArgumentsGoWhereTheyAreMeant(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(`
def linked(node):
    return [one.name for one in node.inputs if one.is_linked]
t, g = kit.nodes("Material"), kit.nodes("Cube")
got = [
    linked(t.bump(t.noise())), linked(t.hsv(t.noise().color)), linked(g.instance_on_points(g.input(), g.uv_sphere())),
    t.mix(.5, t.glass(), t.diffuse()).type, t.mix(.5, t.noise(), (1, 0, 0)).data_type, t.math("POWER", 2, 3).operation,
    g.set_material(g.input(), "Material").material.name, g.position()[2].socket.name, t.noise().color.g.socket.name,
]
assert got == [["Height"], ["Color"], ["Points", "Instance"], "MIX_SHADER", "RGBA", "POWER", "Material", "Z", "Y"], got
new = kit.nodes("New", "material")
new.output(new.emission())
assert sorted(node.type for node in new.nodes) == ["EMISSION", "OUTPUT_MATERIAL"], new.nodes.keys()
t.output(t.emission())
assert t["principled"].node, "the user's shader is gone"
`)
	})
}

func TestAValueReplacesALink(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(`bsdf = kit.principled("Material")
kit.connect(bsdf, {"Roughness": kit.node("Material", "ShaderNodeTexNoise"), "Metallic": kit.nodes("Material").wave()})
kit.connect(bsdf, {"Roughness": .25})
assert [(s.is_linked, s.default_value) for s in (bsdf.inputs["Roughness"], bsdf.inputs["Metallic"])] == [(False, .25), (True, 0)]`)
	})
}

func TestNewNodesOverlapNothingAndOldOnesStay(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(`
import itertools, random
layout = kit.trees.layout
random.seed(2)
t = kit.nodes("Material")
made = [t.noise()]
for _ in range(6):
    old = {node.name: layout._corner(node) for node in t.nodes if node != made[0].node or len(made) > 1}
    for _ in range(12):
        t.section(*random.choice([(), ("A",), ("A", "B"), ("C",)]))
        made.append(random.choice([t.ramp, t.noise, t.sin])(random.choice(made)))
    t.nodes.new("ShaderNodeRGBCurve")
    t["principled"].set(roughness=made[-1])
    layout.place_new_nodes(t.tree, set(t.nodes.keys()) - set(old))
    assert old == {name: layout._corner(t.nodes[name]) for name in old}
    corners = [(n.name, n.width, *layout._corner(n)) for n in t.nodes if n.type != "FRAME"]
    for a, b in itertools.combinations(corners, 2):
        assert a[2] + a[1] <= b[2] or b[2] + b[1] <= a[2] or abs(a[3] - b[3]) > 120, (a, b)
`)
	})
}

func TestNodesAreFoundUnderTheNamesThatModelsGuess(t *testing.T) {
	each(t, func(t *testing.T, b *bench) {
		b.python(`t = kit.nodes("Dust", "material")
up = t.node("ShaderNodeNewGeometry").normal.z
t.output(t.principled(base_color=t.mix(up, "#402010", t.position()), roughness=t.map_range(up, 0, 1, .2, .9)))
assert {"Normal", "Position"} <= {link.from_socket.name for link in t.links}
assert t["map_range"].node.inputs[4].default_value > .89`)
	})
}
