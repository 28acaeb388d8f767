"""Directions, transforms and families in world space. Nothing here updates the scene unless it must."""

import math
from collections.abc import Iterable
from typing import Any

import bpy
from mathutils import Euler, Matrix, Vector

from ..base.find import an_object

UP = Vector((0, 0, 1)).freeze()
_AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1)}
_SIDES = {"right": "x", "left": "-x", "back": "y", "front": "-y", "top": "z", "bottom": "-z"}
_SYNONYMS = {"up": "z", "above": "z", "down": "-z", "below": "-z", "behind": "y", "rear": "y"}
_ROTATIONS = ("rotation_euler", "rotation_quaternion", "rotation_axis_angle")
CHANNELS = ("location", "scale", *_ROTATIONS)
_CARRYING_CONSTRAINTS = ("CHILD_OF", "FOLLOW_PATH", "ARMATURE")


def is_direction(word: str) -> bool:
    return word.lower().lstrip("+-") in {*_AXES, *_SIDES, *_SYNONYMS}


def direction(given: Any) -> Any:
    """A unit vector for "+x", "top" and the like, or for a vector."""
    if isinstance(given, str) and is_direction(given):
        axis = {**_SIDES, **_SYNONYMS}.get(given.lower(), given.lower())
        if axis.lstrip("+-") in _AXES:
            return Vector(_AXES[axis[-1]]) * (-1 if axis.startswith("-") else 1)
    if isinstance(given, (str, int, float)) or not Vector(given).length:
        raise ValueError(f'{given!r} is no direction: use "+x" to "-z", {", ".join(_SIDES)}, or a vector')
    return Vector(given).to_3d().normalized()


def triple(value: Any, what: str) -> Any:
    """Three numbers, of which one can stand for all."""
    try:
        vector = Vector([value] * 3 if isinstance(value, (int, float)) else value)
        if len(vector) <= 3 and math.isfinite(sum(vector[:])):
            return vector.to_3d()
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{what} cannot be {value!r:.60}: give (x, y, z)")


def turned(rot: Any) -> Any:
    """Degrees as an Euler. One number turns about Z."""
    degrees = (0, 0, rot or 0) if rot is None or isinstance(rot, (int, float)) else triple(rot, "rot")
    return Euler([math.radians(angle) for angle in degrees])


def turn(degrees: Any) -> Any:
    return turned(degrees).to_matrix().to_4x4()


def about(pivot: Any, matrix: Any) -> Any:
    return Matrix.Translation(pivot) @ matrix @ Matrix.Translation(-pivot)


def _same_axes(first: Any, second: Any) -> bool:
    x, y, z = (first - second).to_3x3()
    return bool(x.length + y.length + z.length < 2e-6)


def only_moves(change: Any) -> bool:
    """Whether a matrix neither turns nor scales."""
    return _same_axes(change, Matrix())


def is_object(given: Any) -> bool:
    return isinstance(given, (str, bpy.types.Object))


def objects(*given: Any) -> list[Any]:
    """Objects and names, in lists of any depth, each once."""
    found = []
    for one in given:
        if not is_object(one) and not isinstance(one, Iterable):
            raise TypeError(f"{one!r} is no object: give objects, their names or lists of them")
        found += [an_object(one)] if is_object(one) else objects(*one)
    return list(dict.fromkeys(found))


def family(*given: Any) -> list[Any]:
    """These objects and all below them, each parent before its children."""
    return list(dict.fromkeys(member for obj in objects(*given) for member in (obj, *obj.children_recursive)))


def roots(*given: Any) -> list[Any]:
    """Those of the objects that no other of them carries along."""
    members = objects(*given)
    known = set(members)

    def is_carried(obj: Any) -> bool:
        return bool(obj.parent) and (obj.parent in known or is_carried(obj.parent))

    return [obj for obj in members if not is_carried(obj)]


def _is_plainly_placed(obj: Any) -> bool:
    if obj.constraints or (obj.animation_data and obj.animation_data.drivers):
        return False
    return not obj.parent or (obj.parent_type == "OBJECT" and not _rides_on_parent(obj))


def _rides_on_parent(obj: Any) -> bool:
    return bool(obj.parent.type == "CURVE" and obj.parent.data.use_path)


def world(obj: Any) -> Any:
    """The object's matrix as it is now. matrix_world is stale until the scene is updated."""
    if not _is_plainly_placed(obj):
        bpy.context.view_layer.update()
        return obj.matrix_world.copy()
    return own_space(obj) @ obj.matrix_basis


def parent_space(obj: Any) -> Any:
    """The matrix within which the object's location, rotation and scale count."""
    if any(one.type in _CARRYING_CONSTRAINTS and not one.mute for one in obj.constraints):
        return world(obj) @ obj.matrix_basis.inverted_safe()
    return own_space(obj)


def own_space(obj: Any) -> Any:
    """The matrix that takes an object's own transform into the world, before its constraints."""
    if not obj.parent:
        return Matrix()
    if obj.parent_type in ("VERTEX", "VERTEX_3") or _rides_on_parent(obj):
        bpy.context.view_layer.update()
        return obj.matrix_world @ obj.matrix_basis.inverted_safe()
    bone = obj.parent.pose.bones.get(obj.parent_bone) if obj.parent_type == "BONE" and obj.parent.pose else None
    return anchor(obj.parent, bone) @ obj.matrix_parent_inverse


def anchor(parent: Any, bone: Any) -> Any:
    """What children hang from."""
    if not bone:
        return world(parent)
    if bone.bone.use_relative_parent:
        return world(parent) @ bone.matrix_basis
    return world(parent) @ posed(bone) @ Matrix.Translation((0, bone.bone.length, 0))


def posed(bone: Any) -> Any:
    """A bone's matrix in its armature. It is worked out here where possible, since an update visits the whole scene."""
    rig = bone.id_data
    if rig.data.pose_position == "REST":
        return bone.bone.matrix_local.copy()
    if (rig.animation_data and rig.animation_data.drivers) or any(one.constraints for one in rig.pose.bones):
        bpy.context.view_layer.update()
        return bone.matrix.copy()
    above: dict[str, Any] = {}
    for one in reversed([bone, *bone.parent_recursive]):
        matrix = one.bone.convert_local_to_pose(one.matrix_basis, one.bone.matrix_local, **above)
        above = {"parent_matrix": matrix, "parent_matrix_local": one.bone.matrix_local}
    return matrix


def move(obj: Any, offset: Any) -> None:
    obj.location += parent_space(obj).to_3x3().inverted_safe() @ offset
    refresh(obj)


def set_world(obj: Any, matrix: Any, keep: tuple[str, ...] = ()) -> None:
    set_basis(obj, parent_space(obj).inverted_safe() @ matrix, keep)


def set_basis(obj: Any, basis: Any, keep: tuple[str, ...] = ()) -> None:
    """Setting a matrix rewrites the whole transform: it rounds the scale, and turns 360° into 0°."""
    before, angles = obj.matrix_basis.copy(), obj.rotation_euler.copy()
    if _same_axes(basis, before):
        keep += (*_ROTATIONS, "scale")
    elif min(obj.scale) > 0 and not basis.is_negative:
        if (basis.to_scale() - before.to_scale()).length < 1e-5 * before.to_scale().length:
            keep += ("scale",)
        if _same_axes(basis.normalized(), before.normalized()):
            keep += _ROTATIONS
    kept = {name: getattr(obj, name)[:] for name in keep}
    obj.matrix_basis = basis
    if obj.animation_data and any(obj.rotation_euler):  # keys shift by the difference, so take the nearest angles
        obj.rotation_euler = obj.rotation_euler.to_matrix().to_euler(angles.order, angles)
    for name, value in kept.items():
        setattr(obj, name, value)
    refresh(obj)


def refresh(obj: Any) -> None:
    """Let a script read matrix_world at once. Writing it derives the channels anew, so they are put back."""
    if _is_plainly_placed(obj):
        kept = {name: getattr(obj, name)[:] for name in CHANNELS}
        obj.matrix_world = world(obj)
        for name, value in kept.items():
            setattr(obj, name, value)


def reparent(obj: Any, parent: Any) -> None:
    """Change the parent without a jump, and without touching channels that keys may drive."""
    space = own_space(obj)
    obj.parent, obj.parent_type = parent, "OBJECT"
    obj.matrix_parent_inverse = world(parent).inverted_safe() @ space


def new_empty(name: str, at: Any, size: float = 0.25) -> Any:
    empty: Any = bpy.data.objects.new(name, None)
    empty.location, empty.empty_display_size = Vector(at), size
    bpy.context.collection.objects.link(empty)
    return empty
