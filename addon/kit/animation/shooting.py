"""A camera that frames its subject, also while that moves."""

import math
import re
from typing import Any

import bpy
from mathutils import Vector

from ..base.cameras import THREE_QUARTER, Eye, corners, frame_aspect, framing
from ..base.find import some_objects
from ..base.measure import Box, bounds, enclose, subjects
from ..placement import space
from ..rigs.parenting import attach, new_empty
from . import timing
from .keys import fcurves, keys
from .paths import watch

_MOST_SAMPLES = 120
_MARGIN = 1.12
_HALF_SENSOR = 18.0


def camera(
    subject: Any = None,
    side: Any = None,
    lens: float | None = None,
    follow: bool | str = False,
    *,
    at: Any = None,
    ortho: bool = False,
    frames: Any = None,
    name: str = "",
) -> Any:
    """Make the scene's camera, which holds the subject in every frame. The name of a camera that exists reuses it.

    With follow=True it travels along, and with "pan" it turns on the spot. From `at`, it fits the lens instead.
    """
    if follow not in (False, None, True, "pan"):
        raise ValueError(f"follow cannot be {follow!r}: use True to travel along, or 'pan' to turn on the spot")
    given = some_objects(subject)
    if not (shown := subjects(given)):
        raise ValueError("there is nothing to frame: name a subject")
    obj = _a_camera(name or f"{(given or shown)[0].name} Camera", reuse=bool(name))
    boxes = _boxes_over_time(shown, frames)
    if follow:
        _follow(obj, boxes, follow == "pan", _View(side, at, lens, ortho))
    else:
        whole = enclose(corner for box in boxes.values() for corner in box)
        _View(side, at, lens, ortho).of([whole]).apply(obj)
    bpy.context.scene.camera = obj
    return obj


class _View:
    """What was asked of the camera. The rest is fitted to the subject."""

    def __init__(self, side: Any, at: Any, lens: float | None, ortho: bool) -> None:
        self.direction = THREE_QUARTER.normalized() if side is None else _direction(side)
        self.at = None if at is None else Vector(at)
        self.lens, self.ortho = lens, ortho

    def of(self, boxes: list[Box]) -> Eye:
        """Look at the first box, through a lens that shows any of them whole once it is turned there."""
        if self.at is None:
            return framing(boxes[0], self.direction, frame_aspect(), self.ortho, self.lens or 50)
        offsets = [self.at - _middle(box) for box in boxes]
        if min(offset.length for offset in offsets) < 1e-6:
            raise ValueError("the camera would stand in the middle of its subject: give another `at`")
        eyes = [
            framing(box, offset, frame_aspect(), distance=offset.length)
            for box, offset in zip(boxes, offsets, strict=True)
        ]
        if self.ortho:
            width = max(framing(box, self.at - _middle(box), frame_aspect(), True).ortho_scale for box in boxes)
            return eyes[0]._replace(ortho_scale=width)
        return eyes[0]._replace(lens=self.lens or min(map(_longest_lens, eyes, boxes)))


def _direction(side: Any) -> Any:
    """Sides add up, as in "front left top"."""
    if not isinstance(side, str):
        return space.direction(side)
    words = re.split(r"[\s,_]+|(?<=\w)-", side.strip())
    return space.direction(sum(map(space.direction, words), Vector()))


def _middle(box: Box) -> Any:
    return (box[0] + box[1]) / 2


def _longest_lens(eye: Eye, box: Box) -> float:
    aspect, inward = frame_aspect(), eye.matrix.inverted()
    points = [inward @ corner for corner in corners(box)]
    if any(point.z >= 0 for point in points):
        raise ValueError("part of the subject is behind the camera: move `at` further off, or give a lens")
    slope = max(max(abs(p.x) / min(1, aspect), abs(p.y) * max(1, aspect), 1e-4) / -p.z for p in points)
    return float(_HALF_SENSOR / slope / _MARGIN)


def _follow(obj: Any, boxes: dict[float, Box], pans: bool, view: _View) -> None:
    """A keyed empty marks the subject's middle, since a rig or a simulation can carry it away from its origin."""
    middles = {frame: _middle(box) for frame, box in boxes.items()}
    start = next(iter(middles.values()))
    target = new_empty(f"{obj.name} Target", start)
    if pans:
        if view.at is None:
            view.at = _room_to_pan(list(boxes.values()), view.direction)
        view.of(list(boxes.values())).apply(obj)
        watch(obj, target)
    else:
        steadied = enclose(corner - middles[frame] + start for frame, box in boxes.items() for corner in box)
        view.of([steadied]).apply(obj)
        attach(obj, target)
    keys(target, at=middles, ease="linear")


def _room_to_pan(boxes: list[Box], direction: Any) -> Any:
    """A place that the subject never comes close to."""
    low, high = enclose(corner for box in boxes for corner in box)
    size = max((box[1] - box[0]).length for box in boxes)
    return (low + high) / 2 + direction * ((high - low).length / 2 + 3 * size)


def _a_camera(name: str, reuse: bool) -> Any:
    obj: Any = bpy.data.objects.get(name) if reuse else None
    if obj is None or obj.type != "CAMERA":
        obj = bpy.data.objects.new(name, bpy.data.cameras.new(name))
        bpy.context.collection.objects.link(obj)
    elif obj.constraints or obj.parent or fcurves(obj) or fcurves(obj.data):
        raise ValueError(f"{name} has keys, constraints or a parent that would move it again: give a new name")
    data = obj.data
    data.sensor_fit, data.sensor_width, data.shift_x, data.shift_y = "AUTO", 2 * _HALF_SENSOR, 0, 0
    return obj


def _boxes_over_time(objects: list[Any], frames: Any) -> dict[float, Box]:
    first, last = timing.span(frames) if frames else (bpy.context.scene.frame_start, bpy.context.scene.frame_end)
    if not any(map(_may_move, objects)):
        return {first: bounds(*objects)}
    step = max(1, math.ceil((last - first) / _MOST_SAMPLES))
    boxes = {}
    with timing.returning():
        for frame in (*range(int(first), int(last), step), last):
            timing.go_to(frame)
            boxes[frame] = bounds(*objects)
    return boxes


def _may_move(obj: Any) -> bool:
    blocks = (obj, obj.data, getattr(obj.data, "shape_keys", None))
    if obj.constraints or obj.rigid_body or any(getattr(block, "animation_data", None) for block in blocks):
        return True
    if any(modifier.type in ("NODES", "CLOTH", "SOFT_BODY", "WAVE") for modifier in obj.modifiers):
        return True
    if obj.pose and any(bone.constraints for bone in obj.pose.bones):
        return True
    movers = [getattr(modifier, "object", None) for modifier in obj.modifiers]
    return any(one.animation_data or one.constraints or one.pose for one in movers if one) or bool(
        obj.parent and _may_move(obj.parent)
    )
