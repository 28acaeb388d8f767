"""Which objects touch, and which sink into each other."""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import bpy
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ..base.measure import SOLID_TYPES, Box, boxes, visible_solids

# A gap up to this share of the smaller part's size counts as contact.
TOLERANCE = 0.005
_MAX_FACES = 200_000
_MAX_PROBES = 200
_MAX_CELLS = 512


class Part:
    def __init__(self, obj: Any, box: Box, depsgraph: Any) -> None:
        self.obj, self._depsgraph = obj, depsgraph
        self.low, self.high = box
        self.size = self.high - self.low
        self.slack = max(self.size) * TOLERANCE

    @functools.cached_property
    def surface(self) -> tuple[Any, list[Any]] | None:
        """A search tree and some vertices in world space; None where only the box is known."""
        evaluated = self.obj.evaluated_get(self._depsgraph)
        instancer = any(modifier.type == "NODES" for modifier in self.obj.modifiers)
        mesh = evaluated.to_mesh() if self.obj.type in SOLID_TYPES and not instancer else None
        try:
            if not mesh or not 0 < len(mesh.polygons) <= _MAX_FACES:
                return None
            mesh.transform(evaluated.matrix_world)
            points = [vertex.co.copy() for vertex in mesh.vertices]
            tree = BVHTree.FromPolygons(points, [face.vertices[:] for face in mesh.polygons])
            return tree, points
        finally:
            evaluated.to_mesh_clear()

    def contains(self, point: Any) -> bool:
        if not self.surface:
            return False
        nearest, normal, _, _ = self.surface[0].find_nearest(point)
        return bool(nearest is not None and (nearest - point).dot(normal) * self.obj.matrix_world.determinant() > 0)

    def is_near(self, other: "Part") -> bool:
        slack = min(self.slack, other.slack)
        return all(self.low[i] <= other.high[i] + slack and other.low[i] <= self.high[i] + slack for i in range(3))

    def touches(self, other: "Part") -> bool:
        if not self.surface or not other.surface or self.surface[0].overlap(other.surface[0]):
            return True
        slack = min(self.slack, other.slack)
        for probe, (tree, _), target in (
            (self.surface[1], other.surface, other),
            (other.surface[1], self.surface, self),
        ):
            close = [p for p in probe if all(target.low[i] - slack <= p[i] <= target.high[i] + slack for i in range(3))]
            if any(tree.find_nearest(p, slack)[0] is not None for p in close[:: 1 + len(close) // _MAX_PROBES]):
                return True
            if len(close) == len(probe) and target.contains(probe[0]):
                return True
        # Crossed beams rest on each other with no vertex near the other's surface.
        low, high = self._shared_box(other)
        return all(surface[0].find_nearest((low + high) / 2, slack)[0] for surface in (self.surface, other.surface))

    def sunk_share(self, other: "Part") -> float:
        """How much of this part's box is filled by both; for a floor, how much of its height is below."""
        if other.size.z <= other.slack / 10 < self.size.z:
            return float(max(0, min(other.low.z - self.low.z, self.high.z - other.low.z) / self.size.z))
        low, high = self._shared_box(other)
        share = math.prod(max(0, high[i] - low[i]) / self.size[i] if self.size[i] else 0 for i in range(3))
        if share < 0.05:
            return 0.0
        grid = [low + (high - low) * Vector(steps) for steps in itertools.product((0.17, 0.5, 0.83), repeat=3)]
        return float(share * sum(self.contains(point) and other.contains(point) for point in grid) / len(grid))

    def _shared_box(self, other: "Part") -> tuple[Any, Any]:
        return Vector(list(map(max, self.low, other.low))), Vector(list(map(min, self.high, other.high)))


def visible_parts() -> list[Part]:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    return [Part(obj, box, depsgraph) for obj, box in boxes(visible_solids()).items()]


def near_pairs(parts: list[Part]) -> Iterator[tuple[Part, Part]]:
    """Pairs whose boxes meet, found through a grid so that the cost follows the number of parts."""
    cell = sorted(max(part.size) for part in parts)[len(parts) // 2] * 1.5 or 1.0 if parts else 1.0
    grid: dict[tuple[int, ...], list[int]] = defaultdict(list)
    large: list[int] = []
    for index, part in enumerate(parts):
        spans = [
            range(math.floor((part.low[i] - part.slack) / cell), math.floor((part.high[i] + part.slack) / cell) + 1)
            for i in range(3)
        ]
        earlier = set(large)
        if math.prod(span.stop - span.start for span in spans) > _MAX_CELLS:
            earlier.update(range(index))
            large.append(index)
        else:
            for key in itertools.product(*spans):
                earlier.update(grid[key][-_MAX_PROBES:])
                grid[key].append(index)
        yield from ((parts[other], part) for other in earlier if parts[other].is_near(part))
