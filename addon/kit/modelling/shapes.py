"""Making, placing and animating objects: what scripts write at length and get wrong between versions."""

from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..base.find import an_object
from ..base.measure import bounds, subjects


def aim(obj: Any, target: Any) -> None:
    """Turn an object's -Z, along which cameras and lights shine, to a point or to another object's centre."""
    obj = an_object(obj)
    if isinstance(target, (str, bpy.types.Object)):
        low, high = bounds(*subjects([an_object(target)]))
        target = (low + high) / 2
    bpy.context.view_layer.update()
    position, _, scale = obj.matrix_world.decompose()
    turned = Matrix.LocRotScale(position, (Vector(target) - position).to_track_quat("-Z", "Y"), scale)
    _place(obj, turned, keep=("location", "scale"))


def rest(obj: Any, on: Any = 0.0) -> None:
    """Move an object up or down until it stands on another, or at a height."""
    obj = an_object(obj)
    low, high = bounds(*subjects([obj]))
    level = on if isinstance(on, (int, float)) else _surface_under(an_object(on), low, high)
    moved = Matrix.Translation((0, 0, level - low.z)) @ obj.matrix_world
    _place(obj, moved, keep=("rotation_euler", "rotation_quaternion", "scale"))


def _place(obj: Any, matrix: Any, keep: tuple[str, ...]) -> None:
    """Setting a matrix rewrites the whole transform: it rounds the scale, and turns 360° into 0°."""
    kept = {name: getattr(obj, name)[:] for name in keep}
    obj.matrix_world = matrix
    for name, value in kept.items():
        setattr(obj, name, value)


def _surface_under(support: Any, low: Any, high: Any) -> float:
    """The highest point of the support within a footprint, or its top if it lies elsewhere."""
    top = bounds(support)[1].z
    inward = support.matrix_world.inverted_safe()
    heights = []
    for u in range(9) if support.type == "MESH" else ():
        for v in range(9):
            start = Vector((low.x + (high.x - low.x) * u / 8, low.y + (high.y - low.y) * v / 8, top + 1))
            hit, where, _, _ = support.ray_cast(inward @ start, inward.to_3x3() @ Vector((0, 0, -1)))
            heights += [(support.matrix_world @ where).z] * hit
    return float(max(heights, default=top))
