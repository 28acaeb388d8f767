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

from ..base.measure import SOLID_TYPES, Box, boxes, instancers, visible_solids
from .topology import Topology, topology_of

# A gap up to this share of the smaller part's size counts as contact.
TOLERANCE = 0.005
_MAX_PROBES = 200
_MAX_NEIGHBOURS = 200
_DOWN = Vector((0, 0, -1))
_SIDES = [Vector(ray) for ray in ((1, 0.01, 0), (-1, 0.01, 0), (0.01, 1, 0), (0.01, -1, 0), (0, 0.01, 1))]


class Part:
    def __init__(self, obj: Any, box: Box, depsgraph: Any, known: dict[Any, Topology] | None = None) -> None:
        self.obj, self._depsgraph = obj, depsgraph
        self._known = {} if known is None else known
        self.low, self.high = box
        # Plain numbers compare several times faster than a vector's.
        self.limits: tuple[float, ...] = (*self.low[:], *self.high[:])
        self.size = self.high - self.low
        self.extent: float = max(self.size[:])
        self.slack = self.extent * TOLERANCE
        self.has_instances = False
        self.is_room = False
        self.neighbours: list[Part] = []
        # Set where there were too many neighbours to compare them all.
        self.is_crowded = False

    @functools.cached_property
    def topology(self) -> Topology | None:
        """Of the object's own mesh, without what it instances."""
        if self.obj.type not in SOLID_TYPES:
            return None
        return topology_of(self.obj.evaluated_get(self._depsgraph), self._known)

    @functools.cached_property
    def matrix(self) -> Any:
        return self.obj.evaluated_get(self._depsgraph).matrix_world.copy()

    @functools.cached_property
    def to_local(self) -> Any:
        return self.matrix.inverted_safe()

    @functools.cached_property
    def surface(self) -> tuple[Any, list[Any]] | None:
        """A search tree and the vertices in world space; None where only the box is known."""
        if self.has_instances or not self.topology:
            return None
        matrix = self.matrix
        points = [matrix @ point for point in self.topology.points]
        return BVHTree.FromPolygons(points, self.topology.triangles, all_triangles=True), points

    def box_holds(self, point: Any, slack: float = 0.0) -> bool:
        left, front, bottom, right, back, top = self.limits
        x, y, z = point[:]
        inside = left - slack <= x <= right + slack and front - slack <= y <= back + slack
        return bool(inside and bottom - slack <= z <= top + slack)

    def contains(self, point: Any) -> bool:
        if self.is_room or not self.topology or not self.box_holds(point):
            return False
        return self.topology.contains(self.to_local @ point)

    def surrounds(self, point: Any) -> bool:
        """Whether the point has a floor below it and walls or a ceiling on most sides, whichever way they face."""
        if not self.box_holds(point) or not self.surface:
            return False
        rays = (_DOWN, *_SIDES)
        normals = [self.surface[0].ray_cast(point, ray)[1] for ray in rays]
        # The slopes of a valley are no walls.
        walls = [n is not None and (ray.z or abs(n.z) < 0.3) for n, ray in zip(normals, rays, strict=True)]
        return bool(walls[0]) and sum(map(bool, walls)) >= 4

    def is_near(self, other: "Part") -> bool:
        slack = min(self.slack, other.slack)
        a, b = self.limits, other.limits
        return bool(
            a[0] - slack <= b[3]
            and b[0] - slack <= a[3]
            and a[1] - slack <= b[4]
            and b[1] - slack <= a[4]
            and a[2] - slack <= b[5]
            and b[2] - slack <= a[5]
        )

    def touches(self, other: "Part") -> bool:
        if not self.surface or not other.surface or self.surface[0].overlap(other.surface[0]):
            return True
        slack = min(self.slack, other.slack)
        small, large = (self, other) if self.extent <= other.extent else (other, self)
        if small._comes_within(slack, large) or large._comes_within(slack, small):
            return True
        # Crossed beams rest on each other with no vertex near the other's surface.
        low, high = self._shared_box(other)
        trees = (self.surface[0], other.surface[0])
        return all(tree.find_nearest((low + high) / 2, slack)[0] is not None for tree in trees)

    def _comes_within(self, slack: float, other: "Part") -> bool:
        """Whether a vertex of this part is that close to the other, or inside it."""
        assert self.surface and other.surface
        points, tree = self.surface[1], other.surface[0]
        if len(points) > _MAX_PROBES:
            close = [points[index] for index in self._vertices_around(other, slack)]
        else:
            close = [point for point in points if other.box_holds(point, slack)]
        return any(tree.find_nearest(point, slack)[0] is not None for point in close) or other.contains(points[0])

    def _vertices_around(self, other: "Part", slack: float) -> set[int]:
        """Found through the tree, so that a terrain is not walked once for each thing on it."""
        assert self.surface and self.topology
        faces = self.surface[0].find_nearest_range((other.low + other.high) / 2, other.size.length / 2 + slack)
        return {vertex for _, _, face, _ in faces for vertex in self.topology.triangles[face]}

    def sunk_share(self, other: "Part") -> float:
        """How much of this part's volume is inside the other; for a floor, how much of its height is below."""
        if not self.topology or not other.topology or self.has_instances or other.has_instances:
            return 0.0
        if other.is_room or other.topology.is_sheet:
            return self._share_below(other)
        a, b = self.limits, other.limits
        slack = min(self.size[:]) / 20
        if a[3] - slack <= b[0] or b[3] - slack <= a[0] or a[4] - slack <= b[1] or b[4] - slack <= a[1]:
            return 0.0
        if a[5] - slack <= b[2] or b[5] - slack <= a[2] or self.topology.is_sheet:
            return 0.0
        points = self.topology.inner_points
        if len(points) < 8:
            return 0.0
        return sum(other.contains(self.matrix @ point) for point in points) / len(points)

    def _share_below(self, ground: "Part") -> float:
        height = self.size.z
        if height <= self.slack or ground.high.z <= self.low.z + height / 20 or not ground.surface:
            return 0.0
        # On a slope one side is always buried, so the shallowest corner counts. A cloth over the part is no floor.
        depths = []
        for x, y in ((0.51, 0.48), (0.24, 0.27), (0.27, 0.76), (0.73, 0.24), (0.76, 0.73)):
            start = self.low + self.size * Vector((x, y, 0))
            hit, normal, _, _ = ground.surface[0].ray_cast(start, -_DOWN, height * 0.95)
            if hit is None or abs(normal.z) < 0.5 or ground.surface[0].ray_cast(start, _DOWN)[0] is not None:
                return 0.0
            depths.append(hit.z - self.low.z)
        is_ground = ground.size.x * ground.size.y > 2 * self.size.x * self.size.y
        return float(min(depths) / height) if is_ground else 0.0

    def _shared_box(self, other: "Part") -> tuple[Any, Any]:
        return Vector(list(map(max, self.low, other.low))), Vector(list(map(min, self.high, other.high)))


def visible_parts() -> list[Part]:
    return parts_of(visible_solids())


def parts_of(objects: list[Any]) -> list[Part]:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    known: dict[Any, Topology] = {}
    parts = [Part(obj, box, depsgraph, known) for obj, box in boxes(objects).items()]
    instancing = instancers()
    for part in parts:
        part.has_instances = part.obj in instancing
    return [part for part in parts if part.extent > 0 and math.isfinite(sum(part.limits))]


def near_pairs(parts: list[Part]) -> Iterator[tuple[Part, Part]]:
    """Pairs whose boxes meet, the larger part first. A grid for each class of size keeps the cost about linear."""
    grids: list[tuple[float, dict[tuple[int, ...], list[Part]]]] = []
    for part in sorted(parts, key=lambda part: -part.extent):
        if not grids or 0 < part.extent < grids[-1][0] / 4:
            grids.append((part.extent * 1.5 or 1.0, defaultdict(list)))
        larger: dict[Part, None] = {}
        for width, grid in grids:
            cells = _cells(part, width)
            for cell in cells:
                if neighbours := grid.get(cell):
                    if len(neighbours) > _MAX_NEIGHBOURS:
                        part.is_crowded = neighbours[-_MAX_NEIGHBOURS - 1].is_crowded = True
                    larger.update(dict.fromkeys(neighbours[-_MAX_NEIGHBOURS:]))
        for cell in cells:
            grid[cell].append(part)
        for other in filter(part.is_near, larger):
            yield other, part


def _cells(part: Part, width: float) -> list[tuple[int, ...]]:
    limits, slack = part.limits, part.slack
    spans = [range(int((limits[i] - slack) // width), int((limits[i + 3] + slack) // width) + 1) for i in range(3)]
    return list(itertools.product(*spans))
