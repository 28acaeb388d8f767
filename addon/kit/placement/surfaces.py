"""The surfaces that objects show, for measuring and for casting rays."""

import contextlib
import zlib
from collections.abc import Iterator
from typing import Any

import bmesh
import bpy
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ...runtime.common.columns import column
from ..base.measure import SOLID_TYPES, Box, bounds, enclose
from .space import family, is_object, world

# For a larger mesh, an update and the box that Blender keeps cost less than reading every vertex.
_MOST_READ_VERTICES = 10_000
_MAX_TREES = 32
# By the mesh's content, so that a loop which puts many things on one terrain builds its tree once.
_trees: dict[tuple[int, int, int], Any] = {}


def _is_plain(obj: Any) -> bool:
    """Whether the object shows its mesh in the shape that is stored."""
    if obj.type != "MESH" or obj.instance_type != "NONE":
        return False
    is_reshaped = any(modifier.type != "WEIGHTED_NORMAL" for modifier in obj.modifiers)
    return not (is_reshaped or obj.data.shape_keys or obj.data.is_editmode)


@contextlib.contextmanager
def shown_mesh(obj: Any) -> Iterator[Any]:
    """The mesh after modifiers, in the object's own space, or None."""
    if _is_plain(obj) or obj.type not in SOLID_TYPES:
        yield obj.data if obj.type == "MESH" else None
        return
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    try:
        yield evaluated.to_mesh()
    finally:
        evaluated.to_mesh_clear()


def solids(members: list[Any]) -> list[Any]:
    """Those that have a shape, without hidden helpers such as the cutters of live booleans."""
    shaped = [obj for obj in members if obj.type in SOLID_TYPES or obj.instance_collection]
    shown = [obj for obj in shaped if not obj.hide_render and obj.display_type not in ("WIRE", "BOUNDS")]
    return shown or shaped or members


def _axes(mesh: Any) -> list[Any]:
    flat = column(mesh.vertices, "co", "f", 3)
    return [flat[axis::3] for axis in range(3)]


def own_box(mesh: Any) -> Box:
    """The bounds of a mesh in its own space."""
    axes = [values.tolist() for values in _axes(mesh)]
    return Vector(list(map(min, axes))), Vector(list(map(max, axes)))


def extent(members: list[Any]) -> Box:
    """The bounds of these objects, without a scene update where they are small, plain meshes."""
    members = solids(members)
    if not all(_is_plain(obj) and obj.data.vertices for obj in members):
        return bounds(members)
    corners: list[Any] = []
    for obj in members:
        matrix = world(obj)
        if sum(abs(value) > 1e-6 for row in matrix.to_3x3() for value in row) > 3 or not matrix.determinant():
            corners += enclose((matrix @ Vector(point))[:] for point in zip(*_axes(obj.data), strict=True))
        elif len(obj.data.vertices) > _MOST_READ_VERTICES and obj.visible_get():
            box = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).bound_box
            corners += [matrix @ Vector(box[0]), matrix @ Vector(box[6])]
        else:
            corners += [matrix @ corner for corner in own_box(obj.data)]
    return enclose(corners)


def centre(given: Any) -> Any:
    """A point, or the middle of an object with its children."""
    if not is_object(given) and all(isinstance(value, (int, float)) for value in given):
        return Vector(given).to_3d()
    low, high = extent(family(given))
    return (low + high) / 2


def points(members: list[Any]) -> list[Any]:
    """The vertices in world space, or the box's corners for what has none."""
    found = []
    for obj in solids(members):
        matrix = world(obj)
        with shown_mesh(obj) as mesh:
            if mesh and mesh.vertices:
                found += [matrix @ Vector(point) for point in zip(*_axes(mesh), strict=True)]
                continue
        xs, ys, zs = zip(*bounds(obj), strict=True)
        found += [Vector((x, y, z)) for x in xs for y in ys for z in zs]
    return found


def triangles(members: list[Any]) -> tuple[list[Any], list[tuple[int, ...]]]:
    """World positions, and the corners of each triangle, wound outward."""
    positions: list[Any] = []
    corners: list[tuple[int, ...]] = []
    for obj in solids(members):
        matrix = world(obj)
        with shown_mesh(obj) as mesh:
            if mesh:
                mesh.calc_loop_triangles()
                flat = [index + len(positions) for index in column(mesh.loop_triangles, "vertices", "i", 3)]
                flat = flat[::-1] if matrix.is_negative else flat
                corners += zip(flat[::3], flat[1::3], flat[2::3], strict=True)
                positions += [matrix @ Vector(point) for point in zip(*_axes(mesh), strict=True)]
    return positions, corners


def _tree(mesh: Any) -> Any:
    key = (
        zlib.crc32(column(mesh.vertices, "co", "f", 3)),
        zlib.crc32(column(mesh.loops, "vertex_index", "i")),
        len(mesh.polygons),
    )
    if key not in _trees:
        if len(_trees) >= _MAX_TREES:
            del _trees[next(iter(_trees))]
        draft: Any = bmesh.new()
        draft.from_mesh(mesh)
        _trees[key] = BVHTree.FromBMesh(draft)
        draft.free()
    return _trees[key]


class Surface:
    """Several objects as one target for rays."""

    def __init__(self, members: list[Any]) -> None:
        self._parts = []
        for obj in solids(members):
            matrix = world(obj)
            with shown_mesh(obj) as mesh:
                if mesh and mesh.polygons:
                    self._parts.append((_tree(mesh), matrix, matrix.inverted_safe()))

    def distance(self, start: Any, heading: Any) -> float | None:
        """How far a ray goes before it hits."""
        distances = []
        for tree, matrix, inward in self._parts:
            if (hit := tree.ray_cast(inward @ start, inward.to_3x3() @ heading)[0]) is not None:
                distances.append((matrix @ hit - start).dot(heading))
        return min(distances, default=None)
