"""What a script means by "the selection" and "here". A rebuild gives it those of its first run."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

import bpy

from ..common import host
from ..common.datablocks import uid
from ..common.link import Message
from .marks import assign, groups_in, lines_with_marks


class Surroundings(NamedTuple):
    """It refers to datablocks by uid or by key."""

    selected: list[Any]
    active: Any
    collection: Any
    cursor: list[float]
    # The groups that marks.py describes, as JSON.
    marks: str = "[]"

    @classmethod
    def now(cls, code: str) -> "Surroundings":
        pointing = host.pointing()
        lines = lines_with_marks(code)
        marks = pointing.for_scripts() if pointing and lines else []
        layer = bpy.context.view_layer
        active, collection = layer.objects.active, layer.active_layer_collection.collection
        return cls(
            list(map(uid, layer.objects.selected)),
            active and uid(active),
            None if collection.is_embedded_data else uid(collection),
            list(bpy.context.scene.cursor.location[:]),
            json.dumps([{"marks": marks, "lines": lines}] if marks else []),
        )

    def by_key(self, key_of: Callable[[int], str]) -> "Surroundings":
        active, collection = (number and key_of(number) for number in (self.active, self.collection))
        return Surroundings(list(map(key_of, self.selected)), active, collection, self.cursor, self.marks)

    def for_code(self, code: str, offered: list[Message]) -> "Surroundings":
        """For a revised script, whose new lines get the offered marks."""
        return self._replace(marks=json.dumps(assign(code, groups_in(self.marks), offered)))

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
            pointing.lend(groups_in(self.marks))


def _layer_of(collection: Any, within: Any) -> Any:
    if collection is None or within.exclude:
        return None
    if within.collection == collection:
        return within
    return next(filter(None, (_layer_of(collection, child) for child in within.children)), None)
