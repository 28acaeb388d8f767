"""Takes changes back in a real Blender, and compares the scene with one that never had them.

Run as: blender -b --factory-startup --python merges.py -- FOLDER [PART OF A CASE'S NAME]
"""

import faulthandler
import json
import sys
import traceback
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parents[1]))
from runtime.common import datablocks
from runtime.merge.deltas import Delta
from runtime.merge.library import Library
from runtime.merge.parts import Conflict, Unavailable
from runtime.merge.paths import differing
from runtime.merge.states import state_of
from runtime.merge.taking_back import take_back
from runtime.receipt.ledger import Ledger, RescanHints, Scope

FOLDER, *ONLY = sys.argv[sys.argv.index("--") + 1 :]
START, BEFORE = str(Path(FOLDER, "start.blend")), str(Path(FOLDER, "before.blend"))
NAMES = """
import bpy
C, D = bpy.context, bpy.data
O, S, M = D.objects, C.scene, D.materials.get('Material')
cube, lamp = O.get('Cube'), O.get('Light')
mesh = cube and cube.data
tree = M and M.node_tree
def new(name, data=None):
    S.collection.objects.link(O.new(name, data))
    return O[name]
"""
KEYS = "cube.shape_key_add(name='Basis'); cube.shape_key_add(name='Up').data[0].co.z = 3"
KEYED = "for f in (1, 9):\n    cube.location.x = f; cube.keyframe_insert('location', frame=f)\nS.frame_set(1)"
CURVE = "c = D.curves.new('Path', 'CURVE'); c.splines.new('BEZIER').bezier_points.add(2); new('Path', c)"
WEIGHTS = "cube.vertex_groups.new(name='A').add([0, 1], 0.5, 'REPLACE')"
STACK = "cube.modifiers.new('A', 'BEVEL').width = 0.3; cube.modifiers.new('B', 'ARRAY')"
RIG = """C.view_layer.objects.active = new('Rig', D.armatures.new('Rig'))"""
BONE = """
C.view_layer.objects.active = O['Rig']
bpy.ops.object.mode_set(mode='EDIT')
O['Rig'].data.edit_bones.new('%s').tail.z = 1
bpy.ops.object.mode_set(mode='OBJECT')"""
NODES = """
g = D.node_groups.new('G', 'GeometryNodeTree')
def socket(kind, name, side):
    if hasattr(g, 'interface'):
        return g.interface.new_socket(name, in_out=side, socket_type=kind)
    return getattr(g, side.lower() + 's').new(kind, name)
socket('NodeSocketGeometry', 'Geometry', 'OUTPUT'); socket('NodeSocketFloat', 'Size', 'INPUT')
g.nodes.new('NodeGroupOutput'); g.nodes.new('NodeGroupInput')
cube.modifiers.new('G', 'NODES').node_group = g
"""
SHADER = "tree.nodes['Principled BSDF']"
NOISE = f"n = tree.nodes.new('ShaderNodeTexNoise'); tree.links.new(n.outputs[0], {SHADER}.inputs['Roughness'])"
GROUP = "S.collection.children.link(D.collections.new('%s'))"
MOVE = "old = cube.users_collection[0]; D.collections['%s'].objects.link(cube); old.objects.unlink(cube)"

# What there was, the change, and what was done since.
INDEPENDENT = {
    "axes": ("", "cube.location.z = 2", "cube.location.x = 1; cube.name = 'Box'"),
    "rename": ("", "cube.name = 'Box'; mesh.name = 'Box'", "C.object.scale.x = 2"),
    "traded names": ("", "cube.name = 'x'; lamp.name = 'Cube'; cube.name = 'Light'", ""),
    "add": ("", "m = D.meshes.new('N'); m.materials.append(D.materials.new('N')); new('N', m)", "new('Later')"),
    "delete": (STACK + "; lamp.parent = cube; cube['a'] = 1", "O.remove(cube)", "lamp.data.energy = 5"),
    "delete all": (f"{KEYS}\n{KEYED}; {WEIGHTS}", "D.batch_remove([cube, mesh, M, *D.actions])", "new('Later')"),
    "parent": ("", "lamp.parent = cube; lamp.matrix_parent_inverse[0][3] = 2", "cube.location.x = 1"),
    "unparent": ("lamp.parent = cube; lamp.matrix_parent_inverse[0][3] = 2", "lamp.parent = None", ""),
    "add modifier": ("", STACK, "cube.modifiers.new('C', 'SOLIDIFY')"),
    "remove modifier": (STACK, "cube.modifiers.remove(cube.modifiers[0])", "cube.modifiers['B'].count = 5"),
    "constraint": ("cube.constraints.new('TRACK_TO').target = lamp", "cube.constraints.clear()", "cube['a'] = 1"),
    "custom": ("cube['a'] = {'b': [1, 2]}", "del cube['a']; cube['c.\"d'] = lamp", "cube['e'] = 'text'"),
    "vertices": ("", "mesh.vertices[0].co.x = 5", "mesh.materials.append(D.materials.new('N')); new('Twin', mesh)"),
    "topology": ("", "mesh.clear_geometry(); mesh.from_pydata([(0, 0, 0)], [], [])", "mesh.name = 'Other'"),
    "weights": (WEIGHTS, "cube.vertex_groups[0].add([2], 1, 'REPLACE')", "cube.vertex_groups.new(name='B')"),
    "add weights": ("", WEIGHTS, "cube.location.x = 1"),
    "add shape keys": ("", KEYS, "cube.location.x = 1"),
    "clear shape keys": (KEYS, "cube.shape_key_clear()", "cube.location.x = 1"),
    "shape": (KEYS, "mesh.shape_keys.key_blocks[1].data[1].co.z = 7", "mesh.shape_keys.key_blocks[1].value = 0.5"),
    "curve": (CURVE, "D.curves[0].splines[0].bezier_points.add(1)", "D.curves[0].bevel_depth = 0.1"),
    "slots": ("", "mesh.materials.append(D.materials.new('A'))", "mesh.materials.append(D.materials.new('B'))"),
    "own slot": ("", "s = cube.material_slots[0]; s.link = 'OBJECT'; s.material = D.materials.new('A')", ""),
    "add node": ("", NOISE, SHADER + ".inputs['Metallic'].default_value = 1"),
    "remove node": (NOISE, "tree.nodes.remove(tree.nodes['Noise Texture'])", "tree.nodes.new('ShaderNodeMath')"),
    "ramp": ("tree.nodes.new('ShaderNodeValToRGB').name = 'R'", "tree.nodes['R'].color_ramp.elements.new(0.5)", ""),
    "add node group": ("", NODES, "cube.location.x = 1"),
    "remove node group": (NODES, "cube.modifiers.clear(); D.node_groups.remove(D.node_groups[0])", ""),
    "first keys": ("", KEYED, "S.frame_set(5)"),
    "more keys": (KEYED, "cube.keyframe_insert('location', frame=5)", "cube.keyframe_insert('scale')"),
    "deleted keys": (
        KEYED + "; cube.keyframe_insert('scale')",
        "cube.keyframe_delete('scale')",
        "cube.keyframe_insert('color')",
    ),
    "driver": ("cube.driver_add('scale', 0).driver.expression = '2'", "cube.driver_remove('scale', 0)", ""),
    "collection": ("", f"{GROUP % 'A'}; {MOVE % 'A'}", "new('Later')"),
    "remove collection": ("", "D.collections.remove(D.collections[0])", "new('Later')"),
    "hide": ("", "lamp.hide_set(True); cube.hide_render = True", "cube.color[0] = 0"),
    "exclude": (GROUP % "A", "C.view_layer.layer_collection.children['A'].exclude = True", ""),
    "light": ("", "lamp.data.type = 'SUN'", "lamp.data.color[0] = 0"),
    "world": ("", "D.worlds.remove(S.world); S.world = D.worlds.new('Sky')", "S.frame_end = 9"),
    "scene": ("", "S.render.engine = 'CYCLES'; S.cycles.samples = 3; S.timeline_markers.new('A')", "S.frame_end = 9"),
    "text": ("D.texts.new('T').write('one')", "D.texts['T'].write('two')", "D.texts['T'].name = 'U'"),
    "image": ("D.images.new('I', 4, 4).use_fake_user = True", "D.images.remove(D.images['I'])", ""),
    "reorder": (STACK, "bpy.ops.object.modifier_move_up(modifier='B')", "cube.modifiers.new('C', 'WELD')"),
    "apply": (STACK, "bpy.ops.object.modifier_apply(modifier='A')", "cube.location.x = 1"),
    "join": ("new('N', mesh.copy()).select_set(True)", "bpy.ops.object.join()", "lamp.location.x = 1"),
    "smooth": ("", "bpy.ops.object.shade_smooth()", "M.roughness = 0.1"),
    "layers": ("", "mesh.uv_layers.remove(mesh.uv_layers[0]); mesh.attributes.new('a', 'FLOAT', 'POINT')", ""),
    "other data": ("", "cube.data = D.meshes.new('N'); D.meshes.remove(mesh)", "cube.location.x = 1"),
    "particles": ("", "cube.modifiers.new('P', 'PARTICLE_SYSTEM')", "cube.location.x = 1"),
    "no particles": ("cube.modifiers.new('P', 'PARTICLE_SYSTEM')", "cube.modifiers.clear()", "lamp.parent = cube"),
    "cloth": ("cube.modifiers.new('C', 'CLOTH').settings.mass = 2", "cube.modifiers.clear()", ""),
    "rigid body": ("", "bpy.ops.rigidbody.object_add()", "lamp.location.x = 1"),
    "strips": (KEYED, "a = cube.animation_data; a.nla_tracks.new().strips.new('S', 1, a.action); a.action = None", ""),
    "no keys": (KEYED, "cube.animation_data_clear(); D.actions.remove(D.actions[0])", "cube.scale.x = 2"),
    "keyed colour": ("", SHADER + ".inputs[0].keyframe_insert('default_value')", "M.roughness = 0.1"),
    "cycle": (KEYED, "datablocks.action_curves(D.actions[0])[0].modifiers.new('CYCLES')", ""),
    "words": ("new('T', D.curves.new('T', 'FONT'))", "O['T'].data.body = 'Hello, world'", "O['T'].data.size = 2"),
    "lattice": ("new('L', D.lattices.new('L'))", "O['L'].data.points_u = 4", "O['L'].location.x = 1"),
    "camera": ("", "O.remove(S.camera); S.camera = new('Eye', D.cameras.new('Eye'))", "S.frame_end = 9"),
    "socket": (NODES, "g = D.node_groups[0]; getattr(g, 'interface', None) or g.inputs.clear(); g.nodes.clear()", ""),
    "pose": (RIG + BONE % "A", "O['Rig'].pose.bones['A'].constraints.new('IK').target = lamp", "O['Rig'].scale.x = 2"),
    "no rig": (
        RIG + BONE % "A" + "\ncube.parent = O['Rig']",
        "O.remove(O['Rig']); D.armatures.remove(D.armatures[0])",
        "",
    ),
    "new scene": ("", "D.scenes.new('Other').collection.objects.link(cube)", "cube.location.x = 1"),
    "bones": (RIG + BONE % "A", BONE % "B", "O['Rig'].pose.bones['A'].location.x = 1"),
}
DEPENDENT = {
    "same value": ("", "cube.location.z = 2", "cube.location.z = 3"),
    "child": ("", "new('N')", "cube.parent = O['N']"),
    "target": ("", "new('N')", "cube.constraints.new('TRACK_TO').target = O['N']"),
    "edited": ("", "new('N')", "O['N'].location.x = 1"),
    "material user": ("", "D.materials.new('N')", "mesh.materials.append(D.materials['N'])"),
    "mesh user": ("", "new('N', D.meshes.new('N'))", "new('Twin', D.meshes['N'])"),
    "member": ("", GROUP % "A", MOVE % "A"),
    "moved again": (f"{GROUP % 'A'}; {GROUP % 'B'}", MOVE % "A", MOVE % "B"),
    "modifier": ("", STACK, "cube.modifiers['B'].offset_object = lamp"),
    "mesh": ("", "mesh.vertices[0].co.x = 5", "mesh.uv_layers.new()"),
    "later shape keys": ("", "mesh.vertices[0].co.x = 5", KEYS),
    "deleted": ("", "cube.location.z = 2", "O.remove(cube)"),
    "name taken": ("", "cube.name = 'Box'", "new('Cube')"),
    "parent gone": ("cube.parent = lamp", "cube.parent = None", "O.remove(lamp)"),
    "image user": ("", "D.images.new('I', 4, 4)", "tree.nodes.new('ShaderNodeTexImage').image = D.images['I']"),
    "painted": ("", "D.images.new('I', 4, 4)", "D.images['I'].pixels[0] = 0.5"),
    "driver user": ("", "new('N')", "cube.driver_add('scale', 0).driver.variables.new().targets[0].id = O['N']"),
    "scene user": ("", "D.worlds.new('N')", "S.world = D.worlds['N']"),
    "linked again": (GROUP % "A", "new('N')", "D.collections['A'].objects.link(O['N'])"),
    "same curve": (KEYED, "cube.keyframe_insert('location', frame=5)", "cube.keyframe_insert('location', frame=7)"),
    "same shape": (KEYS, "mesh.shape_keys.key_blocks[1].data[1].co.z = 7", "cube.shape_key_add()"),
    "deleted whole": (KEYS, "mesh.vertices[0].co.x = 5", "O.remove(cube); D.meshes.remove(mesh)"),
    "deleted material": ("", "cube.location.x = 1; M.roughness = 0.2", "D.materials.remove(M)"),
    "same input": (NOISE, "tree.links.remove(tree.links[-1])", NOISE),
    "linked node": (
        "",
        NOISE,
        f"tree.links.new(tree.nodes['Noise Texture'].outputs[0], {SHADER}.inputs['Metallic'])",
    ),
}


def run(code):
    exec(NAMES + code, {"datablocks": datablocks})
    bpy.context.view_layer.update()


def scene():
    blocks = datablocks.by_uid()
    names = {number: f"{datablocks.kind_of(block)} {block.name}" for number, block in blocks.items()}
    return {names[number]: state_of(block, names.get) for number, block in blocks.items()}


def expect(wanted):
    found = scene()
    assert found.keys() == wanted.keys(), found.keys() ^ wanted.keys()
    for name, state in wanted.items():
        wrong = {path: (found[name].get(path), state.get(path)) for path in differing(state, found[name])}
        assert not wrong, (name, list(wrong.items())[:4])


def play(first, change, since):
    """Return the change's delta, after a trip through JSON."""
    bpy.ops.wm.open_mainfile(filepath=START)
    run(first)
    bpy.ops.wm.save_as_mainfile(filepath=BEFORE, copy=True)
    ledger = Ledger()
    ledger.sync()
    run(change)
    receipt, _ = ledger.compare(RescanHints(set(ledger.records), Scope.EVERYTHING))
    delta = Delta({key: [ledger.before_and_after(key)] for key in receipt.changes})
    run(since)
    return Delta.from_json(json.loads(json.dumps(delta.to_json())))


def back(delta, force=False):
    with Library(BEFORE) as library:
        take_back(delta, library, force)
    bpy.context.view_layer.update()


def independent(first, change, since):
    play(first, "", since)
    never = scene()
    delta = play(first, change, since)
    assert delta
    selected = len(bpy.context.selected_objects)
    back(delta)
    expect(never)
    assert len(bpy.context.selected_objects) >= selected


def dependent(first, change, since):
    delta = play(first, change, since)
    before = scene()
    try:
        back(delta)
    except Conflict:
        expect(before)
    else:
        raise AssertionError("no conflict")
    back(delta, force=True)
    assert scene() != before or "O.remove(lamp)" in since
    assert all(obj.users_collection for obj in bpy.data.objects)


def outdated_source():
    delta = play("", "mesh.vertices[0].co.x = 5", "")
    bpy.ops.wm.save_as_mainfile(filepath=BEFORE, copy=True)
    try:
        back(delta)
    except Unavailable:
        return
    raise AssertionError("a mesh in another state was taken for the old one")


def reload():
    play("\n".join((KEYS, KEYED, CURVE, WEIGHTS, STACK, NOISE, NODES, RIG + BONE % "A", "S.frame_set(1)")), "", "")
    before = scene()
    bpy.ops.wm.open_mainfile(filepath=BEFORE)
    expect({name: state for name, state in before.items() if name in scene()})


faulthandler.enable()
bpy.context.preferences.filepaths.save_version = 0
bpy.ops.wm.save_as_mainfile(filepath=START)
checks = [(name, independent, case) for name, case in INDEPENDENT.items()]
checks += [("conflict: " + name, dependent, case) for name, case in DEPENDENT.items()]
checks += [("outdated source", outdated_source, ()), ("reload", reload, ())]
for name, check, case in checks:
    try:
        if not ONLY or any(part in name for part in ONLY):
            check(*case)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        print("FAILED", name, repr(error)[:600], getattr(error, "clashes", ""), place.name, place.lineno, flush=True)
print("CHECKED", len(checks))
