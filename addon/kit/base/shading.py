"""Custom normals. They are stored relative to the edges around them, so changing a mesh bends them."""

from typing import Any

import bpy


def corner_normals(mesh: Any) -> list[Any]:
    if bpy.app.version >= (4, 1):
        return [corner.vector.copy() for corner in mesh.corner_normals]
    mesh.calc_normals_split()
    return [loop.normal.copy() for loop in mesh.loops]


def corners(mesh: Any) -> list[tuple[int, int]]:
    """Each corner as its face and its vertex, which stay the same when a face is turned round."""
    return [(face.index, vertex) for face in mesh.polygons for vertex in face.vertices]


def transform_mesh(mesh: Any, matrix: Any) -> None:
    """Move the points and shape keys. Faces keep looking outward, and custom normals follow the surface."""
    linear = matrix.to_3x3()
    bends = mesh.has_custom_normals and (
        linear.is_negative or not (linear * (1 / (linear.median_scale or 1))).is_orthogonal
    )
    normals = dict(zip(corners(mesh), corner_normals(mesh), strict=True)) if bends else {}
    mesh.transform(matrix, shape_keys=True)
    if matrix.is_negative:
        mesh.flip_normals()
    if normals:
        turn = linear.inverted_safe().transposed()
        mesh.normals_split_custom_set([(turn @ normals[corner]).normalized() for corner in corners(mesh)])
