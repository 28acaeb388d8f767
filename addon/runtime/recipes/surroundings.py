"""What a script means by "the selection" and "here". A rebuild gives it those of its first run."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import bpy

from ..common import host
from ..common.datablocks import uid

_USES_MARKS = re.compile(r"\b(marks|marked)\b")


class Surroundings(NamedTuple):
    """It refers to datablocks by uid or by key."""

    selected: list[Any]
    active: Any
    collection: Any
    cursor: list[float]
    # As JSON, and only for a script that uses them.
    marks: str = "[]"

    @classmethod
    def now(cls, code: str) -> "Surroundings":
        pointing = host.pointing()
        layer = bpy.context.view_layer
        active, collection = layer.objects.active, layer.active_layer_collection.collection
        return cls(
            list(map(uid, layer.objects.selected)),
            active and uid(active),
            None if collection.is_embedded_data else uid(collection),
            list(bpy.context.scene.cursor.location[:]),
            json.dumps(pointing.for_scripts() if pointing and _USES_MARKS.search(code) else []),
        )

    def by_key(self, key_of: Callable[[int], str]) -> "Surroundings":
        active, collection = (number and key_of(number) for number in (self.active, self.collection))
        return Surroundings(list(map(key_of, self.selected)), active, collection, self.cursor, self.marks)

    def with_marks_of(self, other: "Surroundings") -> "Surroundings":
        """For a script that only now begins to use marks."""
        return self._replace(marks=other.marks) if self.marks == "[]" else self

    def enter(self, find: Callable[[str], Any]) -> None:
        bpy.context.view_layer.update()
        layer = bpy.context.view_layer
        wanted, present = set(map(find, self.selected)), set(layer.objects.selected)
        active = find(self.active)
        reachable = set(layer.objects) if wanted != present or active != layer.objects.active else set()
        for obj in (wanted ^ present) & reachable:
            obj.select_set(obj in wanted)
        if active != layer.objects.active:
            layer.objects.active = active if active in reachable else None
        collection = _layer_of(find(self.collection), layer.layer_collection) or layer.layer_collection
        if collection != layer.active_layer_collection:
            layer.active_layer_collection = collection
        if list(bpy.context.scene.cursor.location[:]) != self.cursor:
            bpy.context.scene.cursor.location = self.cursor
        if pointing := host.pointing():
            pointing.lend(json.loads(self.marks))


def _layer_of(collection: Any, within: Any) -> Any:
    if collection is None or within.exclude:
        return None
    if within.collection == collection:
        return within
    return next(filter(None, (_layer_of(collection, child) for child in within.children)), None)
