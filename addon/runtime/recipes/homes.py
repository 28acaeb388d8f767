"""Which collections hold which objects and collections. A scene stands for its own top collection."""

from collections import defaultdict
from typing import Any

import bpy

from ..common.datablocks import uid, uids
from ..merge.paths import State
from ..receipt.ledger import Record
from .keys import Keys, field

_MEMBER_PATHS = ("members[", "collection.members[")


def members(record: Record | None) -> frozenset[int]:
    if record is None or record.kind not in ("Scene", "Collection"):
        return frozenset()
    return frozenset(field(field(record.state, "collection") or record.state, "members") or ())


def without_members(state: State) -> State:
    return {path: value for path, value in state.items() if not path.startswith(_MEMBER_PATHS)}


class Homes:
    """The homes that each member has at one moment, by uid."""

    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._homes: defaultdict[int, set[int]] = defaultdict(set)
        for home in (*bpy.data.scenes, *bpy.data.collections):
            collection, number = _collection(home), uid(home)
            for member in uids(collection.objects) + uids(collection.children):
                self._homes[member].add(number)

    def of(self, number: int) -> set[str]:
        return set(map(self._keys.of, self._homes[number]))

    def move(self, block: Any, homes: set[str]) -> None:
        """Homes that no longer exist are left out."""
        wanted = {uid(home) for key in homes if (home := self._keys.find(key))}
        present = self._homes[uid(block)]
        for number in wanted - present:
            _list_for(block, self._keys.blocks[number]).link(block)
        for number in present - wanted:
            _list_for(block, self._keys.blocks[number]).unlink(block)
        self._homes[uid(block)] = wanted


def _collection(home: Any) -> Any:
    return home.collection if isinstance(home, bpy.types.Scene) else home


def _list_for(member: Any, home: Any) -> Any:
    collection = _collection(home)
    return collection.objects if isinstance(member, bpy.types.Object) else collection.children
