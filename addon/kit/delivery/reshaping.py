"""Replacing a mesh by what modifiers make of it, without losing its shape keys, their drivers or its weights."""

from array import array
from typing import Any

import bmesh
import bpy

from ...runtime.common.columns import column
from ..base.borrow import Borrowed

# These move with a rig, a cage or a simulation, and fit any mesh. They stay live.
_LIVE = "ARMATURE LATTICE CURVE WAVE CLOTH SOFT_BODY COLLISION PARTICLE_SYSTEM".split()
# A shape key travels as an attribute of this name and its number, which holds each vertex's offset from the basis.
OFFSETS = "burin_shape_"


def shaping_modifiers(obj: Any) -> list[Any]:
    return [modifier for modifier in obj.modifiers if modifier.show_viewport and modifier.type not in _LIVE]


def temporary(obj: Any, borrowed: Borrowed) -> Any:
    """Put a new object into the scene, and remove it afterwards."""
    borrowed.callback(bpy.context.view_layer.update)  # or the layer would go on listing it
    bpy.context.scene.collection.objects.link(borrowed.add(bpy.data.objects, obj))
    return obj


def stand_in(obj: Any, borrowed: Borrowed) -> Any:
    """A copy of the object at rest, with its shaping modifiers only, that is evaluated even if the object is hidden."""
    copy = temporary(obj.copy(), borrowed)
    copy.animation_data_clear()
    copy.hide_viewport, copy.show_only_shape_key, copy.active_shape_key_index = False, True, 0
    for modifier in [modifier for modifier in copy.modifiers if modifier.type in _LIVE]:
        copy.modifiers.remove(modifier)
    return copy


def evaluated(obj: Any) -> Any:
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def shaped_draft(obj: Any) -> tuple[Any, list[Any]]:
    """A BMesh of the object at rest after its shaping modifiers, and the materials that it has then."""
    with Borrowed() as borrowed:
        copy = stand_in(obj, borrowed)
        shapes = []
        for index, key in enumerate(obj.data.shape_keys.key_blocks if obj.data.shape_keys else ()):
            borrowed.set(key, mute=False, vertex_group="")
            copy.active_shape_key_index = index
            shapes.append(column(evaluated(copy).vertices, "co", "f", 3))
            if len(shapes[-1]) != len(shapes[0]):
                raise ValueError(
                    f"the modifiers of {obj.name} give its shape key {key.name} other vertices than the basis: "
                    "remove those that merge or cut, or the key"
                )
        copy.active_shape_key_index = 0
        graph = bpy.context.evaluated_depsgraph_get()
        mesh = bpy.data.meshes.new_from_object(
            copy.evaluated_get(graph), preserve_all_data_layers=True, depsgraph=graph
        )
        borrowed.add(bpy.data.meshes, mesh)
        for index, shape in enumerate(shapes):
            offsets: Any = mesh.attributes.new(f"{OFFSETS}{index}", "FLOAT_VECTOR", "POINT")
            offsets.data.foreach_set("vector", array("f", map(float.__sub__, shape, shapes[0])))
        draft: Any = bmesh.new()
        draft.from_mesh(mesh)
        for layer in draft.verts.layers.shape.values():
            draft.verts.layers.shape.remove(layer)
        return draft, list(mesh.materials)


def replace(objs: list[Any], draft: Any, materials: list[Any]) -> None:
    """Write a shaped draft into the mesh that the objects share, and remove the modifiers that it includes."""
    share_alone(objs)
    mesh = objs[0].data
    draft.to_mesh(mesh)
    draft.free()
    basis = column(mesh.vertices, "co", "f", 3)
    for index, key in enumerate(mesh.shape_keys.key_blocks if mesh.shape_keys else ()):
        offsets = mesh.attributes[f"{OFFSETS}{index}"]
        key.data.foreach_set("co", array("f", map(float.__add__, basis, column(offsets.data, "vector", "f", 3))))
        mesh.attributes.remove(offsets)
    if any(modifier.type in ("NODES", "BOOLEAN") for modifier in shaping_modifiers(objs[0])):  # they add materials
        for index, material in enumerate(materials):
            if index < len(mesh.materials):
                mesh.materials[index] = material
            else:
                mesh.materials.append(material)
    for obj in objs:
        for modifier in shaping_modifiers(obj):
            obj.modifiers.remove(modifier)
    mesh.update()


def share_alone(objs: list[Any]) -> None:
    """Give the objects a copy of their mesh, if others use it too."""
    mesh = objs[0].data
    if mesh.users - mesh.use_fake_user > len(objs):
        copy = mesh.copy()
        for obj in objs:
            obj.data = copy
