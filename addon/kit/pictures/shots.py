"""Where each tile of a picture looks from."""

from typing import Any, NamedTuple

import bpy

from ...runtime.common.view import view3d
from ..base.borrow import Borrowed
from ..base.cameras import THREE_QUARTER, Eye, frame_aspect, framing, users_eye
from ..base.measure import Box, bounds, enclose, subjects

SIDES = {
    "front": ("front -Y", (0, -1, 0)),
    "back": ("back +Y", (0, 1, 0)),
    "right": ("right +X", (1, 0, 0)),
    "left": ("left -X", (-1, 0, 0)),
    "top": ("top +Z", (0, 0, 1)),
    "bottom": ("bottom -Z", (0, 0, -1)),
}
_STRIP_FRAMES = 6
_WIDE = 4 / 3


class Shot(NamedTuple):
    """Without an eye, the scene's camera looks."""

    eye: Eye | None
    label: str = ""
    frame: int | None = None


class Aim(NamedTuple):
    """The objects to frame, and from where. Rigs count as subjects where their bones are drawn."""

    chosen: list[Any]
    rigs: list[Any]
    direction: list[float] | None
    distance: float
    # Points to frame in place of the subjects.
    fixed: list[list[float]] | None = None

    def box(self) -> Box:
        if self.fixed:
            return enclose(self.fixed)
        found = subjects(self.chosen) + [rig for rig in self.rigs if not self.chosen or rig in self.chosen]
        return bounds(*found) if found else enclose([(-1, -1, -1), (1, 1, 1)])

    def free_eye(self, box: Box, aspect: float, orthographic: bool = False) -> Eye:
        return framing(box, self.direction or THREE_QUARTER, aspect, orthographic, distance=self.distance)

    def side(self, box: Box, name: str) -> Shot:
        label, direction = SIDES[name]
        return Shot(framing(box, direction, 1, orthographic=True, distance=self.distance), label)


def has_viewport() -> bool:
    return not bpy.app.background and "area" in view3d()


def plan(borrowed: Borrowed, view: str, aim: Aim, frames: list[int] | None) -> tuple[list[Shot], float]:
    """The shots, and their aspect."""
    if view in SIDES:
        return [aim.side(aim.box(), view)], 1
    if view == "sheet":
        box = aim.box()
        sides = [aim.side(box, name) for name in ("front", "right", "top")]
        return [*sides, Shot(aim.free_eye(box, 1), "perspective")], 1
    if view == "frames":
        return _strip(borrowed, aim, frames)
    if view in ("overview", "ortho") or (view == "viewport" and not has_viewport()):
        return [Shot(aim.free_eye(aim.box(), _WIDE, view == "ortho"))], _WIDE
    if view == "viewport" and (own := users_eye()):
        region = view3d()["region"]
        return [Shot(own)], region.width / region.height
    return [Shot(None)], frame_aspect()


def strip_frames(frames: list[int] | None) -> list[int]:
    scene = bpy.context.scene
    span = scene.frame_end - scene.frame_start
    return frames or sorted({scene.frame_start + span * i // (_STRIP_FRAMES - 1) for i in range(_STRIP_FRAMES)})


def box_over_time(borrowed: Borrowed, aim: Aim, frames: list[int]) -> Box:
    reached: list[Any] = []
    for frame in frames:
        borrowed.stop_point()
        bpy.context.scene.frame_set(frame)
        reached += aim.box()
    return enclose(reached)


def _strip(borrowed: Borrowed, aim: Aim, frames: list[int] | None) -> tuple[list[Shot], float]:
    frames = strip_frames(frames)
    if bpy.context.scene.camera and not (aim.chosen or aim.direction or aim.distance):
        return [Shot(None, f"frame {frame}", frame) for frame in frames], frame_aspect()
    eye = aim.free_eye(box_over_time(borrowed, aim, frames), _WIDE)
    return [Shot(eye, f"frame {frame}", frame) for frame in frames], _WIDE
