"""How far apart objects are, and how far one must move to touch another."""

import heapq
from typing import Any

from mathutils import Vector
from mathutils.bvhtree import BVHTree
from mathutils.geometry import intersect_line_line

from .space import family
from .surfaces import Surface, extent, points, triangles

_GRID = 9
_SAMPLED_VERTICES = 100
_REFINED_EDGES = 500


def reach(members: list[Any], heading: Any) -> float:
    """How far the objects extend in a direction, from the world's origin."""
    if max(map(abs, heading)) > 1 - 1e-9:
        return float(max(corner.dot(heading) for corner in extent(members)))
    return float(max(point.dot(heading) for point in points(members)))


def to_touch(movers: list[Any], fixed: list[Any], side: Any, start: float | None = None) -> float:
    """The move along `side` after which the movers touch that side of the fixed objects.

    They approach from afar, or from the level `start`. Where they would pass by, the bounds are made to meet.
    """
    vertices = points(movers)
    nearest = heapq.nsmallest(_SAMPLED_VERTICES, vertices, key=side.dot)
    lowest, outermost = side.dot(nearest[0]), reach(fixed, side)
    start = outermost + 1 if start is None else start
    probes = nearest + vertices[:: len(vertices) // _SAMPLED_VERTICES + 1]
    # A broad face can meet a bump between its vertices.
    own = Surface(movers)
    for spot in _footprint(probes, side, lowest - 1):
        if (distance := own.distance(spot, side)) is not None:
            probes.append(spot + side * distance)
    target, moves = Surface(fixed), []
    for probe in probes:
        above = start - probe.dot(side)
        if (distance := target.distance(probe + side * above, -side)) is not None:
            moves.append(above - distance)
    return float(max(moves, default=outermost - lowest))


def _footprint(vertices: list[Any], side: Any, level: float) -> list[Any]:
    frame = side.to_track_quat("Z", "Y").to_matrix()
    us, vs, _ = zip(*(vertex @ frame for vertex in vertices), strict=True)
    across, along = ([min(c) + (max(c) - min(c)) * step / (_GRID - 1) for step in range(_GRID)] for c in (us, vs))
    return [frame @ Vector((u, v, level)) for u in across for v in along]


def without(given: Any, others: list[Any]) -> list[Any]:
    """An object's family, except for members of another."""
    taken = set(others)
    if not (left := [obj for obj in family(given) if obj not in taken]):
        raise ValueError(f"{family(given)[0].name} is part of {others[0].name}: name an object outside it")
    return left


def gap(a: Any, b: Any) -> float:
    """The shortest distance between the surfaces of two objects with their children: 0 if they touch or cross."""
    outer, inner = (b, a) if set(family(a)) < set(family(b)) else (a, b)
    groups = [family(inner), without(outer, family(inner))]
    meshes = [triangles(members) for members in groups]
    trees: list[Any] = [BVHTree.FromPolygons(*mesh) if mesh[1] else None for mesh in meshes]
    if not any(trees):
        return float(min((p - q).length for p in points(groups[0]) for q in points(groups[1])))
    if all(trees) and trees[0].overlap(trees[1]):
        return 0.0
    distances = []
    for own, other in ((0, 1), (1, 0)):
        if trees[other]:
            distances += [trees[other].find_nearest(point)[3] for point in meshes[own][0] or points(groups[own])]
    if all(trees):
        distances += _between_edges(meshes, trees, min(distances))
    return round(float(min(distances)), 6)


def _between_edges(meshes: list[Any], trees: list[Any], best: float) -> list[float]:
    """Crossed bars are nearest in the middle of long edges, far from any vertex."""
    positions, corners = meshes[0]
    others, other_corners = meshes[1]
    candidates = []
    for first, second in {tuple(sorted((face[i], face[i - 1]))) for face in corners for i in range(3)}:
        p, q = positions[first], positions[second]
        _, _, face, distance = trees[1].find_nearest((p + q) / 2)
        if distance - (p - q).length / 2 < best:
            candidates.append((distance - (p - q).length / 2, first, second, face))
    found = []
    for _, first, second, face in heapq.nsmallest(_REFINED_EDGES, candidates):
        p, q = positions[first], positions[second]
        for i in range(3):
            ends = others[other_corners[face][i]], others[other_corners[face][i - 1]]
            closest: Any = intersect_line_line(p, q, *ends)
            if closest and (closest[0] - p).dot(closest[0] - q) <= 0:
                found.append(trees[1].find_nearest(closest[0])[3])
    return found
