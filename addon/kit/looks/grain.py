"""Coordinates that run along each part of a mesh, for wood and bark.

The shader finds an object's longest axis by itself. Only a mesh with several parts, or a slanted or bent one, needs
the attribute that is written here.
"""

import heapq
import math
import statistics
from itertools import accumulate, pairwise
from typing import Any

from mathutils import Matrix, Vector

from ...runtime.common.columns import column

ATTRIBUTE = "grain"
_MAX_VERTICES = 30_000  # A larger mesh would take seconds, and keeps its longest axis.
_SLICES = 16
_MIN_BENT_VERTICES = 16
# A part is bent if it lies this much closer to its centre line than to a straight one.
_BENT_RATIO = 0.7
# A line with a sharper turn zigzags between the corners of a straight part.
_SHARPEST_TURN = math.radians(60)

Links = dict[int, list[int]]


def follow(obj: Any) -> bool:
    """Store for each vertex how far it lies along its part, and where across it. Return whether it did."""
    mesh = obj.data
    if obj.type != "MESH" or mesh.library or mesh.is_editmode or not 0 < len(mesh.vertices) <= _MAX_VERTICES:
        return False
    stored = mesh.attributes.get(ATTRIBUTE)
    if stored and (stored.data_type, stored.domain) != ("FLOAT_VECTOR", "POINT"):
        return False
    points = [vertex.co * obj.scale for vertex in mesh.vertices]
    welded = _welded(mesh, points)
    links: Links = {index: [] for index in welded}
    ends = [welded[index] for index in column(mesh.edges, "vertices", "i", 2)]
    for first, second in zip(ends[::2], ends[1::2], strict=True):
        links[first].append(second)
        links[second].append(first)
    places: dict[int, Any] = {}
    part_count, heights = 0, _uv_heights(mesh, welded)
    for start in links:
        if start in places:
            continue
        part_count += 1
        reach = _distances(start, points, links)
        part = [points[index] for index in reach]
        axis = _long_axis(part)
        straight = _along_axis(part, axis)
        bent = _along_rings(part, [heights.get(index) for index in reach], straight)
        bent = bent or _along_bend(reach, points, links, straight)
        if len(reach) == len(links) and not bent and max(map(abs, axis)) > 0.995 and not stored:
            return False
        # Each part is cut from another place in the log. No place is zero, which stands for a missing attribute.
        shift = Vector((10 + part_count, 0.05 + part_count * 0.037 % 0.2, 0.05 + part_count * 0.083 % 0.2))
        places.update(zip(reach, (place + shift for place in bent or straight), strict=True))
    stored = stored or mesh.attributes.new(ATTRIBUTE, "FLOAT_VECTOR", "POINT")
    stored.data.foreach_set("vector", [value for index in welded for value in places[index]])
    mesh.update_tag()
    return True


def _welded(mesh: Any, points: list[Any]) -> list[int]:
    """The vertex that stands for each. Importers split faces apart; closed parts that only touch stay separate."""
    if len(mesh.loops) == 2 * len(mesh.edges):
        return list(range(len(points)))
    first_at: dict[Any, int] = {}
    return [first_at.setdefault(point.to_tuple(6), index) for index, point in enumerate(points)]


def _uv_heights(mesh: Any, welded: list[int]) -> dict[int, float]:
    """The V that most faces give each vertex, which leaves out a cap's. On a seam it is the lower one."""
    if not mesh.uv_layers.active:
        return {}
    found: dict[int, list[float]] = {}
    heights = column(mesh.uv_layers.active.data, "uv", "f", 2)[1::2]
    for index, height in zip(column(mesh.loops, "vertex_index", "i"), heights, strict=True):
        found.setdefault(welded[index], []).append(height)
    return {index: statistics.mode(sorted(values)) for index, values in found.items()}


def _distances(start: int, points: list[Any], links: Links) -> dict[int, float]:
    """Along the edges to each connected vertex, nearest first."""
    found: dict[int, float] = {}
    waiting = [(0.0, start)]
    while waiting:
        distance, index = heapq.heappop(waiting)
        if index not in found:
            found[index] = distance
            for other in links[index]:
                if other not in found:
                    heapq.heappush(waiting, (distance + (points[other] - points[index]).length, other))
    return found


def _mean(points: list[Any]) -> Any:
    return sum(points, Vector()) / len(points)


def _long_axis(part: list[Any]) -> Any:
    """The direction of the widest spread, or the nearest of X, Y and Z if the part is about as long in that one."""
    centre = _mean(part)
    offsets = list(zip(*(point - centre for point in part), strict=True))
    spread: Any = Matrix([[math.fsum(map(float.__mul__, row, other)) for other in offsets] for row in offsets])
    longest = max(range(3), key=lambda axis: spread[axis][axis])
    upright = axis = Matrix.Identity(3)[longest].copy()
    for _ in range(24):
        axis = (spread @ axis).normalized()
    return axis if axis.dot(spread @ axis) > 1.02 * spread[longest][longest] else upright


def _along_axis(part: list[Any], axis: Any) -> list[Any]:
    centre, turn = _mean(part), axis.to_track_quat("X", "Z").inverted()
    return [turn @ (point - centre) for point in part]


def _thickness(places: list[Any]) -> float:
    return float(sum(place.yz.length for place in places))


def _is_bent(places: list[Any], straight: list[Any]) -> bool:
    length = max(place.x for place in places) - min(place.x for place in places)
    return _thickness(places) < min(0.1 * length * len(places), _BENT_RATIO * _thickness(straight))


def _along_rings(part: list[Any], heights: list[Any], straight: list[Any]) -> list[Any]:
    """Places along a bent part whose V runs from ring to ring, as a sweep's does. It may be closed or have corners."""
    rings: dict[Any, list[int]] = {}
    for index, height in enumerate(heights):
        rings.setdefault(height, []).append(index)
    sizes = {len(ring) for ring in rings.values()} - {1}  # a tip is one vertex
    if None in rings or len(rings) < 3 or len(sizes) != 1 or min(sizes) < 3 or len(part) < 2 * len(rings):
        return []
    ordered = [rings[height] for height in sorted(rings)]
    places = _along_line(part, ordered, [_mean([part[index] for index in ring]) for ring in ordered])
    return places if _is_bent(places, straight) else []


def _along_bend(reach: dict[int, float], points: list[Any], links: Links, straight: list[Any]) -> list[Any]:
    """Places along the part's centre line, or none if the part is not bent."""
    if len(reach) < _MIN_BENT_VERTICES:
        return []
    from_tip = _distances(next(reversed(reach)), points, links)
    part, along = [points[index] for index in reach], [from_tip[index] for index in reach]
    # Distances along edges cut the part askew. Each round cuts it squarely to the line of the round before.
    for _ in range(3):
        low, span = min(along), max(along) - min(along) or 1.0
        slices: dict[int, list[int]] = {}
        for index, distance in enumerate(along):
            slices.setdefault(min(int((distance - low) / span * _SLICES), _SLICES - 1), []).append(index)
        if len(slices) < 3:
            return []
        ordered = [slices[number] for number in sorted(slices)]
        centres = [_mean([part[index] for index in members]) for members in ordered]
        places = _along_line(part, ordered, centres)
        along = [place.x for place in places]
    steps = [after - before for before, after in pairwise(centres)]
    if any(first.angle(second, 0) > _SHARPEST_TURN for first, second in pairwise(steps)):
        return []
    return places if _is_bent(places, straight) else []


def _along_line(part: list[Any], slices: list[list[int]], centres: list[Any]) -> list[Any]:
    """Places along the line through the slices' centres, in frames that do not twist."""
    starts = accumulate(((after - before).length for before, after in pairwise(centres)), initial=0.0)
    ways = [(after - before).normalized() for before, after in pairwise(centres)]
    places: list[Any] = [None] * len(part)
    heading: Any = Vector((1, 0, 0))
    turn = heading.rotation_difference(heading)
    for number, (members, start) in enumerate(zip(slices, starts, strict=True)):
        tangent = ways[max(number - 1, 0)] + ways[min(number, len(ways) - 1)]
        turn, heading = heading.rotation_difference(tangent) @ turn, tangent
        back = turn.inverted()
        for index in members:
            places[index] = back @ (part[index] - centres[number]) + Vector((start, 0, 0))
    return places
