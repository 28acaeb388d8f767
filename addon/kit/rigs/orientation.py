"""Which way a body stands and faces.

Its plane of symmetry gives left and right, its legs give down, and several signs vote for the front. Where the shape
does not decide, Blender's habit does: Z is up and -Y is the front.
"""

import math
from statistics import fmean, median
from typing import Any

from mathutils import Matrix, Vector

from .body import Body, middle
from .surface import Surface

_UP: Any = Vector((0, 0, 1))
_FRONT: Any = Vector((0, -1, 0))
# A vote for the front that is weaker than this is reported as a guess.
_CLEAR_VOTE = 0.25


def orient(surface: Surface, rotation: Any, kind: str, facing: Any = None) -> tuple[Body, bool]:
    """The body in its anatomical axes, and whether its front is certain. Rotation is that of its object."""
    points, own = surface.points[::4], [column.copy() for column in rotation.col]
    frames = [own, [column.copy() for column in Matrix.Identity(3).col], _level_frame(points)]
    if kind == "chain":
        up, forward, _ = sorted(own, key=lambda axis: -_extent(points, axis))
        return Body(surface, forward, -up if up.z < -0.5 else up), True
    across, first, second = _mirror_frame(surface, frames, kind, facing)
    if facing is None:
        ups = [first, -first, second, -second]
    else:
        upright = across.cross(facing).normalized()
        ups = [upright, -upright]
    up = max(ups, key=lambda axis: _uprightness(points, across, axis, kind) + 0.2 * axis.dot(own[2]))
    forward = across.cross(up)
    if kind == "humanoid":
        _drop_held(surface, across, forward)
    if facing is not None:
        return Body(surface, facing, up), True
    body = Body(surface, forward, up)
    vote = _FRONT_VOTES[kind](body) + 0.15 * forward.dot(_FRONT) - 0.05 * forward.dot(own[1])
    return body if vote >= 0 else Body(surface, -forward, up), abs(vote) > _CLEAR_VOTE


def _extent(points: list[Any], axis: Any) -> float:
    along = [point.dot(axis) for point in points]
    return float(max(along) - min(along))


def _mean(points: list[Any]) -> Any:
    return Vector([fmean(values) for values in zip(*points, strict=True)])


def _level_frame(points: list[Any]) -> list[Any]:
    """The main axes of the shape from above, for a body whose turn about Z was applied to its mesh."""
    centre = _mean(points)
    offsets = [point - centre for point in points]
    angle = math.atan2(2 * sum(p.x * p.y for p in offsets), sum(p.x**2 - p.y**2 for p in offsets)) / 2
    return [column.copy() for column in Matrix.Rotation(angle, 3, "Z").col]


def _mirror_frame(surface: Surface, frames: list[list[Any]], kind: str, facing: Any) -> list[Any]:
    """Three axes, of which the first runs from side to side."""
    points, centre = surface.points[::20], _mean(surface.points)
    size = max(_extent(points, axis) for axis in frames[0])
    if facing is not None and abs(facing.z) < 0.9:
        side = facing.cross(_UP).normalized()
        frames = [*frames, [side, facing, side.cross(facing)]]
    choices = []
    for rank, frame in enumerate(frames):
        thinnest, _, longest = sorted(frame, key=lambda axis: _extent(points, axis))
        for across in frame:
            if facing is not None and abs(across.dot(facing)) > 0.1:
                continue
            mirrored = (point - 2 * (point - centre).project(across) for point in points)
            cost = fmean(surface.tree.find_nearest(point)[3] or 0 for point in mirrored) / size
            cost += 0.002 * rank + 0.01 * abs(across.z)
            if kind != "bird" and across is (thinnest if kind == "humanoid" else longest):
                cost += 0.012
            choices.append((cost, [across, *(axis for axis in frame if axis is not across)]))
    return min(choices, key=lambda choice: choice[0])[1]


def _drop_held(surface: Surface, across: Any, forward: Any) -> None:
    """Forget what sticks out to the front or the back on one side only, such as a sword. It is no part of an arm."""
    centre = median(point.dot(across) for point in surface.points)
    reach = 0.05 * _extent(surface.points, across.cross(forward))

    def has_twin(point: Any) -> bool:
        return surface.tree.find_nearest(point - 2 * (point.dot(across) - centre) * across, reach)[0] is not None

    depths = [point.dot(forward) for point in surface.points[::4] if has_twin(point)]
    back, front = min(depths, default=-math.inf) - reach, max(depths, default=math.inf) + reach

    def belongs(point: Any) -> bool:
        return bool(back <= point.dot(forward) <= front)

    sides = {point.dot(across) > centre for point in surface.points if not belongs(point)}
    if len(sides) == 1:
        surface.points = list(filter(belongs, surface.points))
        surface.vertices = list(filter(belongs, surface.vertices))


def _uprightness(points: list[Any], across: Any, up: Any, kind: str) -> float:
    height, depth = _extent(points, up), _extent(points, across.cross(up))
    tallness = height / max(height, depth)
    if kind in ("bird", "fish"):
        return float(0.5 * up.z - 0.6 * tallness)
    # Between the legs, the body does not reach the ground.
    centre, near = _mean(points).dot(across), 0.02 * _extent(points, across)
    floor = min(point.dot(up) for point in points)
    underside = min((p.dot(up) for p in points if abs(p.dot(across) - centre) < near), default=floor)
    legroom = (underside - floor) / max(height, 1e-12)
    if kind == "humanoid":
        return float(0.5 * up.z + 1.5 * legroom + 1.5 * tallness)
    # Four feet stand far apart, unlike a nose or a tail that is taken for the bottom.
    feet = [p for p in points if p.dot(up) <= floor + 0.1 * height]
    stance = _extent(feet, across.cross(up)) / max(height, depth)
    return float(0.5 * up.z + 2.5 * legroom - 0.5 * tallness + 1.2 * min(stance, 0.45))


def _lead(front: float, back: float) -> float:
    """From -1 to 1: how much larger a measure is at the front."""
    return (front - back) / (front + back) if front + back else 0.0


def _toes(body: Body, points: list[Any], ankle: float) -> float:
    """Feet reach further to the front of the ankles than behind them."""
    soles = [p for p in points if p.z < 0.35 * ankle]
    ankles = [p for p in points if ankle < p.z < 1.6 * ankle]
    if not soles or not ankles:
        return 0.0
    return math.tanh(25 * (middle(ankles).y - middle(soles).y) / body.size.z)


def _humanoid_vote(body: Body) -> float:
    """Toes point forward, and a face takes more vertices than the back of a head."""
    height = body.size.z
    vote = _toes(body, body.points, 0.08 * height)
    area, detail = (
        [p.y for p in points if p.z > 0.5 * height and abs(p.x) < 0.1 * height]
        for points in (body.points, body.vertices)
    )
    if area and detail:
        vote += 0.5 * math.tanh(50 * (fmean(area) - fmean(detail)) / height)
    return vote


def _quadruped_vote(body: Body) -> float:
    """A head is wider and bulkier than a tail, and often higher. Toes point forward."""
    height = body.size.z
    feet = body.feet(0.15)
    first, last = min(p.y for p in feet), max(p.y for p in feet)
    between = (first + last) / 2
    raised = body.where(lambda p: p.z > 0.1 * height)  # what lies on the ground is no head
    ends = [
        [p for p in raised if p.y < first + 0.3 * (body.low.y - first)],
        [p for p in raised if p.y > last + 0.3 * (body.high.y - last)],
    ]
    widths = [max((abs(p.x) for p in end), default=0) for end in ends]
    halves = [body.where(lambda p: p.y < between), body.where(lambda p: p.y >= between)]
    tops = [max((p.z for p in half), default=0) for half in halves]
    toes = fmean(_toes(body, half, 0.08 * height) for half in halves)
    return 0.6 * toes + 1.5 * _lead(*widths) + 0.5 * _lead(*map(len, ends)) + 0.6 * math.tanh(8 * _lead(*tops))


def _ends(body: Body, share: float) -> list[list[Any]]:
    reach = body.size.y * (0.5 - share)
    return [body.where(lambda p: p.y < -reach), body.where(lambda p: p.y > reach)]


def _bird_vote(body: Body) -> float:
    """The head is the higher end of the centre line, and a tail is flat."""
    ends = [[p for p in end if abs(p.x) < 0.15 * body.size.y] or end for end in _ends(body, 0.2)]
    tops = [max(p.z for p in end) for end in ends]
    roundness = [_extent(end, _UP) / (max(abs(p.x) for p in end) + 1e-12) for end in ends]
    return math.tanh(8 * _lead(*tops)) + _lead(*roundness)


def _fish_vote(body: Body) -> float:
    """The head is the thicker end. A whale's flukes are wide but flat, so the thinner way through counts."""
    votes = []
    for share in (0.2, 0.35):
        votes.append(_lead(*map(_thickness, _ends(body, share))))
    return 2 * sum(votes)


def _thickness(points: list[Any]) -> float:
    level = _mean(points).z
    return min(fmean(abs(p.x) for p in points), fmean(abs(p.z - level) for p in points))


_FRONT_VOTES = {"humanoid": _humanoid_vote, "quadruped": _quadruped_vote, "bird": _bird_vote, "fish": _fish_vote}
