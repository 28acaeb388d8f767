"""Objects as they stand at one frame, and whether they are in each other."""

import functools
import itertools
import math
from collections import defaultdict
from typing import Any

from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ..base.measure import SOLID_TYPES, Box, enclose
from .sight import DIRECTIONS, geometry

# An overlap of less than this share of the smaller object's size is contact.
CONTACT_SHARE = 0.03
_MAX_CELLS = 512

Geometry = tuple[list[Any], list[list[int]]]


class Body:
    """An object with its instances. The surface is read when first needed, so the depsgraph must stay at its frame."""

    def __init__(self, obj: Any, depsgraph: Any, instances: list[tuple[Geometry, Any]]) -> None:
        self.obj, self._instances = obj, instances
        self._evaluated = obj.evaluated_get(depsgraph)
        self._matrix = self._evaluated.matrix_world.copy()
        if obj.type == "MESH" and not instances:
            self.box: Box = enclose([self._matrix @ Vector(corner) for corner in self._evaluated.bound_box])
        else:
            self.box = enclose(self.geometry[0] or [self._matrix.translation])
        self.size: float = max(self.box[1] - self.box[0])
        self.is_drawn = self.size > 0 and not self._evaluated.hide_render

    @functools.cached_property
    def geometry(self) -> Geometry:
        points, faces = geometry(self._evaluated, self._matrix)
        for (more_points, more_faces), matrix in self._instances:
            faces += [[index + len(points) for index in face] for face in more_faces]
            points += [matrix @ point for point in more_points]
        return points, faces

    @functools.cached_property
    def tree(self) -> Any:
        return BVHTree.FromPolygons(*self.geometry)

    def crosses(self, other: "Body") -> bool:
        """Whether the surfaces cut each other so deeply that no small move in any direction parts them."""
        step = CONTACT_SHARE * min(self.size, other.size)
        if any(self.box[1][i] - other.box[0][i] < step or other.box[1][i] - self.box[0][i] < step for i in range(3)):
            return False
        simple, detailed = sorted((self, other), key=lambda body: len(body.geometry[0]))
        points, faces = simple.geometry
        for shift in (direction * step for direction in DIRECTIONS):
            if not detailed.tree.overlap(BVHTree.FromPolygons([point + shift for point in points], faces)):
                return False
        return True


def bodies(objects: list[Any], depsgraph: Any) -> list[Body]:
    instancers = {
        obj for obj in objects if obj.instance_type != "NONE" or any(one.type == "NODES" for one in obj.modifiers)
    }
    instances, shapes = defaultdict(list), {}
    for instance in depsgraph.object_instances if instancers else ():
        source = instance.object
        if instance.is_instance and source.type in SOLID_TYPES and instance.parent.original in instancers:
            key = source.data.as_pointer()
            if key not in shapes:
                shapes[key] = geometry(source, source.matrix_world.Identity(4))
            instances[instance.parent.original].append((shapes[key], instance.matrix_world.copy()))
    return [Body(obj, depsgraph, instances.get(obj, [])) for obj in objects]


class Grid:
    """Finds the bodies near a box at a cost that does not grow with their number."""

    def __init__(self, expected: list[Body]) -> None:
        """It starts empty, with cells that suit the expected bodies."""
        self._cell = 2 * sorted(body.size for body in expected)[len(expected) // 2] if expected else 1.0
        self._cells: dict[tuple[int, ...], list[Body]] = defaultdict(list)
        self._large: list[Body] = []
        self._all: list[Body] = []

    def _keys(self, box: Box) -> list[tuple[int, ...]]:
        """Empty for a box that spans too many cells."""
        spans = [range(math.floor(box[0][i] / self._cell), math.floor(box[1][i] / self._cell) + 1) for i in range(3)]
        return list(itertools.product(*spans)) if math.prod(s.stop - s.start for s in spans) <= _MAX_CELLS else []

    def add(self, body: Body) -> None:
        self._all.append(body)
        keys = self._keys(body.box)
        for key in keys:
            self._cells[key].append(body)
        if not keys:
            self._large.append(body)

    def near(self, box: Box) -> set[Body]:
        keys = self._keys(box)
        return set(self._large).union(*(self._cells.get(key, ()) for key in keys)) if keys else set(self._all)
