"""Runs before each task's scene.py and check.py, in a Blender without Burin, so that no check depends on the kit."""

import math  # noqa: F401

import bmesh
import bpy
from mathutils import Vector

C, D = bpy.context, bpy.data


def clear():
    for obj in list(D.objects):
        D.objects.remove(obj)


def block(name, low, high):
    low, high = Vector(low), Vector(high)
    bpy.ops.mesh.primitive_cube_add(size=1, location=(low + high) / 2)
    C.object.name, C.object.scale = name, high - low
    bpy.ops.object.transform_apply(location=False)
    return C.object


def select(obj):
    for other in C.selected_objects:
        other.select_set(False)
    obj.select_set(True)
    C.view_layer.objects.active = obj


def solids(*without):
    kinds = ("MESH", "CURVE", "FONT", "META")
    return [obj for obj in C.scene.objects if obj.type in kinds and obj.name not in without and not obj.hide_render]


# A BMesh frees its vertices as soon as nothing holds it, even while a loop reads them.
surfaces = []


def surface(*objects):
    """All evaluated geometry of these objects and their instances, in world space."""
    merged = bmesh.new()
    surfaces.append(merged)
    for instance in C.evaluated_depsgraph_get().object_instances:
        owner = instance.parent if instance.is_instance else instance.object
        if owner.original in objects and instance.object.type == "MESH":
            mesh = D.meshes.new_from_object(instance.object)
            mesh.transform(instance.matrix_world)
            merged.from_mesh(mesh)
    return merged


def box(*objects):
    axes = list(zip(*(vertex.co[:] for vertex in surface(*objects).verts), strict=True))
    return Vector(map(min, axes)), Vector(map(max, axes))


def size(*objects):
    low, high = box(*objects)
    return high - low


def hit(origin, direction):
    """Where a ray meets the scene, and which object; or None and None."""
    found, point, _, _, obj, _ = C.scene.ray_cast(C.evaluated_depsgraph_get(), origin, direction)
    return (point, obj) if found else (None, None)


def materials(*objects):
    return {slot.material for obj in objects for slot in obj.material_slots if slot.material}


def nodes_in(tree):
    for node in tree.nodes:
        yield node
        if getattr(node, "node_tree", None):
            yield from nodes_in(node.node_tree)


def near(value, wanted, share=0.15):
    assert abs(value - wanted) <= abs(wanted) * share, f"{value:.3f} is not near {wanted}"
