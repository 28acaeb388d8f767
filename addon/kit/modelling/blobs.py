"""Organic forms: balls and limbs that melt into each other."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from mathutils import Vector

from ..placement.space import triple
from .finishing import finish, new_draft, project_uvs, tilted
from .isosurface import surface

_MAX_FACES = 40_000
_USAGE = "give (point, radius), (point, (rx, ry, rz)) or (point, point, radius, end radius)"


class _Part(NamedTuple):
    distance: Callable[[Any], float]
    middle: Any
    radius: float  # negative if it carves
    area: float


def blob(
    name: str,
    parts: Any,
    blend: float | None = None,
    detail: float = 1,
    at: Any = None,
    rot: Any = None,
    material: Any = None,
    parent: Any = None,
    axis: Any = None,
) -> Any:
    """One skin of quads over balls and limbs. `blend` is the width of the joins, and a negative radius carves."""
    shapes = sorted(map(_part, parts), key=lambda part: -part.radius)
    solid = [part for part in shapes if part.radius > 0]
    if not solid or detail <= 0:
        raise ValueError(f"a blob needs a part with a radius above 0, and a detail above 0: {_USAGE}")
    area, thinnest = sum(part.area for part in solid), min(abs(part.radius) for part in shapes)
    cell = max(min(thinnest / 2, math.sqrt(area / 4000)) / detail, math.sqrt(area / _MAX_FACES))
    if thinnest < cell * 0.9:
        raise ValueError(f"a radius of {thinnest:g} is too fine for this blob: make parts under {cell:.2g} separately")
    widths = [max(abs(part.radius) * 0.7 if blend is None else blend, cell / 2) for part in shapes]
    field = _field(list(zip(shapes, widths, strict=True)), cell)
    points, quads = surface(field, [part.middle[:] for part in shapes], cell)
    if not quads:
        raise ValueError("the negative parts carve away the whole blob: make them smaller")
    draft = new_draft()
    vertices = [draft.verts.new(point) for point in points]
    for quad in quads:
        draft.faces.new([vertices[i] for i in quad])
    project_uvs(draft)
    return finish(name, draft, at, tilted(rot, axis), material, parent, sharp_angle=math.pi)


def _part(given: Any) -> _Part:
    if not hasattr(given, "__len__") or not 2 <= len(given) <= 4 or isinstance(given[0], (int, float)):
        raise ValueError(f"{given!r:.60} is not a part of a blob: {_USAGE}")
    start = triple(given[0], "a part's point")
    if len(given) > 2:
        return _limb(start, triple(given[1], "a limb's end"), given[2], given[-1])
    if isinstance(given[1], (int, float)):
        return _limb(start, start, given[1], given[1])
    return _ellipsoid(start, triple(given[1], "a part's radii"))


def _limb(start: Any, end: Any, first: float, last: float) -> _Part:
    radius, first, last = max(first, last, key=abs), abs(first), abs(last)
    axis = end - start
    inverse = axis / axis.length_squared if axis.length_squared else axis

    def distance(point: Any) -> float:
        offset = point - start
        share = min(1.0, max(0.0, offset.dot(inverse)))
        return float((offset - axis * share).length - first - (last - first) * share)

    def distance_to_ball(point: Any) -> float:
        return float((point - start).length - first)

    area = math.pi * (first + last) * axis.length + math.tau * (first**2 + last**2)
    return _Part(distance if axis.length else distance_to_ball, start if first >= last else end, radius, area)


def _ellipsoid(centre: Any, radii: Any) -> _Part:
    x, y, z = (abs(radius) or 1e-9 for radius in radii)
    inverse, thinnest = Vector((1 / x, 1 / y, 1 / z)), min(x, y, z)

    def distance(point: Any) -> float:
        scaled = (point - centre) * inverse
        slope = (scaled * inverse).length
        return float(scaled.length * (scaled.length - 1) / slope) if slope else -thinnest

    return _Part(distance, centre, math.copysign(thinnest, min(radii)), 4 * math.pi * (x * y + y * z + x * z) / 3)


def _field(parts: list[tuple[_Part, float]], cell: float) -> Callable[[Any], float]:
    """The distance to the blended surface, negative inside. Each block of space looks only at the parts near it."""
    block = cell * 6
    reach = 2 * max(width for _, width in parts) + 2 * block
    nearby: dict[Any, list[tuple[_Part, float]]] = {}

    def field(place: Any) -> float:
        point, key = Vector(place), (place[0] // block, place[1] // block, place[2] // block)
        if key not in nearby:
            middle = (Vector(key) + Vector((0.5, 0.5, 0.5))) * block
            nearby[key] = [(part, width) for part, width in parts if part.distance(middle) < reach]
        total = 2 * reach
        for part, width in nearby[key]:
            sign, distance = (1 if part.radius > 0 else -1), part.distance(point)
            if distance - width >= sign * total:  # too far off to count
                continue
            overlap = max(0, width - abs(sign * total - distance))
            total = sign * (min(sign * total, distance) - overlap * overlap / (4 * width))
        return total

    return field
