"""Keeping a pose that has no key yet. Blender wipes it whenever it evaluates the animation again."""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy

from .datablocks import by_uid, fcurves


@contextlib.contextmanager
def kept() -> Iterator[None]:
    """Afterwards every animated property has the value that it has now. Nothing may undo or load meanwhile."""
    values = list(animated_values())
    try:
        yield
    finally:
        put_back(values)


def put_back(values: list[tuple[Any, str, Any]]) -> None:
    for owner, name, value in values:
        if _read(owner, name) == value:
            continue
        if name.startswith("["):
            owner[name[2:-2]] = value
        else:
            setattr(owner, name, value)


def _read(owner: Any, name: str) -> Any:
    value = owner.path_resolve(name)
    return value if isinstance(value, (str, int, float)) else tuple(value)


def animated_values() -> Iterator[tuple[Any, str, Any]]:
    """The owner, name and present value of each animated property."""
    for block in by_uid().values() if bpy.data.actions else ():
        for root in (block, getattr(block, "node_tree", None)):
            for path in {curve.data_path for curve in fcurves(root)}:
                cut = path.rindex('["') if path.endswith('"]') else path.rfind(".") + 1
                with contextlib.suppress(ValueError, TypeError):  # the curve has lost its target
                    owner = root.path_resolve(path[:cut].rstrip(".")) if cut else root
                    yield owner, path[cut:], _read(owner, path[cut:])
