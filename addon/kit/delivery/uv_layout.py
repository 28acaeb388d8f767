"""Measuring a UV map, and making one in which every face has a place of its own."""

import math
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...runtime.common.columns import column
from ..base.borrow import Borrowed
from .reshaping import temporary

_SCAN_LINES = 512
_TOLERATED = 0.001  # of the area: rounding, and slivers
_MARGIN = 0.005
_ATTEMPTS = 3


def numbers(collection: Any, name: str, code: str, width: int = 1) -> Any:
    values = np.frombuffer(column(collection, name, code, width), code)
    return values.reshape(-1, width) if width > 1 else values


def read(layer: Any) -> Any:
    return numbers(layer.data, "uv", "f", 2)


def faces_in(mesh: Any, slots: set[int] | None) -> Any:
    """For each face, whether it is in one of the slots. None stands for all slots."""
    indices = numbers(mesh.polygons, "material_index", "i").clip(0, max(0, len(mesh.materials) - 1))
    return np.ones(len(indices), bool) if slots is None else np.isin(indices, list(slots))


def corners_in(mesh: Any, slots: set[int] | None) -> Any:
    return np.repeat(faces_in(mesh, slots), numbers(mesh.polygons, "loop_total", "i"))


def _triangles(mesh: Any, layer: Any, slots: set[int] | None) -> tuple[Any, Any, Any]:
    """The UVs, the face and the real area of each triangle."""
    mesh.calc_loop_triangles()
    faces = numbers(mesh.loop_triangles, "polygon_index", "i")
    wanted = faces_in(mesh, slots)[faces]
    points = read(layer)[numbers(mesh.loop_triangles, "loops", "i", 3)[wanted]].astype(float)
    return points, faces[wanted], numbers(mesh.loop_triangles, "area", "f")[wanted]


def is_fit(mesh: Any, layer: Any, slots: set[int] | None = None, least_use: float = 0.0) -> bool:
    """Whether each face has a place of its own inside the image, and together they use this much of it."""
    if layer is None:
        return False
    points, _, real_areas = _triangles(mesh, layer, slots)
    if not len(points):
        return True
    if not (points.min() > -1e-4 and points.max() < 1 + 1e-4):
        return False
    first, second = points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]
    areas = np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]) / 2
    if not least_use < areas.sum() < 1.001:
        return False
    is_squashed = areas * real_areas.sum() < 0.001 * real_areas * areas.sum()
    if real_areas[is_squashed].sum() > _TOLERATED * real_areas.sum():
        return False
    return bool(_overlaps(points).sum() <= _TOLERATED * areas.sum())


def _overlaps(points: Any) -> Any:
    """The area that each triangle shares with those to its left, measured along horizontal lines."""
    heights = points[:, :, 1] * _SCAN_LINES - 0.4871  # an odd offset keeps the lines off a regular layout's edges
    first = np.ceil(heights.min(1)).astype(int)
    counts = np.ceil(heights.max(1)).astype(int) - first
    owners = np.repeat(np.arange(len(points)), counts)
    lines = first[owners] + np.arange(len(owners)) - np.repeat(counts.cumsum() - counts, counts)
    x, y = points[owners, :, 0], heights[owners] - lines[:, None]
    next_x, next_y = np.roll(x, 1, 1), np.roll(y, 1, 1)
    crosses = (y <= 0) != (next_y <= 0)
    # All lines are laid end to end, so that one sort orders them.
    places = x + (next_x - x) * y / np.where(crosses, y - next_y, 1) + 2 * lines[:, None]
    starts, ends = np.where(crosses, places, np.inf).min(1), np.where(crosses, places, -np.inf).max(1)
    order = starts.argsort()
    starts, ends = starts[order], ends[order]
    shared = (np.minimum(np.maximum.accumulate(ends)[:-1], ends[1:]) - starts[1:]).clip(0)
    return np.bincount(owners[order][1:], shared, len(points)) / _SCAN_LINES


def project(obj: Any, slots: set[int] | None = None) -> Any:
    """New UVs for each corner of the mesh. The operator works on a copy, so the mesh's selection is left alone."""
    with Borrowed() as borrowed:
        mesh = borrowed.add(bpy.data.meshes, _bare_copy(obj, slots))
        stand_in = temporary(bpy.data.objects.new("Unwrapping", mesh), borrowed)
        _select_only(stand_in, borrowed)
        for _ in range(_ATTEMPTS):
            bpy.ops.object.mode_set(mode="EDIT")
            try:
                bpy.ops.mesh.select_all(action="SELECT")
                bpy.ops.uv.smart_project(
                    angle_limit=math.radians(66), margin_method="ADD", island_margin=_MARGIN, correct_aspect=False
                )
            finally:
                bpy.ops.object.mode_set(mode="OBJECT")
            if is_fit(mesh, mesh.uv_layers[0]):
                break
            _detach_overlapping(mesh)
        result = np.zeros((len(obj.data.loops), 2), "f")
        result[corners_in(obj.data, slots)] = read(mesh.uv_layers[0])
        return result


def _bare_copy(obj: Any, slots: set[int] | None) -> Any:
    """The faces alone, in their real proportions, and about as large as the image, so that the margin holds."""
    source, wanted = obj.data, faces_in(obj.data, slots)
    points = numbers(source.vertices, "co", "f", 3) * np.abs(obj.matrix_world.to_scale()).clip(1e-6)
    # Importers split faces apart, which would make an island of each.
    points, welded = np.unique(points, axis=0, return_inverse=True)
    welded = welded.ravel().tolist()
    points, faces = points.tolist(), []
    for face in (face for face, is_wanted in zip(source.polygons, wanted, strict=True) if is_wanted):
        corners = [welded[index] for index in face.vertices]
        if len(set(corners)) < len(corners):
            points += [points[index] for index in corners]
            corners = list(range(len(points) - len(corners), len(points)))
        faces.append(corners)
    mesh: Any = bpy.data.meshes.new("Unwrapping")
    mesh.from_pydata(points, [], faces)
    mesh.transform(Matrix.Scale(math.sqrt(0.5 / (numbers(mesh.polygons, "area", "f").sum() or 1)), 4))
    mesh.uv_layers.new()
    return mesh


def _select_only(obj: Any, borrowed: Borrowed) -> None:
    objects = bpy.context.view_layer.objects
    borrowed.callback(setattr, objects, "active", objects.active)
    for other in list(objects.selected):
        other.select_set(False)
        borrowed.callback(other.select_set, True)
    obj.select_set(True)
    objects.active = obj
    borrowed.enter_context(bpy.context.temp_override(active_object=obj, object=obj))


def _detach_overlapping(mesh: Any) -> None:
    """A projection lays the turns of a spiral on each other. Faces that are cut loose become islands."""
    points, faces, _ = _triangles(mesh, mesh.uv_layers[0], None)
    draft: Any = bmesh.new()
    draft.from_mesh(mesh)
    draft.faces.ensure_lookup_table()
    edges = {edge for index in faces[_overlaps(points) > 1e-9] for edge in draft.faces[index].edges}
    bmesh.ops.split_edges(draft, edges=list(edges))
    draft.to_mesh(mesh)
    draft.free()
