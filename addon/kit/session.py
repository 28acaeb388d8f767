"""What the user asks of Blender itself, outside any turn."""

import os
import time

import bpy

from ..burin.endpoint import Refusal
from ..burin.steps import require_undo

_DEFAULT_UNDO_STEPS = 32


def enable_undo() -> None:
    edit = bpy.context.preferences.edit
    edit.use_global_undo = True
    edit.undo_steps = max(edit.undo_steps, _DEFAULT_UNDO_STEPS)


def save(path: str = "") -> str:
    """Save to a new path, or else to the open file. Return where."""
    if path and os.path.exists(path):
        raise ValueError(f"{path} exists: give another name")
    target = path or bpy.data.filepath
    bpy.ops.wm.save_as_mainfile(filepath=target)
    return str(target)


def save_copy(path: str) -> None:
    bpy.ops.wm.save_as_mainfile(filepath=path, copy=True, relative_remap=True)


def undo_problem() -> str:
    try:
        require_undo()
    except Refusal as refusal:
        return str(refusal)
    return ""


def show_text(name: str, code: str, line: int = 0) -> str:
    """Put code in a text block, and show it if a Text Editor is open. Return what to tell the user."""
    text = bpy.data.texts.new(f"{name}.py")
    text.from_string(code)
    text.cursor_set(max(0, line - 1))
    areas = [area for window in bpy.context.window_manager.windows for area in window.screen.areas]
    if not bpy.app.background and not any(area.type == "TEXT_EDITOR" for area in areas):
        bpy.ops.wm.window_new()
        areas = list(bpy.context.window_manager.windows[-1].screen.areas)
        areas[0].type = "TEXT_EDITOR"
    for area in areas:
        if area.type == "TEXT_EDITOR":
            area.spaces.active.text, area.spaces.active.top = text, max(0, line - 5)
            break
    return f"The code is in Blender's text block {text.name}."


def file_age() -> float | None:
    """Seconds since the open file was saved, by its own machine's clock."""
    path = bpy.data.filepath
    return time.time() - os.path.getmtime(path) if os.path.exists(path) else None
