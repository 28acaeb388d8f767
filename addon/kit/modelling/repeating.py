"""Copies in rows, grids and rings, and along paths."""

import bisect
import itertools
import math
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..placement import space
from ..placement.carrying import carry, get_ready
from ..placement.space import direction, family, is_object, objects, roots, triple, world
from ..placement.surfaces import centre, extent, shown_mesh
from .copies import check_count, copier
from .profiles import Loop


def repeat(
    obj: Any,
    count: Any,
    step: Any = None,
    around: Any = None,
    along: Any = None,
    axis: Any = "z",
    angle: float = 360.0,
    start: float = 0.0,
) -> list[Any]:
    """Make the object one of `count` that share their data, and return them all.

    With `step`, a count such as (4, 3) makes a grid. With `around` as well, `step` makes a spiral.
    A ring begins `start` degrees further on than the object stands.
    """
    if step is None and around is None and along is None:
        raise ValueError("say how to repeat it: give step=(x, y, z), around=a point or object, or along=a path")
    if start and (around is None or along is not None or not isinstance(count, (int, float))):
        raise ValueError("start is the first angle of a ring: give it with around= and one count")
    sources = roots(obj)
    moves_first = along is not None or bool(start)
    if moves_first:
        get_ready(sources)
    check_count(count if isinstance(count, (int, float)) else math.prod(count), family(sources))
    step = Vector((step or 0, 0, 0) if step is None or isinstance(step, (int, float)) else step).to_3d()
    if not isinstance(count, (int, float)):
        cells = itertools.product(*(range(int(number)) for number in reversed(count)))
        moves = [Matrix.Translation(Vector((*reversed(cell), 0, 0)[:3]) * step) for cell in cells]
    elif along is not None:
        low, high = extent(family(sources))
        anchor = Vector((*((low + high) / 2).xy, low.z))
        moves = [frame @ Matrix.Translation(-anchor) for frame in _frames_along(along, int(count))]
    else:
        moves = [Matrix.Translation(step * index) for index in range(int(count))]
        if around is not None:
            pivot = triple(around, "around") if isinstance(around, (int, float)) else centre(around)
            each = math.radians(angle) / (count if abs(angle) == 360 else max(1, count - 1))
            angles = (math.radians(start) + each * index for index in range(int(count)))
            turns = (Matrix.Rotation(one, 4, direction(axis)) for one in angles)
            moves = [move @ space.about(pivot, one) for move, one in zip(moves, turns, strict=True)]
    made = []
    for source in sources:
        make = copier(source)
        made += [source] + [make(move) for move in moves[1:]]
        if moves_first:
            carry(source, world(source), moves[0])
    return made


def _frames_along(path: Any, count: int) -> list[Any]:
    """Evenly spaced, upright frames whose X runs along the path."""
    corners = _curve_points(objects(path)[0]) if is_object(path) else [Vector(point).to_3d() for point in path]
    if isinstance(path, Loop):
        corners += corners[:1]
    legs = [(p, q) for p, q in itertools.pairwise(corners) if (q - p).length > 1e-9]
    if not legs:
        raise ValueError("the path has no length: give two or more different points, or a curve")
    ends = list(itertools.accumulate((q - p).length for p, q in legs))
    is_closed = (corners[0] - corners[-1]).length < 1e-6
    frames = []
    for index in range(count):
        distance = ends[-1] * index / (count if is_closed else max(1, count - 1))
        leg = min(bisect.bisect_left(ends, distance), len(legs) - 1)
        start, end = legs[leg]
        heading = (end - start).normalized()
        spot = end - heading * (ends[leg] - distance)
        frames.append(Matrix.Translation(spot) @ Matrix.Rotation(math.atan2(heading.y, heading.x), 4, "Z"))
    return frames


def _curve_points(curve: Any) -> list[Any]:
    """The centre line of a curve's first spline, whatever its thickness."""
    if curve.type != "CURVE" or not curve.data.splines:
        raise ValueError(
            f"{curve.name} is no curve: give a list of points. For a sweep, give kit.spline(its points), "
            "or make it with curve=True"
        )
    data = curve.data.copy()
    data.bevel_mode, data.bevel_depth, data.extrude, data.dimensions = "ROUND", 0, 0, "3D"
    for spline in data.splines[1:]:
        data.splines.remove(spline)
    bare = bpy.data.objects.new("Path", data)
    try:
        with shown_mesh(bare) as mesh:
            matrix = world(curve)
            found = [matrix @ vertex.co for vertex in mesh.vertices]
        return found + found[:1] if data.splines[0].use_cyclic_u else found
    finally:
        bpy.data.objects.remove(bare)
        bpy.data.curves.remove(data)
