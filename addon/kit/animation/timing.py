"""When things happen: frame ranges, easing and cycles."""

import contextlib
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from ...runtime.common import unkeyed

_CURVES = "BEZIER LINEAR CONSTANT SINE QUAD CUBIC QUART QUINT EXPO CIRC BACK BOUNCE ELASTIC".split()
_OTHER_NAMES = {"SMOOTH": "BEZIER", "STEP": "CONSTANT", "HOLD": "CONSTANT", "NONE": "LINEAR", "OVERSHOOT": "BACK"}
_CYCLES = {"repeat": "REPEAT", "loop": "REPEAT", "mirror": "MIRROR", "pingpong": "MIRROR", "offset": "REPEAT_OFFSET"}


def span(frames: Any) -> tuple[float, float]:
    """The first and last frame of a pair, a range or a count. By default, the scene's."""
    scene = bpy.context.scene
    if frames is None:
        return scene.frame_start, scene.frame_end
    if isinstance(frames, (int, float)):
        frames = (scene.frame_start, scene.frame_start + frames - 1)
    if len(frames) < 2 or frames[-1] <= frames[0]:
        raise ValueError(f"the frames {frames!r} span no time: give a count above 1, or (first, last)")
    return frames[0], frames[-1]


def extend_scene(frames: Iterable[float]) -> None:
    scene, ordered = bpy.context.scene, sorted(frames)
    scene.frame_start = min(scene.frame_start, math.floor(ordered[0]))
    scene.frame_end = max(scene.frame_end, math.ceil(ordered[-1]))


def go_to(frame: float) -> None:
    bpy.context.scene.frame_set(math.floor(frame), subframe=frame % 1)


@contextlib.contextmanager
def returning() -> Iterator[None]:
    """Visit other frames, then come back to the user's frame and to what they posed there without a key."""
    scene = bpy.context.scene
    present = scene.frame_current + scene.frame_subframe
    with unkeyed.kept():
        try:
            yield
        finally:
            go_to(present)


def _easing(ease: str) -> tuple[str, str]:
    """Blender's interpolation and easing for words such as "linear", "out" or "sine in out"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(ease))
    words = re.findall(r"[A-Z]+", spaced.upper().replace("INOUT", "IN OUT"))
    ends = [end for end in ("IN", "OUT") if end in words]
    names = [_OTHER_NAMES.get(word, word) for word in words if word not in ("IN", "OUT", "EASE")]
    if not words or len(names) > 1 or not set(names) <= set(_CURVES):
        raise ValueError(f"there is no ease {ease!r}: use in, out or both, and one of {', '.join(_CURVES).lower()}")
    return names[0] if names else "QUAD" if ends else "BEZIER", "_".join(["EASE", *ends]) if ends else "AUTO"


def shape(curve: Any, frames: Iterable[float], ease: Any, cycle: Any) -> None:
    """Ease the keys at these frames. Several eases take turns, one for each stretch between two keys."""
    easings = [_easing(one) for one in (ease if isinstance(ease, (list, tuple)) else [ease])]
    # Blender takes frames within a hundredth for the same.
    places = {round(frame, 2): place for place, frame in enumerate(sorted(frames))}
    for key in curve.keyframe_points:
        if (place := places.get(round(key.co.x, 2))) is not None:
            key.interpolation, key.easing = easings[place % len(easings)]
    if cycle:
        _repeat(curve, cycle)
    curve.update()


def _repeat(curve: Any, cycle: Any) -> None:
    mode = _CYCLES.get(re.sub(r"\W|_", "", cycle.lower())) if isinstance(cycle, str) else "REPEAT"
    if mode is None:
        raise ValueError(f"there is no cycle {cycle!r}: use True, a number of plays, 'mirror' or 'offset'")
    modifier = next((one for one in curve.modifiers if one.type == "CYCLES"), None) or curve.modifiers.new("CYCLES")
    modifier.mode_before = modifier.mode_after = mode
    modifier.cycles_after = 0
    if not isinstance(cycle, (bool, str)):
        modifier.mode_before, modifier.cycles_after = "NONE", int(cycle) - 1
        modifier.mode_after = mode if cycle > 1 else "NONE"
