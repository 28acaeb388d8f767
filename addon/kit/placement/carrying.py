"""Moving a keyed object together with its motion. Otherwise its keys would take it back at the next frame."""

from typing import Any

import bpy
from mathutils import Matrix

from ...runtime.common.datablocks import fcurves
from .parenting import new_empty
from .space import CHANNELS, move, parent_space, set_world, world


def _path_constraint(obj: Any) -> Any:
    return next((one for one in obj.constraints if one.type == "FOLLOW_PATH" and one.target and not one.mute), None)


def has_motion(obj: Any) -> bool:
    return bool(_path_constraint(obj)) or any(curve.data_path in CHANNELS for curve in fcurves(obj))


def unshare_action(block: Any) -> None:
    """A copy of an object shares its action, so keys on one would move both."""
    animation = block.animation_data
    if not animation or not animation.action or animation.action.users - animation.action.use_fake_user < 2:
        return
    slot = getattr(animation, "action_slot", None)
    if slot is None or len(slot.users()) > 1:
        animation.action = animation.action.copy()


def carry(obj: Any, before: Any, change: Any) -> None:
    """Transform an object whose world matrix is `before`. Keys can be shifted, but to turn them takes a parent."""
    if constraint := _path_constraint(obj):  # others may be on the same path, so this object gets its own
        path, constraint.target = constraint.target, constraint.target.copy()
        bpy.context.collection.objects.link(constraint.target)
        carry(constraint.target, world(path), change)
        return
    matrix = change @ before
    if not has_motion(obj):
        set_world(obj, matrix)
        return
    if all((change.col[axis] - Matrix.Identity(4).col[axis]).length < 1e-6 for axis in range(3)):
        _shift_keys(obj, parent_space(obj).to_3x3().inverted_safe() @ change.translation)
        move(obj, change.translation)
        return
    space = parent_space(obj)
    if obj.parent:
        anchor = space @ obj.matrix_parent_inverse.inverted_safe()
    else:
        obj.parent, obj.parent_type = new_empty(f"{obj.name} Carrier", matrix.translation), "OBJECT"
        anchor = world(obj.parent)
    obj.matrix_parent_inverse = anchor.inverted_safe() @ change @ space


def _shift_keys(obj: Any, offset: Any) -> None:
    def affected() -> list[Any]:
        return [curve for curve in fcurves(obj) if curve.data_path == "location" and offset[curve.array_index]]

    if affected():
        unshare_action(obj)
    for curve in affected():
        for key in curve.keyframe_points:
            for point in (key.co, key.handle_left, key.handle_right):
                point.y += offset[curve.array_index]
        curve.update()
