"""Quads over the surface where a field is zero, by the method of surface nets. Nothing here needs Blender."""

from collections.abc import Callable
from functools import cache
from itertools import product

Point = tuple[float, ...]
Cell = tuple[int, ...]

_CORNERS = list(product((0, 1), repeat=3))
_BITS = (4, 2, 1)  # what a step along each axis adds to a corner's index
_EDGES = [(low, low + bit, axis) for axis, bit in enumerate(_BITS) for low in range(8) if not low & bit]
_SIDES = {
    tuple(way * (other == axis) for other in range(3)): [i for i in range(8) if _CORNERS[i][axis] == (way > 0)]
    for axis in range(3)
    for way in (-1, 1)
}


def surface(field: Callable[[Point], float], seeds: list[Point], size: float) -> tuple[list[Point], list[list[int]]]:
    """Points and outward quads: a point in each cell that the surface passes, and a quad around each crossed edge."""
    points: list[Point] = []
    quads: dict[tuple[int, ...], list[int]] = {}
    for cell, values in _cells(field, seeds, size).items():
        crossed = [(low, high, axis) for low, high, axis in _EDGES if (values[low] < 0) != (values[high] < 0)]
        for low, _, axis in crossed:
            corner = _CORNERS[low]
            slot = ((0, 3), (1, 2))[corner[axis - 2]][corner[axis - 1]]
            quad = quads.setdefault((*_step(cell, corner), axis), [0] * 4)
            quad[slot if values[low] < 0 else 3 - slot] = len(points)
        if crossed:
            points.append(_point(field, cell, values, crossed, size))
    return points, list(quads.values())


def _cells(field: Callable[[Point], float], seeds: list[Point], size: float) -> dict[Cell, list[float]]:
    """The values at the corners of cells. It follows the surface from beside each seed, so empty space is free."""
    known: dict[Cell, float] = {}

    def value(corner: Cell) -> float:
        if corner not in known:
            known[corner] = field((corner[0] * size, corner[1] * size, corner[2] * size))
        return known[corner]

    waiting = []
    for seed in seeds:
        cell = tuple(round(part / size) for part in seed)
        while value(cell) < 0 and value(_step(cell, (1, 0, 0))) < 0:
            cell = _step(cell, (1, 0, 0))
        waiting.append(cell)
    cells: dict[Cell, list[float]] = {}
    while waiting:
        if (cell := waiting.pop()) in cells:
            continue
        values = cells[cell] = [value(_step(cell, corner)) for corner in _CORNERS]
        inside = tuple(each < 0 for each in values)
        waiting += [_step(cell, way) for way in _ways_on(inside)]
        if _is_pinched(inside):  # fill the nearest corner, and look again at the cells around it
            nearest = _step(cell, _CORNERS[values.index(min(each for each in values if each >= 0))])
            known[nearest] = -size / 10
            for around in (_step(nearest, (-i, -j, -k)) for i, j, k in _CORNERS):
                cells.pop(around, None)
                waiting.append(around)
    return cells


def _step(cell: Cell, by: Cell) -> Cell:
    return cell[0] + by[0], cell[1] + by[1], cell[2] + by[2]


@cache
def _ways_on(inside: tuple[bool, ...]) -> list[Cell]:
    """The steps to the neighbours in which the surface goes on."""
    return [way for way, corners in _SIDES.items() if len({inside[i] for i in corners}) == 2]


@cache
def _is_pinched(inside: tuple[bool, ...]) -> bool:
    """Whether two parts meet only across a diagonal, where one point cannot keep the surface closed."""
    across_a_side = any(inside[a] == inside[d] != inside[b] == inside[c] for a, b, c, d in _SIDES.values())
    across_the_cell = any(inside[i] == inside[7 - i] and inside.count(inside[i]) == 2 for i in range(4))
    return across_a_side or across_the_cell


def _point(
    field: Callable[[Point], float], cell: Cell, values: list[float], crossed: list[tuple[int, int, int]], size: float
) -> Point:
    """The middle of a cell's crossings, moved down the field's slope onto the surface."""
    total = [0.0, 0.0, 0.0]
    for low, high, axis in crossed:
        total = [a + b for a, b in zip(total, _CORNERS[low], strict=True)]
        total[axis] += values[low] / (values[low] - values[high])
    point = tuple((start + part / len(crossed)) * size for start, part in zip(cell, total, strict=True))
    slope = [0.0, 0.0, 0.0]
    for low, high, axis in _EDGES:
        slope[axis] += (values[high] - values[low]) / (4 * size)
    step = field(point) / max(0.25, sum(part * part for part in slope))
    return tuple(part - step * rise for part, rise in zip(point, slope, strict=True))
