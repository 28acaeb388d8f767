"""A stroke as the user saw it: a line on the screen, with a ray behind each of its points."""

import math
from itertools import pairwise
from typing import Any

from mathutils import Vector

from ...runtime.common.link import Message

_MOST_CORNERS = 64
_LINE_SAMPLES = 120
_GRID = 20
# A hand-drawn loop may end this far from its start, as a share of its size.
_GAP = 0.3
# A loop holds at least this share of the square of its size. An arrow or a line drawn back and forth holds less.
_LEAST_AREA = 0.02


class Outline:
    def __init__(self, mark: Message) -> None:
        view = mark["view"]
        self._eye, self._is_perspective = Vector(view["eye"]), view["perspective"]
        self._to_world = Vector(view["forward"]).to_track_quat("-Z", "Y")
        self._to_view = self._to_world.inverted()
        seen = [spot for point in mark["points"] if (spot := self.project(Vector(point))) is not None]
        self.line = seen or [Vector((0, 0))]
        self._low = Vector([min(spot[axis] for spot in self.line) for axis in (0, 1)])
        self._high = Vector([max(spot[axis] for spot in self.line) for axis in (0, 1)])
        corners = self.line[:: len(self.line) // _MOST_CORNERS + 1] + self.line[-1:]
        self._edges = [(*start, *end) for start, end in pairwise(corners + corners[:1])]
        self.is_closed = self._closes()

    def _closes(self) -> bool:
        """The end may also run on past the start."""
        size, quarter = (self._high - self._low).length, len(self.line) // 4 + 1
        gaps = [(spot - self.line[-1]).length for spot in self.line[:quarter]]
        gaps += [(spot - self.line[0]).length for spot in self.line[-quarter:]]
        area = abs(sum(x1 * y2 - x2 * y1 for x1, y1, x2, y2 in self._edges)) / 2
        return bool(min(gaps) < _GAP * size and area > _LEAST_AREA * size**2)

    def project(self, point: Any) -> Any:
        """Where a point in the world is on the screen, or None if it is behind the eye."""
        local = self._to_view @ (point - self._eye)
        if not self._is_perspective:
            return local.xy
        return local.xy / -local.z if local.z < 0 else None

    def ray(self, spot: Any) -> tuple[Any, Any]:
        if self._is_perspective:
            return self._eye, (self._to_world @ Vector((*spot, -1))).normalized()
        return self._eye + self._to_world @ Vector((*spot, 0)), self._to_world @ Vector((0, 0, -1))

    def may_cover(self, centre: Any, radius: float) -> bool:
        """Whether a sphere in the world reaches into the rectangle around the line."""
        local = self._to_view @ (centre - self._eye)
        depth = -local.z if self._is_perspective else 1
        for axis in (0, 1):
            for edge, outward in ((self._low[axis], -1), (self._high[axis], 1)):
                slant = math.hypot(1, edge) if self._is_perspective else 1
                if outward * (local[axis] - edge * depth) > radius * slant:
                    return False
        return True

    def holds(self, spot: Any) -> bool:
        """By winding number, so that a loop drawn twice around still holds its middle."""
        x, y = spot
        if not (self._low.x <= x <= self._high.x and self._low.y <= y <= self._high.y):
            return False
        winding = 0
        for x1, y1, x2, y2 in self._edges:
            if (y1 > y) != (y2 > y) and x < x1 + (y - y1) / (y2 - y1) * (x2 - x1):
                winding += 1 if y2 > y1 else -1
        return winding != 0

    def along(self, count: int = _LINE_SAMPLES) -> list[Any]:
        """Evenly spaced spots on the line."""
        step = sum((end - start).length for start, end in pairwise(self.line)) / count
        spots, ahead = [], 0.0
        for start, end in pairwise(self.line):
            length = (end - start).length
            while ahead < length:
                spots.append(start.lerp(end, ahead / length))
                ahead += step
            ahead -= length
        return [*spots, self.line[-1]]

    def inside(self) -> list[Any]:
        shares = [(step + 0.5) / _GRID for step in range(_GRID)]
        size = self._high - self._low
        grid = [self._low + Vector((size.x * across, size.y * up)) for across in shares for up in shares]
        return [spot for spot in grid if self.holds(spot)]
