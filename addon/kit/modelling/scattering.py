"""Copies strewn over a surface."""

import itertools
import math
import random
from collections.abc import Callable, Iterator
from typing import Any

from mathutils import Matrix, Vector
from mathutils.geometry import area_tri, normal

from ..placement.carrying import carry, get_ready
from ..placement.contact import without
from ..placement.space import UP, family, roots, world
from ..placement.surfaces import extent, triangles
from .copies import check_count, copier

_TRIES_PER_COPY = 60


def scatter(
    obj: Any,
    on: Any,
    count: int,
    scale: Any = (0.8, 1.2),
    spacing: float = 0.0,
    align: bool = False,
    slope: float | None = None,
    where: Callable[[Any], Any] | None = None,
    seed: int = 0,
) -> list[Any]:
    """Stand `count` randomly turned copies on a surface, and return them. The originals are among them.

    They stand upright on slopes of up to 60 degrees, or with `align` along the normal on any side.
    """
    sources, chance = roots(obj), random.Random(seed)
    check_count(count, max(map(family, sources), key=len))
    get_ready(sources)
    steepest = (180 if align else 60) if slope is None else slope
    candidates = _random_spots(without(on, family(sources)), steepest, chance)
    allowed = (
        spot for spot in itertools.islice(candidates, int(count) * _TRIES_PER_COPY) if not where or where(spot[0])
    )
    spots = list(itertools.islice(_spaced(allowed, spacing), int(count)))
    if len(spots) < count:
        raise ValueError(f"only {len(spots)} of {count} fit: lower count or spacing, or loosen slope or where")
    sizes = (scale, scale) if isinstance(scale, (int, float)) else scale
    makers, standing = [copier(source) for source in sources], [_standing(source) for source in sources]
    changes = []
    for index, (point, outward) in enumerate(spots):
        tilt = UP.rotation_difference(outward if align else UP).to_matrix().to_4x4()
        spin = Matrix.Rotation(chance.uniform(0, math.tau), 4, "Z") @ Matrix.Scale(chance.uniform(*sizes), 4)
        changes.append(Matrix.Translation(point) @ tilt @ spin @ standing[index % len(sources)])
    made = [makers[index % len(sources)](changes[index]) for index in range(len(sources), len(changes))]
    for source, change in zip(sources, changes, strict=False):  # last, since the copies start from their places
        carry(source, world(source), change)
    return sources[: len(changes)] + made


def _standing(obj: Any) -> Any:
    """The move that takes the middle of the object's underside to the world's origin."""
    low, high = extent(family(obj))
    return Matrix.Translation(-Vector((*((low + high) / 2).xy, low.z)))


def _random_spots(ground: list[Any], steepest: float, chance: random.Random) -> Iterator[tuple[Any, Any]]:
    positions, corners = triangles(ground)
    limit = math.cos(math.radians(steepest)) - 1e-6
    facets = [facet for facet in ([positions[i] for i in face] for face in corners) if normal(facet).z >= limit]
    weights = list(itertools.accumulate(area_tri(*facet) for facet in facets))
    if not weights or not weights[-1]:
        raise ValueError(f"{ground[0].name} has no face within {steepest:g} degrees of level: raise slope")
    while True:
        a, b, c = chance.choices(facets, cum_weights=weights)[0]
        yield a.lerp(b.lerp(c, chance.random()), math.sqrt(chance.random())), normal([a, b, c])


def _spaced(spots: Iterator[tuple[Any, Any]], spacing: float) -> Iterator[tuple[Any, Any]]:
    cells: dict[tuple[int, ...], list[Any]] = {}
    for point, outward in spots:
        if spacing > 0:
            cell = tuple(math.floor(value / spacing) for value in point)
            nearby = itertools.product(*((index - 1, index, index + 1) for index in cell))
            if any((other - point).length < spacing for key in nearby for other in cells.get(key, ())):
                continue
            cells.setdefault(cell, []).append(point)
        yield point, outward
