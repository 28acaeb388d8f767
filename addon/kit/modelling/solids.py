"""Flat shapes given thickness."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import bmesh
from mathutils import Matrix, Vector, geometry

from .finishing import SHARP_ANGLE, face_outward, finish, new_draft, project_uvs, round_edges, tilted
from .profiles import Point, circle, encloses, outline, plane_order, signed_area, winds_once

Line = tuple[Point, Point]

# Joining and bevelling take time by the square of a face's corners.
_MAX_CORNERS = 150


def plane_axes(plane: str) -> Any:
    """The matrix that takes (across, up, depth) in a plane to the world."""
    return Matrix([[float(axis == wanted) for wanted in plane_order(plane)] for axis in "xyz"])


def extrude(
    name: str,
    shape: Any,
    depth: Any,
    holes: Any = (),
    bevel: float = 0,
    plane: str = "xy",
    at: Any = None,
    rot: Any = None,
    material: Any = None,
    parent: Any = None,
    axis: Any = None,
) -> Any:
    """Thicken an outline along the axis that its plane lacks, from 0 to `depth` or between a pair of depths."""
    axes = plane_axes(plane)
    near, far = (0, depth) if isinstance(depth, (int, float)) else depth
    holes = list(holes or ())
    if holes and hasattr(holes[0], "__len__") and isinstance(holes[0][0], (int, float)):
        holes = [holes]
    rim, *gaps = (circle(loop) if isinstance(loop, (int, float)) else outline(loop) for loop in (shape, *holes))
    if not gaps and winds_once(rim) and (not bevel or len(rim) <= _MAX_CORNERS):
        sheet: Any = bmesh.new()
        sheet.faces.new([sheet.verts.new((x, y, 0)) for x, y in (rim if signed_area(rim) > 0 else rim[::-1])])
    else:
        sheet = _pierced(rim, gaps)
    bevel = bevel and min(bevel, abs(far - near) / 2, _room_for_bevel(sheet))
    draft = thickened(sheet, lambda *point: axes @ Vector(point), near, far)
    if bevel:
        draft.loops.layers.uv.remove(draft.loops.layers.uv[0])  # it is still empty, and would only cost time
        round_edges(draft, bevel, segments=4, clamp=False)
        draft.loops.layers.uv.new("UVMap")
    project_uvs(draft)
    widths = list(map(math.dist, rim, rim[1:] + rim[:1]))
    flats = bool(bevel) or (len(rim) > 8 and (bool(gaps) or max(widths) > 1.1 * min(widths)))
    return finish(name, draft, at, tilted(rot, axis), material, parent, flats=flats)


def _pierced(rim: list[Point], gaps: list[list[Point]]) -> Any:
    boxed: Any = [(gap, *((min(axis), max(axis)) for axis in zip(*gap, strict=True))) for gap in gaps]

    def is_solid(x: float, y: float) -> bool:
        near_gaps = (gap for gap, xs, ys in boxed if xs[0] < x < xs[1] and ys[0] < y < ys[1])
        return not any(encloses(gap, x, y) for gap in near_gaps) and encloses(rim, x, y)

    sheet = filled([line for loop in (rim, *gaps) for line in pairwise(loop + loop[:1])], is_solid)
    merge_faces(sheet)
    return sheet


def filled(lines: list[Line], is_solid: Callable[[float, float], bool]) -> Any:
    """A sheet of triangles over the solid areas between lines, which may cross."""
    points = [Vector(point) for line in lines for point in line]
    size = max(max(axis) - min(axis) for axis in zip(*points, strict=True))
    edges = [(i, i + 1) for i in range(0, len(points), 2)]
    found: Any = geometry.delaunay_2d_cdt([point / size for point in points], edges, [], 0, 1e-5, True)
    sheet = bmesh.new()
    vertices = [sheet.verts.new((point * size).to_3d()) for point in found[0]]
    borders = {frozenset(edge) for edge, sources in zip(found[1], found[4], strict=True) if sources}
    for area in _areas(found[2], borders):
        triangles = [[vertices[i] for i in triangle] for triangle in area]
        a, b, c = max(([vertex.co for vertex in one] for one in triangles), key=lambda one: geometry.area_tri(*one))
        for triangle in triangles if is_solid(*((a + b + c) / 3).xy) else ():
            sheet.faces.new(triangle)
    if not sheet.faces:
        raise ValueError("the outline encloses no area: give points around a shape, with holes smaller than it")
    bmesh.ops.delete(sheet, geom=[vertex for vertex in vertices if not vertex.link_faces], context="VERTS")
    sheet.normal_update()
    return sheet


def _areas(triangles: list[Any], borders: set[frozenset[int]]) -> Iterator[list[Any]]:
    """The groups of triangles that no border divides. One test tells whether a whole group is solid."""
    beside = {(a, b): index for index, one in enumerate(triangles) for a, b in pairwise([*one, one[0]])}
    seen = set()
    for start in range(len(triangles)):
        if start in seen:
            continue
        area = [start]
        seen.add(start)
        for index in area:  # which grows meanwhile
            for a, b in pairwise([*triangles[index], triangles[index][0]]):
                other = beside.get((b, a))
                if other is not None and other not in seen and frozenset((a, b)) not in borders:
                    seen.add(other)
                    area.append(other)
        yield [triangles[index] for index in sorted(area)]


def merge_faces(sheet: Any) -> None:
    """Join the triangles of a flat sheet into a few large faces."""
    # The longest edges go first. Those that stay meet the outline squarely, and leave room for a bevel.
    for edge in sorted((edge for edge in sheet.edges if edge.is_manifold), key=lambda edge: -edge.calc_length()):
        small, large = sorted(edge.link_faces, key=lambda face: len(face.verts))
        is_small_enough = len(small.verts) + len(large.verts) <= _MAX_CORNERS
        if is_small_enough and sum(large in vertex.link_faces[:] for vertex in small.verts) == 2:
            bmesh.utils.face_join((small, large))  # type: ignore[arg-type]  # the stubs take one face


def _room_for_bevel(sheet: Any) -> float:
    """How far the rim can move inward before one of its edges shrinks to nothing."""
    ahead = {
        loop.vert: loop.link_loop_next.vert for face in sheet.faces for loop in face.loops if loop.edge.is_boundary
    }
    shrinking = dict.fromkeys(ahead, 0.0)
    for before, vertex in ahead.items():
        turn = (ahead[vertex].co - vertex.co).xy.angle_signed((vertex.co - before.co).xy, 0)
        shrinking[vertex] = max(1.0, math.tan(turn / 2)) if abs(turn) > SHARP_ANGLE else math.tan(turn / 2)
    rates = ((shrinking[a] + shrinking[b]) / (a.co - b.co).length for a, b in ahead.items())
    return float(0.95 / max(rates))


def thickened(sheet: Any, place: Callable[[float, float, float], Any], near: float, far: float) -> Any:
    """The solid between two depths of a sheet, which is used up. Equal depths leave one surface."""
    draft = new_draft()
    front = {vertex: draft.verts.new(place(vertex.co.x, vertex.co.y, far)) for vertex in sheet.verts}
    for face in sheet.faces:
        draft.faces.new([front[vertex] for vertex in face.verts])
    if near != far:
        back = {vertex: draft.verts.new(place(vertex.co.x, vertex.co.y, near)) for vertex in sheet.verts}
        for face in sheet.faces:
            draft.faces.new([back[vertex] for vertex in face.verts][::-1])
            for loop in face.loops:
                if loop.edge.is_boundary:
                    a, b = loop.vert, loop.link_loop_next.vert
                    draft.faces.new((back[a], back[b], front[b], front[a]))
        face_outward(draft)
    sheet.free()
    return draft
