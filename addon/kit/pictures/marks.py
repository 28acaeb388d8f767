"""Names, bones and annotations, in world space. The client draws them over a picture."""

from typing import Any

import bpy

from ...runtime.common.annotations import visible_strokes
from ..base.measure import boxes, visible_solids

Mark = dict[str, Any]

_MAX_NAMES = 200


def visible_rigs() -> list[Any]:
    return [obj for obj in bpy.context.visible_objects if obj.type == "ARMATURE"]


def names(chosen: list[Any]) -> list[Mark]:
    """The largest objects come first, and so win where labels collide."""
    family = [member for obj in chosen for member in (obj, *obj.children_recursive) if member.visible_get()]
    found = sorted(boxes(family or visible_solids()).items(), key=lambda item: -(item[1][1] - item[1][0]).length)
    return [{"text": obj.name, "at": ((low + high) / 2)[:]} for obj, (low, high) in found[:_MAX_NAMES]]


def bones(rigs: list[Any], named: bool) -> list[Mark]:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    found = []
    for rig in rigs:
        posed = rig.evaluated_get(depsgraph)
        for bone in rig.data.edit_bones if rig.mode == "EDIT" else posed.pose.bones:
            head, tail = posed.matrix_world @ bone.head, posed.matrix_world @ bone.tail
            deforms = getattr(bone, "bone", bone).use_deform
            found.append({"name": bone.name if named else "", "head": head[:], "tail": tail[:], "deforms": deforms})
    return found


def annotations() -> list[Mark]:
    """The strokes that the user sees in this frame."""
    return [
        {"colour": layer.color[:], "points": [point.co[:] for point in stroke.points]}
        for layer, strokes in visible_strokes()
        for stroke in strokes
    ]
