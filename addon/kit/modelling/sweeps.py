"""A section carried along a path: tubes, cables, rails and mouldings."""

import math
from itertools import pairwise
from typing import Any, NamedTuple

import bpy
from mathutils import Matrix, Quaternion, Vector

from .finishing import finish, new_object, tilted
from .grids import carried, grid, spread, tips, weld
from .profiles import Curved, Loop, Point, circle, divided, outline, signed_area, spline

_UP = Vector((0, 0, 1)).freeze()
_STEEP = 0.9
_TURN_PER_STEP = math.radians(6)
_MAX_STEPS = 10
# A tube is stout if it is shorter than this many of its radii.
_STOUT_RADII = 15


class _Ring(NamedTuple):
    """Where a section stands. `side` and `up` are its x and y at the scale 1."""

    centre: Any
    side: Any
    up: Any
    scale: float


def sweep(
    name: str,
    points: Any,
    section: Any = 0.02,
    taper: Any = 1,
    closed: bool = False,
    round: float | None = None,
    twist: float = 0,
    caps: bool = True,
    curve: bool = False,
    at: Any = None,
    rot: Any = None,
    material: Any = None,
    parent: Any = None,
    axis: Any = None,
    wall: float | None = None,
) -> Any:
    """Carry a radius or an outline smoothly through points. With `round` it runs straight, with bends of that radius.

    `taper` is the scale at the end, or a list of scales spread along the path. The outline's y points up.
    With `curve`, a round section gives a curve object, whose points stay editable. With `wall` it is a pipe.
    """
    if wall is not None and (curve or not isinstance(section, (int, float)) or not 0 < wall < section):
        raise ValueError("a wall needs a radius as the section, a thickness between 0 and that radius, and no curve")
    rot = tilted(rot, axis)
    if isinstance(points, Loop):
        closed, round = True, round or 0
    is_fine = isinstance(points, Curved)
    points = list(points)
    path = outline(points, closed and len(points) > 2, axes=3, round=round or 0)
    if len(path) > 3 and math.dist(path[0], path[-1]) < 1e-6:
        closed, path = True, outline(points, axes=3, round=round or 0)
    scales = [1, taper] if isinstance(taper, (int, float)) else list(taper)
    is_smooth = round is None and all(len(point) < 4 for point in points)
    if curve:
        origin = Vector(path[0]) if at is None else Vector()
        data = _tube(name, [Vector(point) - origin for point in path], section, scales, closed, is_smooth)
        data.use_fill_caps = caps
        return new_object(name, data, origin if at is None else at, rot, material, parent)
    if is_smooth and not is_fine and (steps := _steps_to_smooth(path)) > 1:
        path = spline(path, closed=closed, steps=steps)
    if len(scales) > 2 or twist:
        path = divided(path, max(len(path), 4 * len(scales) - 3, int(abs(twist) / 8)), closed)
    if isinstance(section, (int, float)) and section <= 0:
        raise ValueError(f"a section cannot have the radius {section}: give more than 0, or an outline")
    shape = _round_section(section, path) if isinstance(section, (int, float)) else outline(section)
    rings = _rings([Vector(point) for point in path], scales, closed, math.radians(twist))
    if wall is not None:
        if closed:
            raise ValueError("a closed path has no end at which a wall would show: leave out wall")
        rings += [ring._replace(scale=max(0, ring.scale - wall / section)) for ring in reversed(rings)]
    flats = not isinstance(section, (int, float)) and len(shape) > 8
    mesh = _skin(name, rings, shape, closed or wall is not None, caps)
    return finish(name, mesh, at, rot, material, parent, flats=flats)


def _round_section(radius: float, path: list[Point]) -> Any:
    """Facets show on a stout pipe, but not on a cable."""
    length = sum(math.dist(start, end) for start, end in pairwise(path))
    return circle(radius, segments=32 if length < _STOUT_RADII * radius else 16)


def _steps_to_smooth(path: list[Point]) -> int:
    """Into how many steps each span is divided. A path that already bends gently, such as an arc, needs few."""
    ways = [Vector(b) - Vector(a) for a, b in pairwise(path)]
    sharpest = max((before.angle(after, 0) for before, after in pairwise(ways)), default=0)
    return max(1, min(_MAX_STEPS, int(sharpest / _TURN_PER_STEP + 0.5)))


def _tube(name: str, path: list[Any], radius: Any, scales: list[float], closed: bool, is_smooth: bool) -> Any:
    if not isinstance(radius, (int, float)):
        raise ValueError("a curve takes a radius as its section: give one, or leave out curve=True")
    data: Any = bpy.data.curves.new(name, "CURVE")
    data.dimensions, data.bevel_depth, data.resolution_u = "3D", radius, 12 if is_smooth else 1
    line = data.splines.new("BEZIER")
    line.use_cyclic_u = closed
    line.bezier_points.add(len(path) - 1)
    for i, (point, place) in enumerate(zip(line.bezier_points, path, strict=True)):
        point.co, point.radius = place, _scale_at(scales, i / (len(path) - 1))
    set_handles(line, "AUTO" if is_smooth else "VECTOR")
    return data


def set_handles(line: Any, kind: str) -> None:
    """Setting one handle's type works out all handles anew. So they are set in bulk where Blender can."""
    points = line.bezier_points
    if bpy.app.version >= (4, 2):
        number = points[0].bl_rna.properties["handle_left_type"].enum_items[kind].value
        for side in ("handle_left_type", "handle_right_type"):
            points.foreach_set(side, [number] * len(points))
        points = points[:1]
    for point in points:
        point.handle_left_type = point.handle_right_type = kind


def _rings(path: list[Any], scales: list[float], closed: bool, twist: float) -> list[_Ring]:
    steps = [b - a for a, b in pairwise(path + path[:closed])]
    ways = [step.normalized() for step in steps]
    joints = list(pairwise(ways[-1:] + ways if closed else ways[:1] + ways + ways[-1:]))
    tangents = [(before + after).normalized() if before.dot(after) > -0.9999 else before for before, after in joints]
    sides = _sides(tangents + tangents[:closed], ways)
    if closed:  # spread what the section has turned on its way round, so that the ends meet
        twist += math.atan2(sides[-1].cross(sides[0]).dot(tangents[0]), sides[-1].dot(sides[0]))
    shares, is_even = spread(step.length for step in steps), len(set(scales)) == 1
    rings = []
    for centre, (before, after), tangent, side, share in zip(path, joints, tangents, sides, shares, strict=False):
        if twist:
            side = Quaternion(tangent, twist * share) @ side
        # A mitre is wider across the bend, so that the runs on both sides keep their thickness.
        mitre = Matrix.Scale(1 / max(0.25, before.dot(tangent)), 3, after - before if after != before else before)
        scale = scales[0] if is_even else _scale_at(scales, share)
        rings.append(_Ring(centre, mitre @ side, mitre @ side.cross(tangent), scale))
    return rings


def _skin(name: str, rings: list[_Ring], shape: list[Point], looped: bool, caps: bool) -> Any:
    if not any(ring.scale for ring in rings):
        raise ValueError("these points span no surface: give a taper with a scale above 0")
    if signed_area(shape) > 0:  # seen along the path, or else the faces would look inward
        shape = shape[:1] + shape[:0:-1]
    centres = [ring.centre[:] for ring in rings]
    sides, ups = [(ring.side * ring.scale)[:] for ring in rings], [(ring.up * ring.scale)[:] for ring in rings]
    radius = max(math.hypot(*point) for point in shape)
    way = [(*centre, radius * ring.scale) for centre, ring in zip(centres, rings, strict=True)]
    us, vs = spread(map(math.dist, shape, shape[1:] + shape[:1])), spread(map(math.dist, way, way[1:] + way[:looped]))
    mesh = grid(name, carried(shape, centres, sides, ups), us, vs, caps)
    weld(mesh, tips((i for i, ring in enumerate(rings) if abs(ring.scale) < 1e-6), len(rings), len(shape)))
    return mesh


def _sides(tangents: list[Any], ways: list[Any]) -> list[Any]:
    """Where the section's x points. It stays level if the path is never steep, and otherwise twists least."""
    level = [tangent.cross(_UP).normalized() for tangent in tangents]
    if all(abs(way.z) < _STEEP for way in ways) and all(a.dot(b) > -0.5 for a, b in pairwise(level)):
        return level
    side = next((way.cross(_UP) for way in ways if abs(way.z) < 0.9999), Vector((1, 0, 0)))
    side = (side - side.project(tangents[0])).normalized()
    sides = [side]
    for (before, after), way in zip(pairwise(tangents), ways, strict=True):
        sides.append(way.rotation_difference(after) @ (before.rotation_difference(way) @ sides[-1]))
    return sides


def _scale_at(scales: list[float], share: float) -> float:
    place = share * (len(scales) - 1)
    low = int(place)
    return scales[low] + (scales[min(low + 1, len(scales) - 1)] - scales[low]) * (place - low)
