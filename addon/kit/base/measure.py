"""Where objects really are, after modifiers, parents and constraints."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import bpy
from mathutils import Vector

from ...runtime.common.columns import column
from .find import some_objects

SOLID_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
_BOXED_TYPES = SOLID_TYPES | {"ARMATURE", "LATTICE", "CURVES", "POINTCLOUD", "VOLUME", "GPENCIL", "GREASEPENCIL"}
# Above this, a rotated object gets the box around its box, which is quick but loose.
_MAX_EXACT_VERTICES = 100_000
# The custom property that marks a backdrop, which is nobody's subject.
BACKDROP = "burin_backdrop"

Box = tuple[Any, Any]


def bounds(*objects: Any) -> Box:
    """The lowest and highest corner, in world space, of these objects and what they instance."""
    found = _all_corners(obj for given in objects for obj in some_objects(given))
    return enclose([corner for corners in found.values() for corner in corners] or map(_origin, found))


def boxes(objects: Iterable[Any], most_instances: int | None = None) -> dict[Any, Box]:
    """Each object's bounds. Calling bounds for each would walk all instances of the scene each time.

    If the scene has more instances than the given number, the objects that make instances are left out.
    """
    return {obj: enclose(corners or [_origin(obj)]) for obj, corners in _all_corners(objects, most_instances).items()}


def _origin(obj: Any) -> Any:
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world.translation


def _all_corners(objects: Iterable[Any], most_instances: int | None = None) -> dict[Any, list[Any]]:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    found, instancers = {}, set()
    for obj in objects:
        evaluated = obj.evaluated_get(depsgraph)
        found[obj] = _corners(evaluated, evaluated.matrix_world)
        if obj.instance_type != "NONE" or any(modifier.type == "NODES" for modifier in obj.modifiers):
            instancers.add(obj)
    if instancers and most_instances is not None and next(islice(depsgraph.object_instances, most_instances, None), 0):
        return {obj: corners for obj, corners in found.items() if obj not in instancers}
    for instance in depsgraph.object_instances if instancers else ():
        if instance.is_instance and (parent := instance.parent.original) in instancers:
            found[parent] += _box_corners(instance.object, instance.matrix_world)
    return found


def enclose(points: Iterable[Any]) -> Box:
    axes = list(zip(*points, strict=True))
    return Vector(list(map(min, axes))), Vector(list(map(max, axes)))


def millimetre() -> float:
    """In the scene's units."""
    units = bpy.context.scene.unit_settings
    return 0.001 / (units.scale_length if units.system != "NONE" else 1)


def rounded(values: Iterable[float], digits: int = 3) -> list[float]:
    return [round(value, digits) + 0.0 for value in values]


def _corners(evaluated: Any, matrix: Any) -> list[Any]:
    if evaluated.type not in SOLID_TYPES:
        return _box_corners(evaluated, matrix)
    # In Edit Mode the evaluated mesh is empty until it is converted.
    if evaluated.type == "MESH" and not evaluated.original.data.is_editmode:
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


def brief(value: Any, digits: int = 3) -> str:
    """A value in few characters."""
    if isinstance(value, float):
        return f"{round(value, digits) + 0.0:g}"
    if isinstance(value, bpy.types.bpy_struct):
        return str(getattr(value, "name", type(value).__name__))
    if isinstance(value, (str, int, type(None))) or hasattr(value, "to_dict"):
        return repr(value.to_dict() if hasattr(value, "to_dict") else value)[:80]
    return "(" + ", ".join(brief(item, digits) for item in list(value)[:16]) + ")"


def visible_solids() -> list[Any]:
    """The objects that show as surfaces."""
    return [
        obj
        for obj in bpy.context.visible_objects
        if (obj.type in SOLID_TYPES or obj.instance_collection) and obj.display_type not in ("WIRE", "BOUNDS")
    ]


def subjects(objects: list[Any]) -> list[Any]:
    """These objects with their children, or else all that is visible except floors and backdrops."""
    if objects:
        family = [member for obj in objects for member in (obj, *obj.children_recursive)]
        return [obj for obj in family if obj.type in SOLID_TYPES or obj.instance_collection] or objects
    solids = [obj for obj in visible_solids() if not obj.get(BACKDROP)]
    sizes = {obj: sorted(obj.dimensions) for obj in solids}
    bulky = [obj for obj in solids if sizes[obj][0] > 0.02 * sizes[obj][1] or obj.instance_collection]
    largest = max((sizes[obj][2] for obj in bulky), default=0)
    return [obj for obj in solids if sizes[obj][1] <= 2 * largest or sizes[obj][0] > 0.02 * sizes[obj][1]] or solids


def instancers() -> set[Any]:
    """The objects that show more than their own surface. A curve's mesh counts as its own."""
    return {
        instance.parent.original
        for instance in bpy.context.evaluated_depsgraph_get().object_instances
        if instance.is_instance and (instance.parent.type == "MESH" or not is_own_surface(instance))
    }


def is_own_surface(instance: Any) -> bool:
    parent = instance.parent
    return bool(instance.object.original == parent.original and instance.matrix_world == parent.matrix_world)
