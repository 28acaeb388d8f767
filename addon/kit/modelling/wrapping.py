"""Laying a flat rectangle on a surface as one would a sticker, so that lengths stay true."""

import math
from typing import Any

import bmesh
import bpy
from mathutils import Quaternion, Vector
from mathutils.bvhtree import BVHTree

from ..base.measure import SOLID_TYPES, bounds

_MAX_CELLS = 160
_CELLS_ACROSS = 8


def upright(normal: Any) -> tuple[Any, Any]:
    """Right and up for someone who looks at a surface. What lies flat is read from the front."""
    right = Vector((0, 0, 1)).cross(normal) if abs(normal.z) < 0.98 else Vector((0, normal.z, 0)).cross(normal)
    return right.normalized(), normal.cross(right).normalized()


class Sticker:
    """A grid of points, walked outward over an object's surface from a centre."""

    def __init__(self, obj: Any, at: Any, side: Any, spin: float, extent: Any) -> None:
        if obj.type not in SOLID_TYPES:
            raise ValueError(f"{obj.name} has no surface to write on: name one of its meshes")
        self.name, self.tree = obj.name, _world_tree(obj)
        self.step = max(min(extent.xy) / _CELLS_ACROSS, max(extent.xy) / _MAX_CELLS)
        self.columns, self.rows = (math.ceil(length / 2 / self.step + 1e-3) for length in extent.xy)
        self.centre, self.normal = self._landing(obj, at, side)
        right = Quaternion(self.normal, spin) @ upright(self.normal)[0]
        self.grid = [
            [point for point, _, _ in self._line(start, normal, normal.cross(way), self.rows)]
            for start, normal, way in self._line(self.centre, self.normal, right, self.columns)
        ]
        self.normals = [[self._normal(i, j) for j in range(len(line))] for i, line in enumerate(self.grid)]
        points = (point for line in self.grid for point in line)
        self.is_flat = all(abs((point - self.centre).dot(self.normal)) < self.step / 100 for point in points)

    def place(self, x: float, y: float, height: float) -> Any:
        u, v = x / self.step + self.columns, y / self.step + self.rows
        i, j = min(max(int(u), 0), 2 * self.columns - 1), min(max(int(v), 0), 2 * self.rows - 1)
        point, normal = (
            grid[i][j].lerp(grid[i + 1][j], u - i).lerp(grid[i][j + 1].lerp(grid[i + 1][j + 1], u - i), v - j)
            for grid in (self.grid, self.normals)
        )
        return point + normal * height

    def grid_lines(self) -> list[Any]:
        """Where flat shapes must be divided to follow the surface."""
        x, y = self.columns * self.step, self.rows * self.step
        upward = [((i * self.step, -y), (i * self.step, y)) for i in range(-self.columns, self.columns + 1)]
        return upward + [((-x, j * self.step), (x, j * self.step)) for j in range(-self.rows, self.rows + 1)]

    def _landing(self, obj: Any, at: Any, side: Any) -> tuple[Any, Any]:
        low, high = bounds(obj)
        reach = (high - low).length
        point, normal, _, distance = self.tree.find_nearest((low + high) / 2 if at is None else at)
        if at is None or side is not None or point is None or distance > reach / 20:
            if side is None:  # a slab is written on from above, and anything else from the front
                size = high - low
                side = Vector((0, 0, 1) if size.z < min(size.xy) / 4 else (0, -1, 0))
            aim = (low + high) / 2 if at is None else at
            point, normal, _, _ = self.tree.ray_cast(aim + side * (reach + (aim - low).length), -side)
            if point is None:
                raise ValueError(f"{self.name} has no surface there from that side: give a point on it as at=")
            normal = -normal if normal.dot(side) < 0 else normal
        # One facet leans to a side, which would tilt the whole line.
        around = [
            self.tree.find_nearest(point + way * self.step * by)[1] for way in upright(normal) for by in (-0.5, 0.5)
        ]
        return point, sum((each if each.dot(normal) > 0 else -each for each in around), Vector()).normalized()

    def _line(self, start: Any, normal: Any, way: Any, count: int) -> list[Any]:
        back = [(point, out, -ahead) for point, out, ahead in self._walk(start, normal, -way, count)]
        return [*back[::-1], (start, normal, way), *self._walk(start, normal, way, count)]

    def _walk(self, point: Any, normal: Any, way: Any, count: int) -> list[Any]:
        across = normal.cross(way)
        steps: list[Any] = []
        for _ in range(count):
            reached, facing, _, _ = self.tree.find_nearest(point + way * self.step)
            is_past_edge = (reached - point).length < self.step * 0.8
            if is_past_edge and len(steps) < count - 1:
                raise ValueError(f"the text runs off the edge of {self.name}: give a smaller size, or another at=")
            if abs(facing.dot(normal)) > 0.5:
                normal = facing if facing.dot(normal) > 0 else -facing
            point = point + way * self.step if is_past_edge else reached
            way = across.cross(normal).normalized()
            steps.append((point, normal, way))
        return steps

    def _normal(self, i: int, j: int) -> Any:
        right = self.grid[min(i + 1, 2 * self.columns)][j] - self.grid[max(i - 1, 0)][j]
        up = self.grid[i][min(j + 1, 2 * self.rows)] - self.grid[i][max(j - 1, 0)]
        return right.cross(up).normalized()


def _world_tree(obj: Any) -> Any:
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    surface: Any = bmesh.new()
    surface.from_mesh(evaluated.to_mesh())
    evaluated.to_mesh_clear()
    surface.transform(evaluated.matrix_world)
    if evaluated.matrix_world.is_negative:
        bmesh.ops.reverse_faces(surface, faces=surface.faces[:])
    surface.normal_update()
    return BVHTree.FromBMesh(surface)
