"""The user's 3D view."""

import contextlib
from typing import Any

import bpy


def view3d() -> dict[str, Any]:
    """The largest 3D view, as a context override. A timer has no area, and most operators need one."""
    windows = bpy.context.window_manager.windows
    views = [(window, area) for window in windows for area in window.screen.areas if area.type == "VIEW_3D"]
    if not views:
        return {"window": windows[0]} if windows else {}
    window, area = max(views, key=lambda view: view[1].width * view[1].height)
    if bpy.app.background:  # with a region that was never drawn, transform operators crash 3.4 and 4.3
        return {"window": window, "area": area}
    return {"window": window, "area": area, "region": next(r for r in area.regions if r.type == "WINDOW")}


class View:
    """The override, which can be held across calls that only read, and dropped while a file load frees the window."""

    def __init__(self) -> None:
        self._override: Any = None

    def hold(self) -> None:
        if self._override is None:
            override = bpy.context.temp_override(**view3d())
            override.__enter__()
            self._override = override

    def drop(self) -> None:
        override, self._override = self._override, None
        if override is not None:
            # A script may have closed the area, which Blender reports only now.
            with contextlib.suppress(RuntimeError, TypeError):
                override.__exit__(None, None, None)

    def __enter__(self) -> None:
        self.hold()

    def __exit__(self, *_: object) -> None:
        self.drop()


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()
