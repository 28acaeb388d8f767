"""The values that a script's assignments replaced in one datablock, by data path."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy

from ..common.datablocks import by_uid, uid
from .differences import Difference
from .values import Link

_MAX_ARRAY = 64
_MAX_NAMES = 4


class Journal:
    def __init__(self, room: int) -> None:
        self._room = room
        self._old: dict[str, Any] = {}
        # The names of the properties whose old values are not known, and of the functions that were called.
        self.unchecked: dict[str, None] = {}
        self.called: dict[str, None] = {}

    @property
    def is_full(self) -> bool:
        return self._room < 0

    def note_assignment(self, owner: Any, name: str, prefix: str) -> None:
        """Name is empty for an item or a component. Prefix leads from the datablock to the tree that it embeds."""
        self._room -= 1
        if self._room < 0:
            if not self.unchecked:
                self._note_unchecked(name or "items")
            return
        if isinstance(owner, bpy.types.ID) and not name and not prefix:
            return  # a custom property, all of which the ledger compares
        try:
            path = _path_to(owner, name)
            if prefix + path not in self._old:
                self._old[prefix + path] = value_at(owner.id_data, path)
        except (AttributeError, TypeError, ValueError):
            self._note_unchecked(name or "items")

    def note_call(self, name: str) -> None:
        if len(self.called) < _MAX_NAMES:
            self.called[name] = None

    def _note_unchecked(self, name: str) -> None:
        if len(self.unchecked) < _MAX_NAMES:
            self.unchecked[name] = None

    def differences(self, block: Any) -> Iterator[Difference]:
        for path, old in self._old.items():
            try:
                new = value_at(block, path)
            except (TypeError, ValueError):  # renamed or removed since
                self._note_unchecked(path)
                continue
            if repr(old) != repr(new):
                yield path, old, new


def _path_to(owner: Any, name: str) -> str:
    """Raises ValueError where Blender knows no path, or gives one that leads elsewhere."""
    is_struct = isinstance(owner, bpy.types.bpy_struct)
    if is_struct and not name:
        raise ValueError("the name of a custom property is not known here")
    struct = owner if is_struct else owner.data
    if struct != struct.id_data and struct.id_data.path_resolve(struct.path_from_id()) != struct:
        raise ValueError("the path leads elsewhere")
    if is_struct:
        return str(owner.path_from_id(name))
    return f"{owner.path_from_id()}.{name}" if name else str(owner.path_from_id())


def value_at(block: Any, path: str) -> Any:
    """A property as a plain value. Raises ValueError if there is none, or it is a long array."""
    return _plain(block.path_resolve(path))


def _plain(value: Any) -> Any:
    if isinstance(value, (str, bytes, int, float, set, type(None))):
        return value
    if isinstance(value, bpy.types.ID):
        return Link(uid(value))
    if isinstance(value, bpy.types.bpy_struct):
        return getattr(value, "name", value.as_pointer())
    if len(value) > _MAX_ARRAY:
        raise ValueError("too long to keep")
    return tuple(map(_plain, value))


class KeptValue(NamedTuple):
    """One side of a change that Blender's undo leaves alone, such as the 3D cursor's place."""

    path: str
    value: Any

    def put_back(self, block: Any) -> None:
        with contextlib.suppress(AttributeError, TypeError, ValueError):
            set_at(block, self.path, by_uid().get(self.value.uid) if isinstance(self.value, Link) else self.value)


def set_at(block: Any, path: str, value: Any) -> None:
    if path.endswith('"]'):
        owner, _, key = path[:-2].rpartition('["')
        (block.path_resolve(owner) if owner else block)[key] = value
    else:
        owner, _, name = path.rpartition(".")
        setattr(block.path_resolve(owner) if owner else block, name, value)


def can_set(block: Any, path: str, old: Any, new: Any) -> bool:
    """Whether a difference is a plain value at a real path, which set_at could write."""
    if not isinstance(old, (str, int, float, set, tuple, type(None))):
        return False
    try:
        value = block.path_resolve(path)
        is_part = isinstance(value, bpy.types.bpy_struct) and not isinstance(value, bpy.types.ID)
        return not (is_part or isinstance(value, bpy.types.bpy_prop_collection)) and bool(_plain(value) == new)
    except (TypeError, ValueError):
        return False
