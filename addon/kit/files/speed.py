"""Keeping the real speed of animation that was made at another frame rate."""

import contextlib
import math
from array import array
from pathlib import Path
from typing import Any

import bpy

from ...runtime.common.columns import column
from ...runtime.common.datablocks import action_curves


def usd_rate(file: Path) -> float | None:
    """Blender takes a USD file's time codes for frames, whatever their rate."""
    with contextlib.suppress(ImportError, RuntimeError):
        if expose := getattr(bpy.utils, "expose_bundled_modules", None):  # Blender as a Python module hides them
            expose()
        from pxr import Sdf  # type: ignore[import-not-found,unused-ignore]

        if layer := Sdf.Layer.OpenAsAnonymous(str(file), metadataOnly=True):
            return float(layer.timeCodesPerSecond)
    return None


def retime(blocks: list[Any], factor: float, start: float) -> bool:
    """Stretch these datablocks' animation away from the start frame. Return whether there was any to stretch."""
    if math.isclose(factor, 1, rel_tol=1e-5):
        return False
    moving = [block for block in blocks if isinstance(block, bpy.types.CacheFile) or _has_keys(block)]
    for block in moving:
        if isinstance(block, bpy.types.Action):
            _stretch_action(block, factor, start)
        else:
            block.override_frame = True
            cache: Any = block
            cache.driver_add("frame").driver.expression = f"frame / {factor:.9f}"
    for block in blocks:
        for track in getattr(getattr(block, "animation_data", None), "nla_tracks", ()):
            # A strip cannot pass its neighbour, so the one that has room goes first.
            for strip in sorted(track.strips, key=lambda strip: strip.frame_start, reverse=factor > 1):
                _stretch_strip(strip, factor, start)
    return bool(moving)


def _has_keys(block: Any) -> bool:
    return isinstance(block, bpy.types.Action) and bool(action_curves(block))


def _stretch_action(action: Any, factor: float, start: float) -> None:
    for curve in action_curves(action):
        for name in ("co", "handle_left", "handle_right"):
            points = array("f", column(curve.keyframe_points, name, "f", 2))
            points[::2] = array("f", [start + (frame - start) * factor for frame in points[::2]])
            curve.keyframe_points.foreach_set(name, points)
    if action.use_frame_range:
        action.frame_range = [start + (frame - start) * factor for frame in action.frame_range]
    action.update_tag()


def _stretch_strip(strip: Any, factor: float, start: float) -> None:
    frames = strip.frame_start, strip.action_frame_start, strip.action_frame_end
    place, first, last = (start + (frame - start) * factor for frame in frames)
    if factor > 1:
        strip.frame_start_ui = place
        strip.action_frame_end, strip.action_frame_start = last, first
    else:
        strip.action_frame_start, strip.action_frame_end = first, last
    strip.frame_start_ui = place
