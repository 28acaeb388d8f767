"""Wiping out whatever no undo step holds, while the redo history stays.

Undo takes back only what a step holds, and pushing a step drops all that could be redone. But with the preference
Undo Legacy it reads the whole file again, so a trip to another step and back does it.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy

from ..common.preferences import overridden
from .steps import Stack, Steps


def reread(steps: Steps) -> bool:
    """Make the scene exactly what the active step holds. False, with nothing done, if no trip is safe."""
    stack = steps.read()
    destination = _destination(stack)
    if destination is None or not hasattr(bpy.context.preferences.experimental, "use_undo_legacy"):
        return False
    with _reading_whole_file():
        steps.move_to(destination)
        steps.move_to(stack.active)
    return True


def _destination(stack: Stack) -> int | None:
    """The steps of Sculpt and the paint modes swap their data with the scene's, so a changed scene would spoil them."""
    steps, here = stack
    if steps[here].of_edit_mode:
        start = next((index for index in reversed(range(here)) if not steps[index].of_edit_mode), None)
        return start if start is not None and steps[start].whole_file else None
    if not steps[here].whole_file or steps[here].hidden:
        return None
    if stack.can_redo and steps[here + 1].whole_file:
        return here + 1
    # On the way back to a step of Edit Mode, Blender first reads the whole-file step before it.
    return here - 1 if here and (steps[here - 1].whole_file or steps[here - 1].of_edit_mode) else None


@contextlib.contextmanager
def _reading_whole_file() -> Iterator[None]:
    preferences: Any = bpy.context.preferences
    # The second counts only with the first.
    with (
        overridden(preferences.view, "show_developer_ui", True),
        overridden(preferences.experimental, "use_undo_legacy", True),
    ):
        yield
