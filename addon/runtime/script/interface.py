"""What a script changes in Blender's windows, editors and brushes, which undo leaves alone."""

import contextlib
from typing import Any

import bpy

from ..common.link import Message

_MAX_LISTED = 10
_MAX_KEPT = 1000


class InterfaceChanges:
    def __init__(self) -> None:
        self._assigned: list[tuple[Any, str, Any]] = []
        self._lasting: dict[str, None] = {}

    def note_assignment(self, owner: Any, name: str) -> None:
        """Name is empty for an item of an array."""
        if not name or len(self._assigned) >= _MAX_KEPT or not hasattr(owner, name):
            self.note_lasting(_label(owner, name))
            return
        old = getattr(owner, name)
        is_array = hasattr(old, "__len__") and not isinstance(old, (str, set, bpy.types.bpy_struct))
        self._assigned.append((owner, name, old[:] if is_array else old))

    def note_lasting(self, label: str) -> None:
        self.let_go()
        self._lasting[label] = None

    def let_go(self) -> None:
        """What runs next may close an editor, and a reference into that would then crash Blender."""
        self._lasting.update(dict.fromkeys(_label(owner, name) for owner, name, _ in self._assigned))
        self._assigned = []

    def put_back(self) -> None:
        while self._assigned:
            owner, name, old = self._assigned.pop()
            with contextlib.suppress(AttributeError, ReferenceError, TypeError):  # the assignment failed too
                setattr(owner, name, old)

    def effects(self) -> list[Message]:
        self.let_go()
        return [{"kind": "interface", "detail": label} for label in list(self._lasting)[:_MAX_LISTED]]


def _label(owner: Any, name: str) -> str:
    return f"{type(owner).__name__}.{name}" if name else repr(owner).rpartition(".")[2]
