"""Paths and outlines that wind or repeat about a centre. Nothing here needs Blender."""

import math
from collections.abc import Sequence

from .profiles import Curved, Loop, Point, placed, plane_order

_STEPS_PER_TURN = 32
_MAX_TURNS = 1000
_MAX_TEETH = 2000
_STEPS_PER_LOBE = 8
_STEPS_PER_FLANK = 4
_PRESSURE_ANGLE = math.radians(20)
# For the way from one tip (0) to the next (1): how far the outline stands out, from 0 to 1.
_LOBES = {
    "wave": lambda share: (1 + math.cos(share * math.tau)) / 2,
    "rib": lambda share: abs(math.cos(share * math.pi)),
    "flute": lambda share: 1 - math.sin(share * math.pi),
}
_SHAPES = ("point", "gear", *_LOBES)


def helix(
    radius: float,
    height: float,
    turns: float,
    at: Sequence[float] = (0, 0, 0),
    end: float | None = None,
    start: float = 0,
    plane: str = "xy",
) -> list[Point]:
    """A path that rises from `at` like a right-hand thread, or with negative turns a left-hand one.

    `end` is the radius at the top, and `start` the first angle in degrees. The height 0 gives a flat spiral.
    """
    if not 0 < abs(turns) <= _MAX_TURNS:
        raise ValueError(f"a helix cannot have {turns} turns: give more than 0, and at most {_MAX_TURNS}")
    order = plane_order(plane)
    hand = -1 if order == "xzy" else 1  # these three axes are a mirror image of xyz
    steps = max(2, math.ceil(abs(turns) * _STEPS_PER_TURN))
    shares = [step / steps for step in range(steps + 1)]
    growth = 0 if end is None else end - radius
    flat = [_polar(radius + growth * share, math.radians(start) + hand * math.tau * turns * share) for share in shares]
    return Curved(
        tuple(value + height * share * (axis == order[2]) for axis, value in zip("xyz", point, strict=True))
        for point, share in zip(placed(flat, at, plane), shares, strict=True)
    )


def star(
    count: int,
    radius: float,
    inner: float | None = None,
    shape: str = "point",
    at: Sequence[float] = (0, 0),
    plane: str | None = None,
) -> list[Point]:
    """An outline that goes `count` times out to the radius and in to `inner`. The first tip points along X."""
    if shape not in _SHAPES:
        raise ValueError(f"a star has no shape {shape!r}: use {', '.join(_SHAPES)}")
    if count != int(count) or not 3 <= count <= _MAX_TEETH:
        raise ValueError(f"a star cannot have {count} tips: give a whole number from 3 to {_MAX_TEETH}")
    if inner is None:  # a gear's is that of standard teeth
        inner = radius * {"point": 0.5, "gear": (count - 2.5) / (count + 2)}.get(shape, count / (count + 2))
    if not 0 < inner < radius:
        raise ValueError(f"the inner radius cannot be {inner}: give one between 0 and the radius, {radius}")
    pitch = math.tau / count
    if shape == "gear":
        lobe = _tooth(pitch, radius, inner)
    elif shape == "point":
        lobe = [(radius, 0), (inner, pitch / 2)]
    else:
        shares = (step / _STEPS_PER_LOBE for step in range(_STEPS_PER_LOBE))
        lobe = [(inner + (radius - inner) * _LOBES[shape](share), share * pitch) for share in shares]
    points = (_polar(reach, angle + tip * pitch) for tip in range(int(count)) for reach, angle in lobe)
    return Loop(placed(points, at, plane))


def _tooth(pitch: float, radius: float, inner: float) -> list[tuple[float, float]]:
    """The radii and angles of one involute tooth, which is as wide as its gap where two gears roll on each other."""
    rolling = radius - (radius - inner) / 2.25
    base = rolling * math.cos(_PRESSURE_ANGLE)

    def half_width(reach: float) -> float:
        slant = math.acos(min(1, base / reach))
        angle = pitch / 4 + (math.tan(_PRESSURE_ANGLE) - _PRESSURE_ANGLE) - (math.tan(slant) - slant)
        return min(0.46 * pitch, max(0.04 * pitch, angle))  # teeth of any depth keep a tip and a gap

    foot = max(base, inner)
    reaches = [inner] * (inner < foot)
    reaches += [foot + (radius - foot) * step / _STEPS_PER_FLANK for step in range(_STEPS_PER_FLANK + 1)]
    flank = [(reach, half_width(reach)) for reach in reaches]
    return [(reach, -angle) for reach, angle in flank] + flank[::-1]


def _polar(radius: float, angle: float) -> Point:
    return radius * math.cos(angle), radius * math.sin(angle)
