"""The .blend files that hold old datablocks: checkpoints, and between them small files of what has changed since.

Many quick turns share one checkpoint. So before a call edits, the datablocks that no file holds in their present
state are written to a file of their own, at a cost that follows the change and not the scene.
"""

import os
import secrets
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

import bpy

from ..common import datablocks
from ..merge import identities
from ..receipt.changes import Change, Receipt
from .folder import Folder
from .names import NameTable, name_table

KEPT_COPIES = 400
# Writing may take this share of the time, and save up this many seconds of it.
_TIME_SHARE = 1 / 10
_SAVED_SECONDS = 2.0
# What the journal's own values bring back of an object.
_PLAIN_PATHS = ("location", "rotation_", "scale", "name", "parent", "hide_", "hidden", "collections")


@dataclass(eq=False)
class Copy:
    path: str
    # The journal's file that gives the keys of its datablocks.
    table: str
    time: float
    # The keys of the datablocks that it was written for, or None if it holds the whole scene.
    keys: list[str] | None = None


class Copies:
    def __init__(self, folder: Folder) -> None:
        self.all: list[Copy] = []
        self._folder = folder
        # The type of each datablock that no copy holds as it is now, by uid.
        self._lacking: dict[int, str] = {}
        self._has_base = False
        self._allowance, self._counted_at = _SAVED_SECONDS, time.monotonic()

    @property
    def are_behind(self) -> bool:
        return bool(self._lacking)

    def note_changes(self, receipt: Receipt) -> None:
        self._lacking.update({key: change.kind for key, change in receipt.changes.items() if _needs_copy(change)})

    def add_whole(self, path: Path, table: str) -> None:
        self._add(Copy(str(path), table, time.time()))
        self._lacking, self._has_base = {}, True

    def ensure_base(self) -> None:
        """A batch run takes no checkpoint, so the file that it opened stands in for one."""
        if self._has_base:
            return
        self._has_base = True
        if bpy.data.filepath:
            self._add(Copy(bpy.data.filepath, self._write_table(), time.time()))
        else:
            blocks = datablocks.by_uid().items()
            added = {key: Change(datablocks.kind_of(block), block.name, "added") for key, block in blocks}
            self.note_changes(Receipt(added))

    def rescue(self, path: Path) -> None:
        """Keep the file at this path if it is one of the copies, since it is about to be replaced or linked from."""
        for copy in self.all:
            if os.path.exists(copy.path) and path.exists() and path.samefile(copy.path):
                kept = self._folder.new_blend()
                copy.path = str(shutil.copyfile(copy.path, kept))
                kept.chmod(0o600)

    def catch_up(self, at_any_cost: bool = False) -> None:
        """Write the datablocks that no copy holds, unless writing has taken too much of the time lately."""
        started = time.monotonic()
        self._allowance = min(_SAVED_SECONDS, self._allowance + (started - self._counted_at) * _TIME_SHARE)
        self._counted_at = started
        if not self._lacking or (self._allowance < 0 and not at_any_cost):
            return
        lacking, self._lacking = self._lacking, {}
        found = {key: block for key, block in datablocks.with_uids(lacking).items() if not block.library}
        # Shape keys can only be saved with their mesh.
        blocks = {block.user if isinstance(block, bpy.types.Key) else block for block in found.values()}
        if blocks:
            path = self._folder.new_blend()
            bpy.data.libraries.write(str(path), blocks, path_remap="NONE")
            path.chmod(0o600)
            keys = {identities.key_of(key) for key in (*found, *map(datablocks.uid, blocks))}
            self._add(Copy(str(path), self._write_table(), time.time(), sorted(keys)))
        self._allowance -= time.monotonic() - started

    def likeliest(self, keys: set[str], ended: float) -> dict[str, list[Copy]]:
        """For each datablock, the copies that may hold it as it was before the turn that ended then, best first."""
        found: dict[str, list[Copy]] = {key: [] for key in keys}
        for copy in sorted(self.all, key=lambda copy: (copy.time > ended, abs(copy.time - ended))):
            if os.path.exists(copy.path):
                for key in keys if copy.keys is None else keys.intersection(copy.keys):
                    found[key].append(copy)
        return found

    def table_of(self, copy: Copy) -> NameTable:
        return dict((self._folder.read(copy.table) or {}).get("names", {}))

    def _add(self, copy: Copy) -> None:
        self.all = [*self.all[1 - KEPT_COPIES :], copy]

    def _write_table(self) -> str:
        name = f"names-{secrets.token_hex(8)}.json"
        self._folder.write(name, {"names": name_table()})
        return name


def _needs_copy(change: Change) -> bool:
    # Saving a scene or a collection would save all that is in it.
    if change.verb == "removed" or change.kind in ("Scene", "Library"):
        return False
    if change.verb == "added":
        return True
    if change.kind == "Object":
        return not all(path.startswith(_PLAIN_PATHS) for path in change.details)
    return change.kind != "Collection"
