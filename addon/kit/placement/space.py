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
    on_path = obj.parent and obj.parent.type == "CURVE" and obj.parent.data.use_path
    return not obj.parent or (obj.parent_type == "OBJECT" and not on_path)


def world(obj: Any) -> Any:
    """The object's matrix as it is now. matrix_world is stale until the scene is updated."""
    if not _is_plainly_placed(obj):
        bpy.context.view_layer.update()
        return obj.matrix_world.copy()
    return parent_space(obj) @ obj.matrix_basis


def parent_space(obj: Any) -> Any:
    """The matrix within which the object's location, rotation and scale count."""
    if not obj.parent:
        return Matrix.Identity(4)
    if _is_plainly_placed(obj):
        return world(obj.parent) @ obj.matrix_parent_inverse
    return world(obj) @ obj.matrix_basis.inverted_safe()


def move(obj: Any, offset: Any) -> None:
    obj.location += parent_space(obj).to_3x3().inverted_safe() @ offset
    _refresh(obj)


def set_world(obj: Any, matrix: Any, keep: tuple[str, ...] = ()) -> None:
    """Setting a matrix rewrites the whole transform: it rounds the scale, and turns 360° into 0°."""
    before = obj.matrix_basis.copy()
    basis = parent_space(obj).inverted_safe() @ matrix
    if (basis.to_scale() - before.to_scale()).length < 1e-5 * before.to_scale().length and min(obj.scale) > 0:
        keep += ("scale",)
    if all((basis.col[axis] - before.col[axis]).length < 1e-6 for axis in range(3)):
        keep += (*_ROTATIONS, "scale")
    kept = {name: getattr(obj, name)[:] for name in keep}
    obj.matrix_basis = basis
    for name, value in kept.items():
        setattr(obj, name, value)
    _refresh(obj)


def _refresh(obj: Any) -> None:
    """Let a script read matrix_world at once. Writing it derives the channels anew, so they are put back."""
    if _is_plainly_placed(obj):
        kept = {name: getattr(obj, name)[:] for name in CHANNELS}
        obj.matrix_world = world(obj)
        for name, value in kept.items():
            setattr(obj, name, value)


def reparent(obj: Any, parent: Any) -> None:
    """Change the parent without a jump, and without touching channels that keys may drive."""
    space = parent_space(obj)
    if parent is None:
        obj.parent = None
        set_world(obj, space @ obj.matrix_basis)
        return
    obj.parent, obj.parent_type = parent, "OBJECT"
    obj.matrix_parent_inverse = world(parent).inverted_safe() @ space
