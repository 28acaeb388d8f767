"""Knowing datablocks again in a saved file, where names are all that they have."""

from typing import Any

import bpy

from ..common import datablocks
from ..merge import identities

# The key of each datablock of one file, by type and name.
NameTable = dict[str, dict[str, str]]


def name_table() -> NameTable:
    return {
        kind: dict(zip(_names(collection), map(identities.key_of, datablocks.uids(collection)), strict=True))
        for kind, collection in datablocks.collections()
    }


def inherit_keys(table: NameTable) -> set[str]:
    """Give the datablocks of a file that was just opened the keys that they had when it was saved.

    Return the keys of those that the file lacks, as a rule because they had no users.
    """
    missing = {key for names in table.values() for key in names.values()}
    for kind, collection in datablocks.collections():
        saved = table.get(kind, {})
        for name, block in zip(_names(collection), collection.values(), strict=True):
            if name in saved:
                identities.note_stand_in(block, saved[name])
                missing.discard(saved[name])
    return missing


def _names(collection: Any) -> list[str]:
    """A linked datablock may have the name of a local one."""
    return [block.name_full for block in collection] if bpy.data.libraries else list(collection.keys())
