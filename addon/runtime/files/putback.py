"""Putting files back, and keeping Blender's images in step with them."""

import os
from collections.abc import Iterable
from typing import Any

import bpy

from ..common.link import Message
from . import backups
from .backups import MISSING, Entry


def offer(history: Iterable[Entry]) -> list[Message]:
    return _wire(backups.plan(history, _open_file()))


def perform(history: Iterable[Entry], painted: set[str]) -> list[Message]:
    """Painted names the images that had unsaved pixels before the files changed."""
    planned = backups.plan(history, _open_file())
    backups.put_back(planned)
    done = {entry.path: entry for entry in planned if not entry.obstacle}
    for image in bpy.data.images if done else ():
        if image.is_dirty or image.packed_file or not (entry := _entry_of(image, done)):
            continue
        if image.name_full in painted or entry.before == MISSING:
            _mark_unsaved(image)  # memory now holds the only copy of these pixels
        else:
            image.reload()
    files = _wire(planned)
    if includes_open_file(files):
        mark_scene_unsaved()
    return files


def includes_open_file(files: list[Message]) -> bool:
    return bool(files) and _open_file() in (file["path"] for file in files if not file["obstacle"])


def painted_images() -> set[str]:
    return {image.name_full for image in bpy.data.images if image.is_dirty}


def _entry_of(image: Any, entries: dict[str, Entry]) -> Entry | None:
    path = bpy.path.abspath(image.filepath, library=image.library)
    paths = [path, *(path.replace("<UDIM>", str(tile.number)) for tile in image.tiles)] if path else []
    return next(filter(None, (entries.get(os.path.realpath(path)) for path in paths)), None)


def _mark_unsaved(image: Any) -> None:
    if image.has_data:
        image.pixels[0] = image.pixels[0]


def mark_scene_unsaved() -> None:
    """Or Blender would quit without asking. Only a push does that, and one with undo off adds no step."""
    preferences = bpy.context.preferences
    steps, were_dirty = preferences.edit.undo_steps, preferences.is_dirty
    preferences.edit.undo_steps = 0
    try:
        bpy.ops.ed.undo_push()
    finally:
        preferences.edit.undo_steps = steps
        preferences.is_dirty = were_dirty


def _open_file() -> str:
    return os.path.realpath(bpy.data.filepath) if bpy.data.filepath else ""


def _wire(entries: list[Entry]) -> list[Message]:
    return [{"path": entry.path, "created": entry.before == MISSING, "obstacle": entry.obstacle} for entry in entries]
