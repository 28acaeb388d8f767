"""A creature as a cloud of surface points in anatomical axes: +X to its left, -Y forward, +Z up, feet at Z = 0."""

from collections.abc import Callable
from statistics import median
from typing import Any

from mathutils import Matrix, Vector

from ..base.measure import enclose
from .surface import Surface


class Body:
    def __init__(self, surface: Surface, forward: Any, up: Any) -> None:
        self.forward, self.up = forward, up
        axes: Any = Matrix([up.cross(forward), -forward, up])
        points = [axes @ point for point in surface.points]
        low, high = enclose(points)
        # Something held in one hand moves the middle of the bounds, but hardly the median.
        centre = (low.x + high.x) / 2
        if abs((most := median(point.x for point in points)) - centre) > 0.04 * (high.x - low.x):
            centre = most
        origin = Vector((centre, (low.y + high.y) / 2, low.z))
        self.points = [point - origin for point in points]
        self.vertices = [axes @ vertex - origin for vertex in surface.vertices]
        self.low, self.high, self.size = low - origin, high - origin, high - low
        self.to_world = axes.transposed().to_4x4() @ Matrix.Translation(origin)

    def where(self, fits: Callable[[Any], bool]) -> list[Any]:
        return [point for point in self.points if fits(point)]

    def feet(self, share: float) -> list[Any]:
        """Points in this lowest share of the height that have the body above them, unlike a trailing tail."""
        low, step = self.where(lambda p: p.z < share * self.size.z), self.size.y / 20 or 1
        flanks = self.where(lambda p: p.z > 0.35 * self.size.z and abs(p.x) > 0.08 * self.size.x)
        covered = {round(p.y / step) for p in flanks}
        return [p for p in low if round(p.y / step) in covered] or low or self.points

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
