"""Sent along with the kit in tests: acts as the user or another script, and holds the oracle."""

import importlib
import json
import math
import sys

import bmesh
import bpy
from mathutils import Matrix, Vector


def runtime(name):
    """A module of the runtime that is running, which may be another build's."""
    running = sys.modules["burin_embedded.lifecycle"].host().runtime
    return importlib.import_module(type(running).__module__.removesuffix(".entry") + (name and "." + name))


def kit_module(name):
    return importlib.import_module(f"{__package__}.{name}")


def reset():
    bpy.context.preferences.edit.use_global_undo = True
    bpy.context.preferences.edit.undo_steps = 32
    if bpy.context.preferences.view.language != "DEFAULT":  # the bpy wheel has no other
        bpy.context.preferences.view.language = "en_US"
    bpy.ops.wm.read_homefile(use_factory_startup=True)


def run(source):
    exec(source, _namespace())
    bpy.context.view_layer.update()
    return ""


def load(source):
    exec(source, _namespace())


def evaluate(source):
    return str(eval(source, _namespace()))


def _namespace():
    modules = {
        "bpy": bpy,
        "bmesh": bmesh,
        "math": math,
        "kit": sys.modules[__package__],
        "runtime": runtime,
        "kit_module": kit_module,
        "C": bpy.context,
        "D": bpy.data,
    }
    return {**modules, "Matrix": Matrix, "Vector": Vector, "oracle": oracle, "steps": steps, "names": names}


def names():
    return " ".join(sorted(bpy.data.objects.keys()))


def steps():
    """The undo stack after its first step, with the active step starred."""
    stack = runtime("undo.steps").Steps.read()
    return " | ".join("*" * (i == stack.active) + step.name for i, step in enumerate(stack.steps) if i)


def _numbers(values):
    return [round(value, 4) + 0.0 for value in values]


def _tree(tree):
    if tree is None:
        return None
    sockets = [(node, socket) for node in tree.nodes for socket in node.inputs if socket.type in ("VALUE", "RGBA")]
    values = {
        f"{node.name}/{socket.identifier}": _numbers(
            socket.default_value if socket.type == "RGBA" else [socket.default_value]
        )
        for node, socket in sockets
    }
    return [sorted(tree.nodes.keys()), values, len(tree.links)]


def _custom(block):
    return {key: str(block[key]) for key in block.keys() if key.startswith("x_")}


def _vertices(mesh):
    if mesh.is_editmode:
        return [_numbers(vertex.co) for vertex in bmesh.from_edit_mesh(mesh).verts]
    return [_numbers(vertex.co) for vertex in mesh.vertices]


def _curves(action):
    bags = [bag for layer in getattr(action, "layers", ()) for strip in layer.strips for bag in strip.channelbags]
    curves = [curve for bag in bags for curve in bag.fcurves] if bags else getattr(action, "fcurves", ())
    return [
        [curve.data_path, curve.array_index, [_numbers(key.co) for key in curve.keyframe_points]] for curve in curves
    ]


def _object(obj):
    return {
        "transform": _numbers([*obj.location, *obj.rotation_euler, *obj.scale]),
        "parent": obj.parent and obj.parent.get("x_id", obj.parent.name),
        "collections": sorted(group.name for group in obj.users_collection),
        "modifiers": [[modifier.type, getattr(modifier, "count", 0)] for modifier in obj.modifiers],
        "pose": obj.pose and [_numbers(bone.location) for bone in obj.pose.bones],
        "slots": [slot.material and slot.material.name for slot in obj.material_slots],
        "action": obj.animation_data and obj.animation_data.action and _curves(obj.animation_data.action),
    }


def _evaluated(obj, depsgraph):
    shown = obj.evaluated_get(depsgraph)
    state = {"matrix": [_numbers(row) for row in shown.matrix_world]}
    if obj.type in ("MESH", "CURVE") and obj.mode != "EDIT":
        mesh = shown.to_mesh()
        state["vertices"] = [_numbers(vertex.co) for vertex in mesh.vertices] if mesh else []
        shown.to_mesh_clear()
        state["materials"] = [slot.material and _tree(slot.material.node_tree) for slot in shown.material_slots]
    if obj.pose and obj.mode != "EDIT":
        state["pose"] = [_numbers(bone.matrix.translation) for bone in shown.pose.bones]
    return state


def _bones(armature):
    if armature.is_editmode:
        return sorted([bone.name, _numbers(bone.tail)] for bone in armature.edit_bones)
    return sorted([bone.name, _numbers(bone.tail_local)] for bone in armature.bones)


def oracle():
    """Original data by "Type name", and what the user sees under "evaluated". Shares no code with receipts."""
    data, depsgraph = bpy.data, bpy.context.evaluated_depsgraph_get()
    readers = [
        ("Object", data.objects, _object),
        ("Mesh", data.meshes, lambda mesh: [_vertices(mesh), [m and m.name for m in mesh.materials]]),
        ("Material", data.materials, lambda material: _tree(material.node_tree)),
        ("World", data.worlds, lambda world: _tree(world.node_tree)),
        ("Action", data.actions, _curves),
        ("Armature", data.armatures, _bones),
        ("Curve", data.curves, lambda curve: [[_numbers(p.co) for p in s.bezier_points] for s in curve.splines]),
        ("Collection", data.collections, lambda _: None),
        ("Text", data.texts, lambda text: text.as_string()),
        ("Scene", data.scenes, lambda scene: [scene.render.resolution_x, scene.frame_end]),
    ]
    state = {
        f"{kind} {block.name}": [read(block), _custom(block)] for kind, blocks, read in readers for block in blocks
    }
    world = bpy.context.scene.world
    state["evaluated"] = {obj.name: _evaluated(obj, depsgraph) for obj in bpy.context.view_layer.objects}
    state["evaluated"]["(world)"] = world and _tree(world.evaluated_get(depsgraph).node_tree)
    return json.dumps(state, sort_keys=True)
