"""Quads over the surface where a field is zero, by the method of surface nets. Nothing here needs Blender."""

from collections.abc import Callable
from functools import cache
from itertools import product

Point = tuple[float, ...]
Cell = tuple[int, ...]

_CORNERS = list(product((0, 1), repeat=3))
_BITS = (4, 2, 1)  # what a step along each axis adds to a corner's index
_EDGES = [(low, low + bit, axis) for axis, bit in enumerate(_BITS) for low in range(8) if not low & bit]


def surface(field: Callable[[Point], float], seeds: list[Point], size: float) -> tuple[list[Point], list[list[int]]]:
    """Points and outward quads. It follows the surface from beside each seed, so the empty space costs nothing."""
    value = cache(lambda x, y, z: field((x * size, y * size, z * size)))
    waiting = []
    for seed in seeds:
        x, y, z = (round(part / size) for part in seed)
        if value(x, y, z) < 0:
            while value(x + 1, y, z) < 0:
                x += 1
            waiting.append((x, y, z))
    points: list[Point] = []
    quads: dict[tuple[int, ...], list[int]] = {}
    seen = set()
    while waiting:
        cell = x, y, z = waiting.pop()
        if cell in seen:
            continue
        seen.add(cell)
        values = [value(x + i, y + j, z + k) for i, j, k in _CORNERS]
        patches, neighbours = _crossings(tuple(corner < 0 for corner in values))
        waiting += [(x + i, y + j, z + k) for i, j, k in neighbours]
        for patch in patches:
            for low, _, axis in patch:
                i, j, k = corner = _CORNERS[low]
                slot = ((0, 3), (1, 2))[corner[axis - 2]][corner[axis - 1]]
                quad = quads.setdefault((x + i, y + j, z + k, axis), [0] * 4)
                quad[slot if values[low] < 0 else 3 - slot] = len(points)
            points.append(_point(field, cell, values, patch, size))
    return points, list(quads.values())


@cache
def _crossings(inside: tuple[bool, ...]) -> tuple[list[list[tuple[int, int, int]]], list[Cell]]:
    """The edges of a cell that each separate patch of surface crosses, and the steps to the cells it goes on in."""
    groups = list(range(8))
    for low, high, _ in _EDGES:
        if inside[low] == inside[high]:
            groups = [groups[low] if group == groups[high] else group for group in groups]
    patches: dict[frozenset[int], list[tuple[int, int, int]]] = {}
    steps = set()
    for low, high, axis in _EDGES:
        if inside[low] != inside[high]:
            patches.setdefault(frozenset((groups[low], groups[high])), []).append((low, high, axis))
            for other in {0, 1, 2} - {axis}:
                steps.add(tuple((2 * _CORNERS[low][other] - 1) * (i == other) for i in range(3)))
    return list(patches.values()), sorted(steps)


def _point(
    field: Callable[[Point], float], cell: Cell, values: list[float], patch: list[tuple[int, int, int]], size: float
) -> Point:
    """The middle of a patch's crossings, moved down the field's slope onto the surface."""
    total = [0.0, 0.0, 0.0]
    for low, high, axis in patch:
        total = [a + b for a, b in zip(total, _CORNERS[low], strict=True)]
        total[axis] += values[low] / (values[low] - values[high])
    point = tuple((start + part / len(patch)) * size for start, part in zip(cell, total, strict=True))
    slope = [0.0, 0.0, 0.0]
    for low, high, axis in _EDGES:
        slope[axis] += (values[high] - values[low]) / (4 * size)
    step = field(point) / max(0.25, sum(part * part for part in slope))
    return tuple(part - step * rise for part, rise in zip(point, slope, strict=True))
