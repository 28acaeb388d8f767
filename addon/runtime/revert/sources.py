"""Finding a datablock as it was before a turn, in whichever copy holds it so."""

import contextlib
from pathlib import Path
from typing import Any

import bpy

from ..common.datablocks import kind_of, uid
from ..merge import identities
from ..merge.deltas import Entry
from ..merge.library import Library
from ..merge.parts import Unavailable
from ..merge.paths import KeyOf, State, is_a
from ..merge.states import flatten, has_weights
from ..receipt.ledger import record_of
from .copies import Copy
from .journal import Journal, Page

# Each try links from another file, which takes a while in a large scene.
_MAX_TRIES = 6


class Sources(contextlib.ExitStack):
    """Gives linked datablocks for a merge to copy. Leaving the with block removes them."""

    def __init__(self, journal: Journal, page: Page, entries: list[Entry]) -> None:
        super().__init__()
        self._copies = journal.copies
        self._entries = {(entry.kind, entry.before["name"]): entry for entry in entries if entry.before}
        self._candidates = self._copies.likeliest({entry.key for entry in entries}, page.time)
        self._libraries: dict[str, Library] = {}
        self._names: dict[str, dict[str, tuple[str, str]]] = {}
        # Datablocks that are already linked, by type and name.
        self.found: dict[tuple[str, str], Any] = {}

    def find(self, kind: str, name: str) -> Any:
        """The datablock that had this name before the turn, or None."""
        entry = self._entries.get((kind, name))
        if entry is None:
            return self.found.get((kind, name))
        for copy in self._candidates[entry.key][:_MAX_TRIES]:
            with contextlib.suppress(Unavailable):  # a damaged copy
                block = self._link(copy, entry)
                if block and _bulk(state_of_linked(block, identities.key_of)) == _bulk(entry.before):
                    return block
        return None

    def names_in(self, copy: Copy) -> dict[str, tuple[str, str]]:
        """The type and name that each datablock has in a copy, by key."""
        if copy.table not in self._names:
            table = self._copies.table_of(copy)
            self._names[copy.table] = {key: (kind, name) for kind in table for name, key in table[kind].items()}
        return self._names[copy.table]

    def _link(self, copy: Copy, entry: Entry) -> Any:
        names = self.names_in(copy)
        if entry.kind != "Key":
            return self._library(copy)(*names[entry.key]) if entry.key in names else None
        # Shape keys come only with their owner, which may have been renamed.
        keys = identities.live_by_key().get(entry.key)
        owner = keys and names.get(identities.key_of(uid(keys.user)))
        return owner and getattr(self._library(copy)(*owner), "shape_keys", None)

    def _library(self, copy: Copy) -> Library:
        if copy.path == bpy.data.filepath:  # Blender cannot link from the open file
            self._copies.rescue(Path(copy.path))
        if copy.path not in self._libraries:
            names = self.names_in(copy)
            expected = [
                names[entry.key]
                for entry in self._entries.values()
                if entry.key in names and self._candidates[entry.key][:1] == [copy] and _needs_source(entry)
            ]
            self._libraries[copy.path] = self.enter_context(Library(copy.path, expected))
        return self._libraries[copy.path]


def state_of_linked(block: Any, key_of: KeyOf) -> State:
    kind = kind_of(block)
    return flatten(record_of(kind, block, weighted=kind == "Mesh" and has_weights(block), even_if_linked=True), key_of)


def _bulk(state: State | None) -> State:
    """What only a real datablock can bring back. The merge sets all other values from the journal."""
    return {path: value for path, value in (state or {}).items() if is_a("hash", value)}


def _needs_source(entry: Entry) -> bool:
    return entry.kind != "Key" and (not entry.after or _bulk(entry.before) != _bulk(entry.after))
