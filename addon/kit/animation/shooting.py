"""A camera that frames its subject, also while that moves."""

import re
from typing import Any

import bpy
from mathutils import Vector

from ..base.cameras import THREE_QUARTER, Eye, corners, frame_aspect, framing
from ..base.find import some_objects
from ..base.measure import Box, enclose, subjects
from ..placement import space
from ..placement.space import new_empty
from ..placement.surfaces import centre
from .keys import fcurves, keys
from .paths import watch
from .sampling import Samples, over_time

_MARGIN = 1.12
_HALF_SENSOR = 18.0


def camera(
    subject: Any = None,
    side: Any = None,
    lens: float | None = None,
    follow: bool | str = False,
    *,
    at: Any = None,
    aim: Any = None,
    fstop: float | None = None,
    ortho: bool = False,
    frames: Any = None,
    name: str = "",
) -> Any:
    """Make the scene's camera, which holds the subject in every frame. The name of a camera that exists reuses it.

    With follow=True it travels along, and with "pan" it turns on the spot. From `at`, it fits the lens instead.
    `aim` turns it to a point or an object other than the subject's middle, and `fstop` focuses it there.
    """
    if follow not in (False, None, True, "pan"):
        raise ValueError(f"follow cannot be {follow!r}: use True to travel along, or 'pan' to turn on the spot")
    if follow and aim is not None:
        raise ValueError("a camera that follows looks at its subject: leave out aim or follow")
    if fstop is not None and fstop <= 0:
        raise ValueError(f"fstop cannot be {fstop}: give a number such as 2.8, or leave it out")
    given = some_objects(subject)
    if not (shown := subjects(given)):
        raise ValueError("there is nothing to frame: name a subject")
    obj = _a_camera(name or f"{(given or shown)[0].name} Camera", reuse=bool(name))
    roots = space.roots(given or shown)
    samples = over_time(shown, roots[0], frames)
    if follow:
        root = roots[0] if len(roots) == 1 else None
        target = _follow(obj, samples, root, follow == "pan", _View(side, at, lens, ortho))
        if fstop:
            obj.data.dof.focus_object = target
    else:
        whole = enclose(corner for sample in samples.values() for corner in sample.box)
        _View(side, at, lens, ortho).of([whole if aim is None else _centred(whole, centre(aim))]).apply(obj)
        if fstop:
            focus = _middle(whole) if aim is None else centre(aim)
            obj.data.dof.focus_object, obj.data.dof.focus_distance = None, (focus - obj.location).length
    if fstop:
        obj.data.dof.use_dof, obj.data.dof.aperture_fstop = True, fstop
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


def _follow(obj: Any, samples: Samples, root: Any, pans: bool, view: _View) -> Any:
    """An empty marks the subject's middle. It rides on the subject, unless a rig or a simulation carries that off."""
    first = next(iter(samples.values()))
    within = first.matrix.inverted_safe() @ _middle(first.box)
    marks = {frame: sample.matrix @ within for frame, sample in samples.items()}
    size = (first.box[1] - first.box[0]).length
    rides = root and all((marks[frame] - _middle(one.box)).length <= size / 4 for frame, one in samples.items())
    if not rides:
        marks = {frame: _middle(sample.box) for frame, sample in samples.items()}
    boxes = [_centred(sample.box, marks[frame]) for frame, sample in samples.items()]
    target = new_empty(f"{obj.name} Target", within if rides else _middle(first.box))
    if rides:
        target.parent = root
    else:
        keys(target, at=marks, ease="linear")
    if pans:
        view.at = _room_to_pan(boxes, view.direction) if view.at is None else view.at
        view.of(boxes).apply(obj)
        watch(obj, target)
    else:
        start = _middle(boxes[0])
        view.of([enclose(corner - _middle(box) + start for box in boxes for corner in box)]).apply(obj)
        obj.location -= start
        constraint = obj.constraints.new("COPY_LOCATION")
        constraint.target, constraint.use_offset = target, True
    return target


def _centred(box: Box, point: Any) -> Box:
    """The smallest box that has this point in its middle and holds the given one."""
    return enclose([*box, *(2 * point - corner for corner in box)])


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
