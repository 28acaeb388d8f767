"""Where objects are over a range of frames."""

import math
import time
from typing import Any, NamedTuple

import bpy

from ..base.measure import Box, bounds
from . import timing

# Each pass fills in between the frames of the last, and a heavy scene stops after an early one.
_STRETCHES = (8, 32, 128)
_PATIENCE_SECONDS = 1.0


class Sample(NamedTuple):
    """The bounds of all the objects, and the matrix of the one that carries them."""

    box: Box
    matrix: Any


Samples = dict[float, Sample]


def over_time(objects: list[Any], carrier: Any, frames: Any) -> Samples:
    scene = bpy.context.scene
    first, last = timing.span(frames) if frames else (scene.frame_start, scene.frame_end)
    if not any(map(_may_move, objects)):
        return {first: Sample(bounds(*objects), carrier.matrix_world.copy())}
    samples: Samples = {}
    started = time.monotonic()
    with timing.returning():
        for stretches in _STRETCHES:
            wanted = {math.floor(first + (last - first) * step / stretches) for step in range(stretches + 1)}
            for frame in sorted(wanted - set(samples)):
                timing.go_to(frame)
                samples[frame] = Sample(bounds(*objects), carrier.matrix_world.copy())
            if time.monotonic() - started > _PATIENCE_SECONDS:
                break
    return dict(sorted(samples.items()))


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
