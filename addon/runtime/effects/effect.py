"""Something that undo cannot take back."""

import os
from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy


class Effect(NamedTuple):
    kind: str
    detail: str
    # Absolute real paths of the files or folders that are written, deleted or moved (source, then target).
    paths: tuple[str, ...] = ()


def resolve(path: str, owner: Any = None) -> str:
    """Return the real path of one of Blender's, where // is the folder of the .blend that the owner is from."""
    return os.path.realpath(bpy.path.abspath(path, library=getattr(owner, "library", None)))


def on_each(kind: str, paths: Iterable[str]) -> list[Effect]:
    return [Effect(kind, path, (path,)) for path in dict.fromkeys(map(os.path.realpath, paths))]


def on_series(kind: str, paths: Iterable[str]) -> list[Effect]:
    """One effect for files that belong together, such as the frames of an animation."""
    series = tuple(dict.fromkeys(map(os.path.realpath, paths)))
    if len(series) < 2:
        return on_each(kind, series)
    return [Effect(kind, f"{series[0]} … {os.path.basename(series[-1])} ({len(series)} files)", series)]


def files_starting(prefix: str) -> list[str]:
    folder, start = os.path.split(prefix)
    try:
        names = sorted(os.listdir(folder or "."))
    except OSError:
        return []
    return [os.path.join(folder, name) for name in names if name.startswith(start)]
