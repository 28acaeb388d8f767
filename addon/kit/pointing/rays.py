"""Casting a stroke's hundreds of rays. Blender visits every object for each, which takes seconds in a crowded scene."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import bpy
from mathutils import Vector

from .outlines import Outline

# Up to this many objects, Blender's own way is quick enough.
_FEW_OBJECTS = 500
_WITHOUT_SURFACE = {"EMPTY", "CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER", "ARMATURE", "LATTICE"}


class Surface(NamedTuple):
    """Where a ray meets an object, in world space. The matrix is that of the instance, if it is one."""

    point: Any
    normal: Any
    object: Any
    matrix: Any


# Takes a ray's origin, heading and length.
Caster = Callable[[Any, Any, float], Surface | None]


def into_scene(origin: Any, heading: Any, distance: float) -> Surface | None:
    found: Any = bpy.context.scene.ray_cast(bpy.context.evaluated_depsgraph_get(), origin, heading, distance=distance)
    is_hit, point, normal, _, obj, matrix = found
    return Surface(point, normal, obj.original, matrix) if is_hit else None


def caster_for(outline: Outline) -> Caster:
    """In a crowded scene, one that tries only the meshes behind the outline."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    if len(depsgraph.objects) <= _FEW_OBJECTS:
        return into_scene
    meshes = []
    for instance in depsgraph.object_instances:
        obj: Any = instance.object
        if obj.type in _WITHOUT_SURFACE or not outline.may_cover(*_sphere_around(obj, instance.matrix_world)):
            continue
        if instance.is_instance or obj.type != "MESH" or obj.original.data.is_editmode:
            return into_scene  # only the scene can cast rays at these
        meshes.append((obj.original.evaluated_get(depsgraph), obj.matrix_world.inverted_safe()))
    # Python takes a few times as long for each object as Blender does.
    return functools.partial(_into_meshes, meshes) if 4 * len(meshes) < len(depsgraph.objects) else into_scene


def _sphere_around(obj: Any, matrix: Any) -> tuple[Any, float]:
    box = obj.bound_box
    low, high = Vector(box[0]), Vector(box[6])
    return matrix @ ((low + high) / 2), (high - low).length / 2 * matrix.to_scale().length


def _into_meshes(meshes: list[tuple[Any, Any]], origin: Any, heading: Any, distance: float) -> Surface | None:
    nearest = None
    for obj, inward in meshes:
        is_hit, point, normal, _ = obj.ray_cast(inward @ origin, inward.to_3x3() @ heading)
        if is_hit and (reach := (obj.matrix_world @ point - origin).length) < distance:
            outward = (inward.to_3x3().transposed() @ normal).normalized()
            nearest, distance = Surface(obj.matrix_world @ point, outward, obj.original, obj.matrix_world), reach
    return nearest
