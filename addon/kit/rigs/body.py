"""A mesh as a cloud of surface points in anatomical axes: +X to its left, -Y forward, +Z up, feet at Z = 0."""

import random
from collections.abc import Callable
from typing import Any

import bpy
from mathutils import Matrix, Vector
from mathutils.kdtree import KDTree

from ..base.measure import enclose

_SAMPLES = 6000
_AXES: list[Any] = [Vector((1, 0, 0)), Vector((0, 1, 0)), Vector((0, 0, 1))]


class Body:
    def __init__(self, obj: Any, kind: str) -> None:
        position, rotation, _ = obj.matrix_world.decompose()
        placement = Matrix.LocRotScale(position, rotation, None)
        points = _surface(obj, placement.inverted() @ obj.matrix_world)
        axes = _anatomical_axes(points, kind, rotation.inverted() @ Vector((0, 0, 1)))
        points = [axes @ point for point in points]
        low, high = enclose(points)
        origin = Vector(((low.x + high.x) / 2, (low.y + high.y) / 2, low.z))
        self.points = [point - origin for point in points]
        self.low, self.high, self.size = low - origin, high - origin, high - low
        self.to_world = placement @ axes.transposed().to_4x4() @ Matrix.Translation(origin)

    def where(self, fits: Callable[[Any], bool]) -> list[Any]:
        return [point for point in self.points if fits(point)]

    def inside(self, point: Any) -> Any:
        margin = self.size * 0.01
        return Vector([max(self.low[i] + margin[i], min(point[i], self.high[i] - margin[i])) for i in range(3)])

    def centre(self, guess: Any, axis: Any, reach: float, side: int = 0) -> Any:
        """The middle of the cross-section near a guess, across an axis. Side keeps to the left or right half."""
        guess, axis, slab = Vector(guess), Vector(axis).normalized(), max(self.size) * 0.015
        near = self.where(
            lambda p: abs((p - guess).dot(axis)) < slab and (p - guess).length < reach and p.x * side >= 0
        )
        return self.inside(middle(near) if near else guess)


def middle(points: list[Any]) -> Any:
    low, high = enclose(points)
    return (low + high) / 2


def _surface(obj: Any, matrix: Any) -> list[Any]:
    """Vertices alone would tell nothing about the middle of a long face."""
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh = evaluated.to_mesh()
    try:
        mesh.transform(matrix)
        mesh.calc_loop_triangles()
        triangles = mesh.loop_triangles[:]
        areas = [triangle.area for triangle in triangles]
        if not sum(areas):
            raise ValueError(f"{obj.name} has no surface to fit bones to: give it faces first")
        dice, points = random.Random(1), []
        for triangle in dice.choices(triangles, areas, k=_SAMPLES):
            a, b, c = (mesh.vertices[index].co for index in triangle.vertices)
            points.append(a.lerp(b.lerp(c, dice.random()), dice.random() ** 0.5))
        return points
    finally:
        evaluated.to_mesh_clear()


def _anatomical_axes(points: list[Any], kind: str, world_up: Any) -> Any:
    low, high = enclose(points)
    size, centre = high - low, (low + high) / 2
    # Imported meshes often lie along another local axis, and are turned upright by their object.
    standing = max(range(3), key=lambda i: abs(world_up[i]))
    lying = size[standing] > 1.3 * size.z if kind == "humanoid" else size.z > 1.3 * size[standing]
    up = max(range(3), key=lambda i: size[i]) if kind == "chain" else standing if lying else 2
    first, second = (i for i in range(3) if i != up)
    if kind == "bird":
        across = second if _asymmetry(points, centre, second) < 0.7 * _asymmetry(points, centre, first) else first
    else:
        across = first if (size[first] * 1.05 >= size[second]) == (kind == "humanoid") else second
    along = 3 - up - across
    z = _AXES[up] * (-1 if up != 2 and world_up[up] < -0.5 else 1)
    y = _AXES[along] * (-1 if along == 2 else 1)
    ends = [[p for p in points if sign * (p - centre).dot(y) > 0.3 * size[along]] for sign in (-1, 1)]
    if all(ends) and kind in ("quadruped", "bird", "fish"):
        # The head is the higher end, or on a fish the thicker one.
        if kind == "fish":
            front, back = (sum(abs(p[across] - centre[across]) for p in end) / len(end) for end in ends)
        else:
            front, back = (max((p - centre).dot(z) for p in end) + size[up] for end in ends)
        y = -y if back > front * 1.03 else y
    return Matrix([y.cross(z), y, z])


def _asymmetry(points: list[Any], centre: Any, axis: int) -> float:
    tree = KDTree(len(points))
    for index, point in enumerate(points):
        tree.insert(point, index)
    tree.balance()
    mirrored: list[Any] = [p - 2 * (p[axis] - centre[axis]) * _AXES[axis] for p in points[::20]]
    return float(sum(tree.find(point)[2] or 0 for point in mirrored))
