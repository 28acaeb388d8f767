"""Where objects really are, after modifiers, parents and constraints."""

from collections.abc import Iterable
from typing import Any

import bpy
from mathutils import Vector

from ..burin.digests import column

SOLID_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
_BOXED_TYPES = SOLID_TYPES | {"ARMATURE", "LATTICE", "CURVES", "POINTCLOUD", "VOLUME", "GPENCIL", "GREASEPENCIL"}
# Above this, a rotated object gets the box around its box, which is quick but loose.
_MAX_EXACT_VERTICES = 100_000

Box = tuple[Any, Any]


def bounds(*objects: Any) -> Box:
    """The lowest and highest corner, in world space, of these objects and what they instance."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    corners = []
    instancers = set()
    for obj in objects:
        evaluated = obj.evaluated_get(depsgraph)
        corners += _corners(evaluated, evaluated.matrix_world)
        if obj.instance_type != "NONE" or any(modifier.type == "NODES" for modifier in obj.modifiers):
            instancers.add(obj)
    for instance in depsgraph.object_instances if instancers else ():
        if instance.is_instance and instance.parent.original in instancers:
            corners += _box_corners(instance.object, instance.matrix_world)
    return enclose(corners or [obj.evaluated_get(depsgraph).matrix_world.translation for obj in objects])


def enclose(points: Iterable[Any]) -> Box:
    axes = list(zip(*points, strict=True))
    return Vector(list(map(min, axes))), Vector(list(map(max, axes)))


def rounded(values: Iterable[float], digits: int = 3) -> list[float]:
    return [round(value, digits) + 0.0 for value in values]


def _corners(evaluated: Any, matrix: Any) -> list[Any]:
    if evaluated.type not in SOLID_TYPES:
        return _box_corners(evaluated, matrix)
    if evaluated.type == "MESH":
        count = len(evaluated.data.vertices)
        upright = all(sum(abs(value) > 1e-6 for value in row[:3]) <= 1 for row in matrix)
        if upright or count > _MAX_EXACT_VERTICES:
            return _box_corners(evaluated, matrix) if count else []
    mesh = evaluated.to_mesh()
    try:
        if not mesh or not mesh.vertices:
            return []
        mesh.transform(matrix)
        flat = column(mesh.vertices, "co", "f", 3)
        return [[pick(flat[axis::3]) for axis in range(3)] for pick in (min, max)]
    finally:
        evaluated.to_mesh_clear()


def _box_corners(evaluated: Any, matrix: Any) -> list[Any]:
    return [matrix @ Vector(corner) for corner in evaluated.bound_box] if evaluated.type in _BOXED_TYPES else []
