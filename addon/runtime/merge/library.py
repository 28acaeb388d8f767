"""Bringing single datablocks from a .blend file, without the copies of all they use that appending would make."""

from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Any

import bpy

from ..common import datablocks
from .parts import Unavailable


class Library:
    """Gives linked datablocks by type and name, for a merge to copy. Leaving the with block removes all of them.

    Linking costs time for each datablock in the open file, so all that is expected is linked at the first request.
    """

    def __init__(self, path: str | Path, expected: Iterable[tuple[str, str]] = ()) -> None:
        self._path = str(path)
        self._expected = set(expected)
        self._found: dict[tuple[str, str], Any] = {}
        self._known_libraries = set(datablocks.uids(bpy.data.libraries))

    def __enter__(self) -> "Library":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        for library in [one for one in bpy.data.libraries if datablocks.uid(one) not in self._known_libraries]:
            bpy.data.libraries.remove(library)

    def __call__(self, kind: str, name: str) -> Any:
        """None if the file does not have it."""
        if kind == "Key":
            return self._shape_keys(name)
        if (kind, name) not in self._found:
            self._link((self._expected | {(kind, name)}) - self._found.keys())
        return self._found[kind, name]

    def _link(self, wanted: set[tuple[str, str]]) -> None:
        self._found.update(dict.fromkeys(wanted))
        asked: dict[str, list[str]] = {}
        libraries: Any = bpy.data.libraries
        try:
            with libraries.load(self._path, link=True) as (available, chosen):
                for kind in {kind for kind, _ in wanted}:
                    attribute = datablocks.attribute_of(kind)
                    names = {name for of, name in wanted if of == kind}.intersection(getattr(available, attribute, ()))
                    if names:
                        asked[kind] = sorted(names)
                        setattr(chosen, attribute, sorted(names))
        except OSError as error:
            raise Unavailable(
                f"the copy of the earlier scene cannot be read, so nothing was changed: {error}"
            ) from None
        for kind, listed in asked.items():
            for name, block in zip(listed, getattr(chosen, datablocks.attribute_of(kind)), strict=True):
                self._found[kind, name] = block

    def _shape_keys(self, name: str) -> Any:
        """They cannot be linked by themselves, only with their owner. The live ones tell which that is."""
        owners = [keys.user for keys in bpy.data.shape_keys if not keys.user.library]
        self._link(
            (self._expected | {(datablocks.kind_of(owner), owner.name) for owner in owners}) - self._found.keys()
        )
        brought = (getattr(block, "shape_keys", None) for block in self._found.values())
        return next((keys for keys in brought if keys and keys.name == name), None)
