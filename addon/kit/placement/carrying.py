"""Moving an object together with its motion. Otherwise its keys would take it back at the next frame."""

from typing import Any

import bpy
from mathutils import Matrix

from .keyed import animated, edit_with_keys, show_keyed
from .space import move, new_empty, only_moves, own_space, parent_space, refresh, set_basis, set_world, world


def _path_constraint(obj: Any) -> Any:
    return next((one for one in obj.constraints if one.type == "FOLLOW_PATH" and one.target and not one.mute), None)


def has_motion(obj: Any) -> bool:
    return bool(_path_constraint(obj) or animated(obj))


def copy_path(obj: Any) -> None:
    """Give an object that follows a path its own, which can move with it. A road does not show twice."""
    if constraint := _path_constraint(obj):
        path = constraint.target = constraint.target.copy()
        bpy.context.collection.objects.link(path)
        if _has_surface(path):
            path.hide_render, path.display_type = True, "WIRE"


def _has_surface(path: Any) -> bool:
    data = path.data
    return bool(not path.hide_render and (data.bevel_depth or data.extrude or data.bevel_object or path.modifiers))


def get_ready(objs: list[Any]) -> None:
    """Call this before measuring objects that are to be carried."""
    for obj in objs:
        show_keyed(obj)
        if constraint := _path_constraint(obj):
            path = constraint.target
            users: Any = bpy.data.user_map(subset=[path], value_types={"OBJECT"})  # type: ignore[call-arg,unused-ignore]
            if _has_surface(path) or users[path] != {obj}:
                copy_path(obj)


def carry(obj: Any, before: Any, change: Any) -> None:
    """Transform an object whose world matrix is `before`. If its keys cannot follow, a parent takes the change."""
    if constraint := _path_constraint(obj):
        carry(constraint.target, world(constraint.target), change)
    elif only_moves(change):
        shift(obj, change.translation)
    else:
        space = parent_space(obj)
        own_change = space.inverted_safe() @ change @ space
        if not edit_with_keys(obj, lambda: set_world(obj, change @ before), lambda basis: own_change @ basis):
            _carry_by_parent(obj, change)


def shift(obj: Any, offset: Any) -> None:
    """Move an object and its keys. A path that it follows stays."""
    if not edit_with_keys(obj, lambda: move(obj, offset)):
        _carry_by_parent(obj, Matrix.Translation(offset))


def _carry_by_parent(obj: Any, change: Any) -> None:
    space, place = parent_space(obj), change @ world(obj).translation
    if not obj.parent:
        _add_carrier(obj, place)
    obj.matrix_parent_inverse = obj.matrix_parent_inverse @ space.inverted_safe() @ change @ space
    refresh(obj)


def _add_carrier(obj: Any, place: Any) -> None:
    obj.parent, obj.parent_type = new_empty(f"{obj.name} Carrier", place), "OBJECT"
    obj.matrix_parent_inverse = Matrix.Translation(-place)


def turn_on_the_spot(obj: Any, rotation: Any) -> None:
    """Give an object this rotation in the world. Its rotation keys turn by as much, and its way stays as it is."""
    position, _, scale = world(obj).decompose()
    turned = Matrix.LocRotScale(position, rotation, scale)
    # Shifting the parts of a quaternion would distort the motion between its keys.
    can_shift = "rotation_quaternion" not in animated(obj)
    if can_shift and edit_with_keys(obj, lambda: set_world(obj, turned, keep=("location", "scale"))):
        return
    if obj.rotation_mode == "AXIS_ANGLE":  # which has no delta
        _carry_by_parent(obj, turned @ world(obj).inverted_safe())
        return
    extra = (parent_space(obj).inverted_safe() @ turned).to_quaternion() @ obj.matrix_basis.to_quaternion().inverted()
    if obj.rotation_mode == "QUATERNION":
        obj.delta_rotation_quaternion = extra @ obj.delta_rotation_quaternion
    else:
        obj.delta_rotation_euler.rotate(extra)
    refresh(obj)


def detach(obj: Any) -> None:
    """Take an object from its parent without a jump, at any frame."""
    space = own_space(obj)
    obj.parent = None
    basis = space @ obj.matrix_basis
    if space == Matrix() or edit_with_keys(obj, lambda: set_basis(obj, basis), lambda old: space @ old):
        return
    _add_carrier(obj, basis.translation)
    obj.matrix_parent_inverse = obj.matrix_parent_inverse @ space
