"""Changing a preference for a while."""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy


@contextlib.contextmanager
def overridden(section: Any, name: str, value: object) -> Iterator[None]:
    """Blender does not count this as a change to save. A value that somebody else sets meanwhile stays."""
    before = getattr(section, name)
    _set_quietly(section, name, value)
    try:
        yield
    finally:
        if getattr(section, name) == value:
            _set_quietly(section, name, before)


def _set_quietly(section: Any, name: str, value: object) -> None:
    preferences: Any = bpy.context.preferences
    was_dirty = preferences.is_dirty
    setattr(section, name, value)
    preferences.is_dirty = was_dirty
