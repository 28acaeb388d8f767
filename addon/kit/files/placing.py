"""Giving an imported model one root, and its size and place."""

from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..base.measure import bounds

_WITHOUT_BODY = {"ARMATURE", "CAMERA", "EMPTY", "LATTICE", "LIGHT", "LIGHT_PROBE", "SPEAKER"}


def arrange(objects: list[Any], name: str, size: float | None, location: Any) -> Any:
    """Return the root. Size is the longest side; location is where the middle of the underside goes."""
    shapes = {bone.custom_shape for obj in objects if obj.pose for bone in obj.pose.bones}
    in_scene = set(bpy.context.scene.objects)
    members = [obj for obj in objects if obj in in_scene and obj not in shapes] or objects
    roots = [obj for obj in members if obj.parent not in in_scene]
    is_placed = size is not None or location is not None
    for namesake in (obj for obj in objects if obj.name == name):  # the root gets that name
        namesake.name = f"{name} {namesake.type.lower()}"
    # Keys, drivers and constraints would put a root back at the next frame, so such a root gets a parent.
    if len(roots) == 1 and not (is_placed and (roots[0].animation_data or roots[0].constraints)):
        root = roots[0]
        root.name = name
    else:
        root = _new_parent(roots, name)
    if is_placed:
        bpy.context.view_layer.update()
        low, high = bounds(*_measured(members))
        foot = Vector(((low.x + high.x) / 2, (low.y + high.y) / 2, low.z))
        scale = Matrix.Scale(size / max(high - low) if size and max(high - low) else 1, 4)
        move = Matrix.Translation(location or (0, 0, 0)) @ scale @ Matrix.Translation(-foot)
        root.matrix_world = move @ root.matrix_world
    return root


def _new_parent(children: list[Any], name: str) -> Any:
    root = bpy.data.objects.new(name, None)
    bpy.context.collection.objects.link(root)
    for obj in children:
        while obj.parent:
            obj = obj.parent
        obj.parent, obj.parent_type, obj.matrix_parent_inverse = root, "OBJECT", Matrix()
    return root


def _measured(members: list[Any]) -> list[Any]:
    """What one sees of the model, or else its skeleton."""
    bodies = [obj for obj in members if obj.instance_collection or _has_body(obj)]
    shown = [obj for obj in bodies if obj.visible_get() and obj.display_type not in ("WIRE", "BOUNDS")]
    return shown or bodies or [obj for obj in members if obj.type == "ARMATURE"] or members


def _has_body(obj: Any) -> bool:
    return obj.type not in _WITHOUT_BODY and bool(obj.type != "MESH" or obj.data.vertices or obj.modifiers)
