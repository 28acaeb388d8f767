"""Telling when the user is in the middle of something that a call must not cut into."""

import time
from typing import Any

import bpy

from .undo.steps import Stack, Steps

_JOBS: tuple[Any, ...] = ("RENDER", "OBJECT_BAKE")
_QUIET_SECONDS = 1.0
_UPDATES_IN_A_DRAG = 3
# An add-on that writes on every tick must not hold calls up for ever.
_LONGEST_GUESS_SECONDS = 15.0


class Activity:
    def __init__(self) -> None:
        # Set when something other than a call changes the scene.
        self.updated = False
        self._updates = 0
        self._first = self._last = 0.0
        self._stack: Stack | None = None
        self._reason: str | None = None

    def follow(self, steps: Steps) -> None:
        """Called each tick. A depsgraph handler must not read the stack: during a file load there is none."""
        self._reason = None
        if not self.updated:
            return
        self.updated = False
        now, stack = time.monotonic(), steps.read()
        if now - self._last > _QUIET_SECONDS or stack != self._stack:
            self._updates, self._first, self._stack = 0, now, stack
        self._updates += 1
        self._last = now

    def reason_to_wait(self, steps: Steps) -> str:
        """Blender handles no input within a tick, so one look serves all its calls."""
        if self._reason is None:
            self._reason = self._look(steps)
        return self._reason

    def _look(self, steps: Steps) -> str:
        if bpy.app.background:
            return ""
        if any(map(bpy.app.is_job_running, _JOBS)):
            return "rendering"
        for window in bpy.context.window_manager.windows:
            for operator in getattr(window, "modal_operators", ()):
                # None stands for one whose class was unregistered while it ran.
                if operator and {"BLOCKING", "MACRO"} & set(operator.bl_options):
                    return str(operator.name)
        # Sliders are no operators, and before 4.2 operators are not listed: a run of updates
        # that no undo step has closed yet is taken for a drag.
        now = time.monotonic()
        recent = now - self._last < _QUIET_SECONDS and now - self._first < _LONGEST_GUESS_SECONDS
        return "dragging" if recent and self._updates >= _UPDATES_IN_A_DRAG and steps.read() == self._stack else ""
