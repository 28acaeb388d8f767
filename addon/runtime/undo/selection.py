"""Which objects are selected, kept across a rollback."""

from typing import NamedTuple

import bpy

from ..common.datablocks import uid


class Selection(NamedTuple):
    selected: frozenset[int]
    active: int | None

    @staticmethod
    def read() -> "Selection":
        objects = bpy.context.view_layer.objects
        return Selection(frozenset(map(uid, objects.selected)), uid(objects.active) if objects.active else None)

    def put_back(self) -> None:
        if self == Selection.read():
            return
        objects = bpy.context.view_layer.objects
        for obj in objects.values():
            obj.select_set(uid(obj) in self.selected)
            if uid(obj) == self.active:
                objects.active = obj
