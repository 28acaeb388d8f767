"""Outlines and paths as lists of points, which join with +. Nothing here needs Blender."""

import heapq
import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

Point = tuple[float, ...]

_DEGREES_PER_STEP = 11.25
_STEPS_PER_SPAN = 8
_SAME_PLACE = 1e-7
_PLANES = {"xy": "xyz", "xz": "xzy", "yz": "yzx"}
_PLANES_BY_VIEW = {"top": "xy", "front": "xz", "side": "yz", "z": "xy", "y": "xz", "x": "yz"}


class Loop(list[Point]):
    """Points that are known to close, so that a path or profile made of them needs no `closed`."""


class Curved(list[Point]):
    """Points that lie close enough on their curve to need no smoothing."""


def plane_order(plane: str) -> str:
    """The axes that run across, up and out of a plane."""
    name = str(plane).lower()
    if (order := _PLANES.get(_PLANES_BY_VIEW.get(name, name))) is None:
        raise ValueError(f"there is no plane {plane!r}: use xy, xz or yz")
    return order


def placed(points: Iterable[Point], at: Sequence[float], plane: str | None) -> list[Point]:
    """Flat points around `at`. In a named plane they become points in space."""
    if plane is None:
        return [(at[0] + x, at[1] + y, *at[2:]) for x, y in points]
    places = [plane_order(plane).index(axis) for axis in "xyz"]
    centre = at if len(at) > 2 else [(*at, 0)[place] for place in places]
    return [tuple(start + (x, y, 0)[place] for start, place in zip(centre, places, strict=True)) for x, y in points]


def circle(radius: Any, at: Sequence[float] = (0, 0), segments: int = 32, plane: str | None = None) -> list[Point]:
    """A circle, or an ellipse if the radius is a pair. Few segments give a regular polygon."""
    wide, high = (radius, radius) if isinstance(radius, (int, float)) else radius
    angles = (math.tau * step / segments for step in range(segments))
    return Loop(placed(((wide * math.cos(angle), high * math.sin(angle)) for angle in angles), at, plane))


def rect(
    width: float, height: float | None = None, round: float = 0, at: Sequence[float] = (0, 0), plane: str | None = None
) -> list[Point]:
    """A rectangle around `at`, with corners of the radius `round`."""
    x, y = width / 2, (width if height is None else height) / 2
    return Loop(placed(outline([(x, y, round), (-x, y, round), (-x, -y, round), (x, -y, round)]), at, plane))


def arc(
    centre: Sequence[float], radius: Any, start: Any = 0, end: float = 180, plane: str | None = None
) -> list[Point]:
    """Part of a circle, from one angle to another in degrees. Three points give the arc that passes through them."""
    if not isinstance(start, (int, float)):
        points = _arc_through(tuple(centre), tuple(radius), tuple(start))
        return placed(points, (0, 0), plane) if len(centre) == 2 else points
    wide, high = (radius, radius) if isinstance(radius, (int, float)) else radius
    angles = (math.radians(start + (end - start) * share) for share in _shares(math.radians(end - start)))
    return placed(((wide * math.cos(angle), high * math.sin(angle)) for angle in angles), centre, plane)


def spline(*points: Any, closed: bool = False, steps: int = _STEPS_PER_SPAN) -> list[Point]:
    """A smooth line through the points, which may be given as one list."""
    through = distinct([tuple(point) for point in (points[0] if len(points) == 1 else points)], closed)
    if len(through) < 3:
        return through
    # Spacing by the root of the distance keeps the line from looping where points are uneven.
    spans = [math.sqrt(math.dist(a, b)) for a, b in pairwise(through + through[:closed])]
    line = interpolated(through, spans, closed, steps)
    return Loop(line) if closed else line


def interpolated(points: list[Point], spans: list[float], closed: bool, steps: int = _STEPS_PER_SPAN) -> list[Point]:
    """A Catmull-Rom curve, on which it takes spans[i] to get from point i to the next."""
    pairs = list(pairwise(points + points[:closed]))
    chords = [_sum((1 / span, b), (-1 / span, a)) for (a, b), span in zip(pairs, spans, strict=True)]
    slopes = [mix(chords[i - 1], chords[i], spans[i - 1] / (spans[i - 1] + spans[i])) for i in range(len(pairs))]
    slopes.append(slopes[0])
    if not closed:
        slopes[0], slopes[-1] = mix(slopes[1], chords[0], 1.5), mix(slopes[-2], chords[-1], 1.5)
    line = []
    for (a, b), (leaving, arriving), span in zip(pairs, pairwise(slopes), spans, strict=True):
        for t in (step / steps for step in range(steps)):
            eased = mix(a, b, t * t * (3 - 2 * t))
            line.append(_sum((1, eased), (span * t * (1 - t) ** 2, leaving), (span * t * t * (t - 1), arriving)))
    return line if closed else line + points[-1:]


def outline(given: Any, closed: bool = True, axes: int = 2, round: float = 0) -> list[Point]:
    """Check points, and round their corners. One number more than the axes is the radius of that corner."""
    try:
        points = [tuple(map(float, point)) for point in given]
    except (TypeError, ValueError):
        points = []
    sizes = set(map(len, points))
    if not points or min(sizes) < 2 or max(sizes) > axes + 1 or not math.isfinite(sum(map(sum, points))):
        names = ", ".join("xyz"[:axes])
        raise ValueError(f"{given!r:.60} is not a list of points: give [({names}), ({names}, corner radius), …]")
    places = points if sizes == {axes} else [(*point, 0.0)[:axes] for point in points]
    radii = {place: point[axes] for place, point in zip(places, points, strict=True) if len(point) > axes}
    places = distinct(places, closed)
    if len(places) < 2 + closed:
        raise ValueError(f"{given!r:.60} has too few different points: give at least {2 + closed}")
    if not round and not radii:
        return places
    return distinct(_rounded(places, [radii.get(place, round) for place in places], closed), closed)


def _rounded(points: list[Point], radii: list[float], closed: bool) -> list[Point]:
    count = len(points)
    corners = [(points[i - 1], points[i], points[(i + 1) % count]) for i in range(count)]
    turns = [_turn(*corner) for corner in corners]
    # How far from each corner its arc begins.
    reaches = [r * math.tan(turn / 2) if 1e-3 < turn < 3.14 else 0 for r, turn in zip(radii, turns, strict=True)]
    if not closed:
        reaches[0] = reaches[-1] = 0
    line = []
    for i, (before, point, after) in enumerate(corners):
        if reaches[i] <= 0:
            line.append(point)
            continue
        back, ahead = math.dist(before, point), math.dist(point, after)
        room = min(back / (reaches[i] + reaches[i - 1]), ahead / (reaches[i] + reaches[(i + 1) % count]))
        reach = reaches[i] * min(1, room)
        first, last = mix(point, before, reach / back), mix(point, after, reach / ahead)
        centre = mix(point, mix(first, last, 0.5), 1 / math.sin(turns[i] / 2) ** 2)
        line += _swing(centre, first, last, turns[i])
    return line


def _arc_through(first: Point, middle: Point, last: Point) -> list[Point]:
    if min(math.dist(first, middle), math.dist(middle, last)) == 0 or math.sin(_turn(first, middle, last)) < 1e-6:
        return [first, middle, last]
    at_first, at_last = math.pi - _turn(middle, first, last), math.pi - _turn(first, last, middle)
    weights = [math.sin(2 * angle) for angle in (at_first, math.pi - at_first - at_last, at_last)]
    centre = _sum(*zip((weight / sum(weights) for weight in weights), (first, middle, last), strict=True))
    # The top of the arc splits it into equal halves, each less than half a turn.
    half = at_first + at_last
    foot = mix(first, last, math.dist(first, middle) * math.cos(at_first) / math.dist(first, last))
    rise = math.dist(centre, first) / math.dist(foot, middle)
    top = _sum((1, centre), (rise, middle), (-rise, foot))
    return _swing(centre, first, top, half)[:-1] + _swing(centre, top, last, half)


def _swing(centre: Point, first: Point, last: Point, angle: float) -> list[Point]:
    points = []
    for share in _shares(angle):
        a, b = math.sin((1 - share) * angle) / math.sin(angle), math.sin(share * angle) / math.sin(angle)
        points.append(_sum((a, first), (b, last), (1 - a - b, centre)))
    return points


def _shares(angle: float) -> list[float]:
    steps = max(2, math.ceil(abs(math.degrees(angle)) / _DEGREES_PER_STEP - 1e-6))
    return [step / steps for step in range(steps + 1)]


def _turn(before: Point, point: Point, after: Point) -> float:
    """By how many radians a line changes direction at a point."""
    dot = sum((b - a) * (c - b) for a, b, c in zip(before, point, after, strict=True))
    lengths = math.dist(before, point) * math.dist(point, after)
    return math.acos(max(-1, min(1, dot / lengths))) if lengths else 0


def _sum(*terms: tuple[float, Point]) -> Point:
    return tuple(map(sum, zip(*([weight * value for value in point] for weight, point in terms), strict=True)))


def mix(a: Point, b: Point, share: float) -> Point:
    return tuple(x + (y - x) * share for x, y in zip(a, b, strict=True))


def distinct(points: list[Point], closed: bool) -> list[Point]:
    """Without the repeats that come from joining lists, or from ending where one began."""
    kept = points[:1] + [b for a, b in pairwise(points) if math.dist(a, b) > _SAME_PLACE]
    return kept[:-1] if closed and len(kept) > 1 and math.dist(kept[0], kept[-1]) <= _SAME_PLACE else kept


def divided(points: list[Point], count: int, closed: bool) -> list[Point]:
    """The same line with this many points. The new ones go where the edges are longest, so every corner stays."""
    if len(points) >= count:
        return points
    edges = list(pairwise(points + points[:closed]))
    if not edges:
        return points * count
    lengths, pieces = [math.dist(*edge) for edge in edges], [1] * len(edges)
    longest = sorted((-length, i) for i, length in enumerate(lengths))
    for _ in range(count - len(points)):
        i = longest[0][1]
        pieces[i] += 1
        heapq.heapreplace(longest, (-lengths[i] / pieces[i], i))
    line = [mix(a, b, step / steps) for (a, b), steps in zip(edges, pieces, strict=True) for step in range(steps)]
    return line if closed else line + points[-1:]


def signed_area(loop: list[Point]) -> float:
    """Positive if the outline runs anticlockwise."""
    return sum(ax * by - ay * bx for (ax, ay), (bx, by) in pairwise(loop + loop[:1])) / 2


def winds_once(loop: list[Point]) -> bool:
    """Whether an outline goes once round its middle and never turns back. Then it cannot cross itself."""
    x, y = (sum(values) / len(loop) for values in zip(*loop, strict=True))
    angles = [math.atan2(py - y, px - x) for px, py in loop]
    steps = [math.remainder(b - a, math.tau) for a, b in pairwise(angles + angles[:1])]
    is_steady = min(steps) * max(steps) > 0 and max(map(abs, steps)) < 3
    return is_steady and abs(abs(sum(steps)) - math.tau) < 1


def encloses(loop: list[Point], x: float, y: float) -> bool:
    inside = False
    for (ax, ay), (bx, by) in pairwise(loop + loop[:1]):
        if (ay > y) != (by > y) and x < ax + (bx - ax) * (y - ay) / (by - ay):
            inside = not inside
    return inside
