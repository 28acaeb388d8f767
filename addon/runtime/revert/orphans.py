"""Bringing back the data that a turn left without users, and that has gone since.

Deleting an object leaves its mesh and materials in the file, so they are no part of that turn's delta. But Blender
drops them at the next save, and the object cannot come back without them.
"""

import contextlib
import time
from collections import defaultdict
from typing import Any

from ..common import datablocks
from ..merge import identities
from ..merge.deltas import Entry
from ..merge.library import Library
from ..merge.parts import Unavailable
from ..merge.paths import differing, references
from .copies import Copy
from .journal import Journal
from .sources import Sources, state_of_linked

# These do not vanish for lack of users: somebody deleted them, which is a conflict.
_DELETED_ON_PURPOSE = ("Object", "Collection", "Scene")


def lost_orphans(journal: Journal, entries: list[Entry], sources: Sources) -> list[Entry]:
    """Entries that make it look as if the turn had removed that data too."""
    known = {entry.key for entry in entries} | identities.live_by_key().keys()
    found: list[Entry] = []
    while wanted := {key for entry in entries for key in _needed_by(entry, journal.dropped)} - known:
        entries = [
            entry
            for copy, keys in _latest_copies(journal, wanted, sources).items()
            for entry in _read(copy, keys, sources)
        ]
        known |= wanted | {entry.key for entry in entries}
        found += entries
    return found


def _needed_by(entry: Entry, dropped: set[str]) -> set[str]:
    before = entry.before or {}
    keys = {key for path in differing(entry.after or {}, before) for key in references(before.get(path))}
    return keys & dropped if entry.after else keys


def _latest_copies(journal: Journal, keys: set[str], sources: Sources) -> dict[Copy, list[str]]:
    chosen = defaultdict(list)
    for key, copies in journal.copies.likeliest(keys, time.time()).items():
        copy = next((copy for copy in copies if key in sources.names_in(copy)), None)
        if copy and sources.names_in(copy)[key][0] not in (*_DELETED_ON_PURPOSE, "Key"):
            chosen[copy].append(key)
    return chosen


def _read(copy: Copy, keys: list[str], sources: Sources) -> list[Entry]:
    names = sources.names_in(copy)
    library = sources.enter_context(Library(copy.path, [names[key] for key in keys]))
    blocks: list[Any] = []
    with contextlib.suppress(Unavailable):  # a damaged copy
        blocks = [block for key in keys if (block := library(*names[key]))]
    if not blocks:
        return []
    blocks += [block.shape_keys for block in blocks if getattr(block, "shape_keys", None)]
    key_by_name = {name: key for key, name in names.items()}
    linked = {
        number: key_by_name.get((datablocks.kind_of(block), block.name))
        for number, block in datablocks.by_uid().items()
        if block.library == blocks[0].library
    }

    def key_of(number: int) -> str:
        return linked.get(number) or identities.key_of(number)

    entries = []
    for block in blocks:
        kind, number = datablocks.kind_of(block), datablocks.uid(block)
        sources.found[kind, block.name] = block
        entries.append(Entry(kind, number, block.name, key_of(number), state_of_linked(block, key_of), None))
    return entries
