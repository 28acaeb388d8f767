"""The inner side of a turned wall. Nothing here needs Blender."""

import math
from itertools import pairwise

Point = tuple[float, ...]
Stretch = tuple[Point, Point]

_MOST_CHECKED = 64
_ON_AXIS = 1e-7


def swept_volume(profile: list[Point]) -> float:
    """In proportion to the volume that a line of (radius, z) encloses when it turns. Positive if it runs upward."""
    return sum((a[0] ** 2 + a[0] * b[0] + b[0] ** 2) * (b[1] - a[1]) for a, b in pairwise(profile))


def hollowed(profile: list[Point], wall: float) -> list[Point]:
    """A profile and the way back along its inside. Where it is too narrow for a hollow, as in a stem, it is solid."""
    if wall <= 0:
        raise ValueError(f"a wall cannot be {wall} thick: give more than 0, or leave it out")
    inward = math.copysign(wall, swept_volume(profile))
    # An end on the axis goes on in its mirror image, so the inside meets the axis too.
    before = [(-profile[1][0], profile[1][1])] if profile[0][0] < _ON_AXIS else []
    after = [(-profile[-2][0], profile[-2][1])] if profile[-1][0] < _ON_AXIS else []
    inside = _clipped(_joined([_beside(a, b, inward) for a, b in pairwise(before + profile + after)]))
    checked = [point for point in inside[:: 1 + len(inside) // _MOST_CHECKED] if point[0] > _ON_AXIS]
    if not checked or any(_distance(point, a, b) < 0.7 * wall for point in checked for a, b in pairwise(profile)):
        raise ValueError(f"a wall of {wall:g} does not fit in this profile: give a thinner one, or draw the inside")
    return profile + inside[::-1]


def _beside(a: Point, b: Point, distance: float) -> Stretch:
    share = distance / math.dist(a, b)
    x, y = (a[1] - b[1]) * share, (b[0] - a[0]) * share
    return (a[0] + x, a[1] + y), (b[0] + x, b[1] + y)


def _joined(stretches: list[Stretch]) -> list[Point]:
    """One line along the stretches. Those that would run backward, as in a tight corner, are left out."""
    while len(stretches) > 1:
        points = [stretches[0][0], *(_meeting(*pair) for pair in pairwise(stretches)), stretches[-1][1]]
        kept = [old for old, new in zip(stretches, pairwise(points), strict=True) if _dot(old, new) > 0]
        if len(kept) == len(stretches):
            return points
        stretches = kept
    return [point for stretch in stretches for point in stretch]


def _dot(first: Stretch, second: Stretch) -> float:
    return sum((b - a) * (d - c) for a, b, c, d in zip(*first, *second, strict=True))


def _meeting(first: Stretch, second: Stretch) -> Point:
    ((ax, ay), (bx, by)), ((cx, cy), (dx, dy)) = first, second
    cross = (bx - ax) * (dy - cy) - (by - ay) * (dx - cx)
    if abs(cross) < 1e-6 * math.dist(*first) * math.dist(*second):
        return first[1]
    share = ((cx - ax) * (dy - cy) - (cy - ay) * (dx - cx)) / cross
    return ax + (bx - ax) * share, ay + (by - ay) * share


def _clipped(line: list[Point]) -> list[Point]:
    """The parts of a line that do not cross the axis."""
    kept = [point for point in line[:1] if point[0] > -_ON_AXIS]
    for a, b in pairwise(line):
        if min(a[0], b[0]) <= -_ON_AXIS and max(a[0], b[0]) > _ON_AXIS:
            kept.append((0, a[1] + (b[1] - a[1]) * a[0] / (a[0] - b[0])))
        if b[0] > -_ON_AXIS:
            kept.append(b)
    return kept


def _distance(point: Point, a: Point, b: Point) -> float:
    share = max(0, min(1, _dot((a, point), (a, b)) / _dot((a, b), (a, b))))
    return math.dist(point, (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share))
