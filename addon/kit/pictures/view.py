"""What a picture of the scene shows. The client joins, labels and stores the tiles."""

import base64
from typing import Any

import bpy

from ...runtime.common import unkeyed
from ...runtime.common.view import view3d
from ..base.borrow import Borrowed
from ..base.cameras import THREE_QUARTER, Eye, frame_aspect, framing, users_eye
from ..base.find import some_objects
from ..base.measure import bounds, enclose, subjects
from . import quick_render, viewport

Tile = dict[str, Any]

_SHEET = {"front -Y": (0, -1, 0), "right +X": (1, 0, 0), "top +Z": (0, -1e-5, 1), "perspective": THREE_QUARTER}
_STRIP_FRAMES = 6


def capture(
    view: str = "viewport",
    max_size: int = 800,
    shading: str = "solid",
    objects: list[str] | None = None,
    frames: list[int] | None = None,
    transparent: bool = False,
) -> list[Tile]:
    if view == "window":
        return [_tile("", viewport.whole_window())]
    scene = bpy.context.scene
    if view == "camera" and not scene.camera:
        raise ValueError("the scene has no camera: use another view, or add one with light_scene")
    chosen = some_objects(objects)
    with Borrowed() as borrowed:
        if view == "frames" or shading == "rendered" or bpy.app.background:
            borrowed.enter_context(unkeyed.kept())
        if view == "frames":
            borrowed.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        if shading != "rendered":
            borrowed.show_shader_colours()
        shots, aspect = _shots(borrowed, view, chosen, frames)
        across = 1 if len(shots) == 1 else 2 if len(shots) <= 4 else 3
        longer = max(16, max_size // across)
        size = (longer, max(1, round(longer / aspect))) if aspect >= 1 else (max(1, round(longer * aspect)), longer)
        offscreen = shading != "rendered" and not bpy.app.background and "area" in view3d()
        if offscreen:
            draw = viewport.drawer(borrowed, size, shading, view)
        else:
            draw = quick_render.drawer(borrowed, size, shading, transparent)
        tiles = []
        for label, eye, frame in shots:
            borrowed.stop_point()
            if frame is not None:
                scene.frame_set(frame)
            tiles.append(_tile(label, draw(eye), offscreen, across))
        return tiles


def _shots(
    borrowed: Borrowed, view: str, chosen: list[Any], frames: list[int] | None
) -> tuple[list[tuple[str, Eye | None, Any]], float]:
    """Each shot's label, eye (None for the scene's camera) and frame, and their aspect."""
    scene = bpy.context.scene

    def box() -> Any:
        found = subjects(chosen)
        return bounds(*found) if found else enclose([(-1, -1, -1), (1, 1, 1)])

    if view == "sheet":
        whole = box()
        return [(name, framing(whole, to, 1, to is not THREE_QUARTER), None) for name, to in _SHEET.items()], 1
    if view == "frames":
        span = scene.frame_end - scene.frame_start
        frames = frames or sorted({scene.frame_start + span * i // (_STRIP_FRAMES - 1) for i in range(_STRIP_FRAMES)})
        if scene.camera and not chosen:
            return [(f"frame {frame}", None, frame) for frame in frames], frame_aspect()
        reached = []
        for frame in frames:
            borrowed.stop_point()
            scene.frame_set(frame)
            reached += box()
        eye = framing(enclose(reached), THREE_QUARTER, 4 / 3)
        return [(f"frame {frame}", eye, frame) for frame in frames], 4 / 3
    if view == "overview" or (view == "viewport" and (chosen or bpy.app.background or "area" not in view3d())):
        return [("", framing(box(), THREE_QUARTER, 4 / 3), None)], 4 / 3
    if view == "viewport" and (own := users_eye()):
        region = view3d()["region"]
        return [("", own, None)], region.width / region.height
    return [("", None, None)], frame_aspect()


def _tile(label: str, png: bytes, bare: bool = False, across: int = 1) -> Tile:
    """A bare file holds only pixels. Blender's own also name the user's file, so the client writes those anew."""
    return {"label": label, "png": base64.b64encode(png).decode(), "bare": bare, "across": across}
