"""Carrying the shading of surfaces through an edit. The slivers that a boolean leaves would show as streaks."""

import math
from array import array
from collections.abc import Iterable, Iterator
from typing import Any

import bpy
from mathutils import Vector

from ..placement.surfaces import shown_mesh

_LAYER = "burin_normal"
_UNSEEN = math.cos(math.radians(1))


def shown(obj: Any) -> Any:
    """The normals at the corners of all faces, as flat numbers. Those of a curve or a text are left to Blender."""
    if obj.type != "MESH":
        return array("f")
    with shown_mesh(obj) as mesh:
        return of_mesh(mesh)


def of_mesh(mesh: Any) -> Any:
    numbers = array("f", bytes(12 * len(mesh.loops)))
    if bpy.app.version < (4, 1):
        mesh.calc_normals_split()
        mesh.loops.foreach_get("normal", numbers)
        mesh.free_normals_split()
    else:
        mesh.corner_normals.foreach_get("vector", numbers)
    return numbers


def _corners(draft: Any) -> Iterator[Any]:
    return (loop for face in draft.faces for loop in face.loops)


def attach(draft: Any, numbers: Any, matrix: Any = None) -> None:
    """Put normals on a draft, where edits interpolate them. The matrix is the one that moves the draft."""
    layer = draft.loops.layers.float_vector.new(_LAYER)
    turn = matrix and matrix.to_3x3().inverted_safe().transposed()
    for loop, normal in zip(
        _corners(draft), zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True), strict=False
    ):
        loop[layer] = turn @ Vector(normal) if turn else normal


def release(draft: Any, faces: Iterable[Any]) -> None:
    """Leave the normals of new faces to Blender, if the draft has any attached."""
    if layer := draft.loops.layers.float_vector.get(_LAYER):
        for face in faces:
            for loop in face.loops:
                loop[layer] = (0, 0, 0)


def detach(draft: Any) -> list[Any]:
    """Take the normals off a result. The faces that a cutter left have been turned round."""
    layers = draft.loops.layers.float_vector
    layer, normals = layers[_LAYER], []
    draft.normal_update()
    for face in draft.faces:
        own = [loop[layer].normalized() for loop in face.loops]
        normals += [-normal for normal in own] if own[0].dot(face.normal) < 0 else own
    layers.remove(layer)
    return normals


def differ(numbers: Any, wanted: list[Any]) -> bool:
    present = zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True)
    return any(normal.dot(now) < _UNSEEN and normal.length for normal, now in zip(wanted, present, strict=False))


def fix(mesh: Any, normals: list[Any]) -> None:
    if bpy.app.version < (4, 1):
        mesh.use_auto_smooth = True
    mesh.normals_split_custom_set(normals)
