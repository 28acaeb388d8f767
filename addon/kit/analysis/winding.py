"""Which faces of a mesh point the wrong way."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from mathutils.bvhtree import BVHTree

from ...runtime.common.columns import column
from .sight import enclosed_share


class Flipped(NamedTuple):
    # Faces that disagree with their neighbours.
    strays: list[int]
    # The faces of each closed shell that is turned inside out as a whole.
    shells: list[list[int]]
    has_open_shells: bool


def joined_vertices(mesh: Any) -> list[int]:
    """For each vertex, the first one at the same place. Formats such as glTF split vertices at every seam."""
    flat = column(mesh.vertices, "co", "f", 3)
    first: dict[Any, int] = {}
    return [first.setdefault(at, index) for index, at in enumerate(zip(flat[::3], flat[1::3], flat[2::3], strict=True))]


def flipped(mesh: Any) -> Flipped:
    joined = joined_vertices(mesh)
    faces = [[joined[index] for index in face.vertices] for face in mesh.polygons]
    points = [vertex.co.copy() for vertex in mesh.vertices]
    neighbours = _neighbours(faces)
    strays: list[int] = []
    shells = []
    for turned in _shells(neighbours):
        sides = [[index for index in turned if turned[index] == side] for side in (False, True)]
        closed = all(len(neighbours[index]) == len(faces[index]) for index in turned)
        if not closed and not sides[1]:  # an open surface whose faces agree has no wrong side
            continue
        origin = points[faces[sides[0][0]][0]]
        volumes = [sum(_volume([points[i] - origin for i in faces[index]]) for index in side) for side in sides]
        size = max((points[faces[index][0]] - origin).length for index in turned)
        if closed and abs(volumes[0] - volumes[1]) > 1e-5 * size**3:
            wrong = sides[volumes[0] > volumes[1]]
        else:
            wrong = min(sides, key=lambda side: sum(mesh.polygons[index].area for index in side) if side else -1)
        if len(wrong) == len(turned):
            shells.append(wrong)
        else:
            strays.extend(wrong)
    is_open = any(len(across) < len(face) for across, face in zip(neighbours, faces, strict=True))
    return Flipped(strays, _without_cavities(shells, points, faces), is_open)


def _neighbours(faces: list[list[int]]) -> list[list[tuple[int, bool]]]:
    """For each face, those across its edges, and whether each runs against it."""
    edges = defaultdict(list)
    for index, face in enumerate(faces):
        if len(set(face)) == len(face):
            for start, end in zip(face, face[1:] + face[:1], strict=True):
                edges[(start, end) if start < end else (end, start)].append((index, start < end))
    found: list[list[tuple[int, bool]]] = [[] for _ in faces]
    for (first, first_rises), (second, second_rises) in (pair for pair in edges.values() if len(pair) == 2):
        found[first].append((second, first_rises == second_rises))
        found[second].append((first, first_rises == second_rises))
    return found


def _shells(neighbours: list[list[tuple[int, bool]]]) -> Iterator[dict[int, bool]]:
    """Each connected surface that has two sides, with whether each face is turned against its first."""
    seen: set[int] = set()
    for start in range(len(neighbours)):
        if start in seen or not neighbours[start]:
            continue
        turned, waiting, two_sided = {start: False}, [start], True
        while waiting:
            face = waiting.pop()
            for other, against in neighbours[face]:
                if other not in turned:
                    turned[other] = turned[face] != against
                    waiting.append(other)
                elif turned[other] != (turned[face] != against):
                    two_sided = False
        seen.update(turned)
        if two_sided:
            yield turned


def _volume(corners: list[Any]) -> float:
    """Six times the signed volume between a face and the origin."""
    return float(sum(corners[0].dot(corners[i].cross(corners[i + 1])) for i in range(1, len(corners) - 1)))


def _without_cavities(shells: list[list[int]], points: list[Any], faces: list[list[int]]) -> list[list[int]]:
    """The inner wall of a hollow body rightly faces inward."""
    if not shells:
        return []
    inward = set().union(*shells)
    rest = BVHTree.FromPolygons(points, [face for index, face in enumerate(faces) if index not in inward])
    return [
        shell
        for shell in shells
        if any(enclosed_share(rest, points[faces[index][0]]) < 1 for index in shell[:: 1 + len(shell) // 8])
    ]
