"""What the user asks of Blender itself, outside any turn."""

import contextlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import bpy

from ..runtime.common import host, undo_settings
from ..runtime.common.stamps import stamp
from .base.borrow import Borrowed
from .commands import lifting, naming, reading, text_editor
from .copies import whole_scene
from .copies.store import Store
from .worker import disk_caches, mending, painted_images

_DEFAULT_UNDO_STEPS = 32


def enable_undo() -> None:
    edit = bpy.context.preferences.edit
    edit.use_global_undo = True
    edit.undo_steps = max(edit.undo_steps, _DEFAULT_UNDO_STEPS)


def save(path: str = "") -> str:
    """Save to a new path, or else to the open file. Unsaved pixels are packed into it. Return where."""
    if path and os.path.exists(path):
        raise ValueError(f"{path} exists: give another name")
    if not path and not bpy.data.filepath:
        raise ValueError("the scene has no file yet: give a name")
    target = Path(path or bpy.data.filepath).absolute()
    with _scratch_store() as store:
        manifest = _for_target(whole_scene.describe(store), target)
        for image in manifest["images"]:
            painted_images.pack(image, store.folder)
        repairs, _ = whole_scene.lay_caches(manifest, store, target, shutil.copy2)
        with mending.unused_data_kept():
            bpy.ops.wm.save_as_mainfile(filepath=str(target))
        if repairs["caches"]:  # their new paths are relative to the new file
            for cache in repairs["caches"]:
                disk_caches.point_at(cache)
            mending.save_again()
    return str(target)


def save_copy(path: str, final: str = "") -> None:
    """Write the whole scene to path. The caller may then rename it to final, in the same folder."""
    target = Path(final or path)
    with _scratch_store() as store:
        manifest = _for_target(whole_scene.capture(Path(path), store, remap_paths=True), target)
        if lost := whole_scene.complete(Path(path), manifest, store, target):
            raise RuntimeError(f"the cache in {lost[0]} changed meanwhile: let its bake finish, and try again")
    stamp(str(target), written_as=path)
    if host.keeps_journal():
        host.current().note_copy(target)


def _for_target(manifest: whole_scene.Manifest, target: Path) -> whole_scene.Manifest:
    """A file that is saved over itself keeps its caches, except those that Blender deletes when it quits."""
    if not bpy.data.filepath or target.resolve() != Path(bpy.data.filepath).resolve():
        return manifest
    fleeting = [cache for cache in manifest["caches"] if Path(cache["folder"]).is_relative_to(bpy.app.tempdir)]
    return {**manifest, "caches": fleeting}


@contextlib.contextmanager
def _scratch_store() -> Iterator[Store]:
    with Borrowed(), tempfile.TemporaryDirectory(dir=bpy.app.tempdir) as folder:
        yield Store(Path(folder))


def undo_problem() -> str:
    return undo_settings.undo_problem()


def show_text(name: str, code: str, line: int = 0) -> str:
    """Put code in a text block, and show it if a Text Editor is open. Return what to tell the user."""
    sys.modules[text_editor.KIT_MODULE] = _kit()
    code, added_lines = text_editor.runnable(code)
    line += added_lines if line else 0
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


def _kit() -> ModuleType:
    return sys.modules[__name__.rpartition(".")[0]]


def _helpers() -> reading.Helpers:
    return {name: helper for name, helper in vars(_kit()).items() if callable(helper)}


def named_objects(steps: list[naming.Step]) -> list[str]:
    return naming.named_objects(steps, set(bpy.data.objects.keys()), _helpers())


def with_free_names(steps: list[naming.Step]) -> list[naming.Step]:
    return naming.with_free_names(steps, bpy.data.objects.keys(), _helpers())


def lift_values(scripts: list[str]) -> list[str]:
    return lifting.lift_values(scripts, _helpers())


def file_age() -> float | None:
    """Seconds since the open file was saved, by its own machine's clock."""
    path = bpy.data.filepath
    return time.time() - os.path.getmtime(path) if os.path.exists(path) else None
