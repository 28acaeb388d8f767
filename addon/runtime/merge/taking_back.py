"""Taking back one delta, and keeping all that was done since."""

import functools
from collections.abc import Callable
from typing import Any

import bpy

from . import identities
from .deltas import Delta, Entry
from .merging import merge
from .parts import Clash, Conflict, Names, Part, Unavailable

# Gives a datablock as it was before the delta, by its type and its name then, or None. A Library is one.
OldDatablocks = Callable[[str, str], Any]


def take_back(delta: Delta, old_datablocks: OldDatablocks, force: bool = False, names: Names | None = None) -> None:
    """Raises Conflict or Unavailable. Names is for a delta from before the file was loaded, whose uids are gone."""
    if delta.incomplete:
        raise Unavailable("not all of that change could be recorded, so nothing was changed: use undo")
    names = names or Names(identities.key_of, identities.live_by_key().get)
    parts, painted_since = [], []
    for entry in delta.entries():
        if entry.painted and entry.before:
            raise Unavailable(f'the earlier pixels of Image "{entry.name}" are not available, so nothing was changed')
        live = names.find(entry.key)
        if entry.kind == "Image" and live and not entry.before and live.is_dirty and not entry.painted:
            painted_since.append(Clash("Image", live.name, "pixels", "was changed since"))
        source = functools.partial(_old, entry, old_datablocks)
        parts.append(Part(entry.key, entry.kind, entry.after, entry.before, live, source))
    if painted_since and not force:
        raise Conflict(painted_since)
    merge(parts, names, force)


def _old(entry: Entry, old_datablocks: OldDatablocks) -> Any:
    if entry.kind == "Collection":  # its state says all, and linking it would link all its members
        return bpy.data.collections.new(entry.name)
    return old_datablocks(entry.kind, entry.before["name"]) if entry.before else None
