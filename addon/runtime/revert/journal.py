"""The editing turns of the open file, with what each did.

A turn's delta goes to a file of its own once Blender is idle. Each save of the scene gets an index of the turns that
it holds, from which the journal goes on when that file is opened again.
"""

import contextlib
import os
import secrets
import time
import traceback
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

import bpy

from ..common.link import Addon, Message
from ..merge import identities, stages
from ..merge.deltas import Delta
from ..merge.states import pack, unpack
from ..receipt.changes import Receipt
from ..undo.turns import Turn, Turns
from .copies import Copies, Copy
from .folder import Folder, index_name
from .names import inherit_keys, name_table

KEPT_TURNS = 200


@dataclass
class Page:
    """One turn in the journal."""

    id: str
    prompt: str
    # The journal's file that holds its delta.
    file: str
    # When it last edited.
    time: float = 0.0
    # The id of the turn that this one took back.
    reverts: str = ""
    undone: bool = False
    # Whether it is from before the file was opened.
    inherited: bool = False
    outside: list[Message] = field(default_factory=list)


class Journal:
    def __init__(self, addon: Addon, turns: Turns) -> None:
        self.folder = Folder(addon)
        self._turns = turns
        self._clear()

    def _clear(self) -> None:
        self.copies = Copies(self.folder)
        # The keys of the datablocks that saving has left out of the file.
        self.dropped: set[str] = set()
        self._pages: dict[str, Page] = {}
        # The turns whose deltas are not on disk yet, and those with tweaks that no copy holds yet.
        self._unwritten: dict[str, Turn] = {}
        self._tweaking: set[Turn] = set()

    def note_edit(self, turn: Turn, receipt: Receipt, is_tweak: bool) -> None:
        """What a call changed is copied before the next, which may be revised. A run of tweaks is copied at its end."""
        if not turn.delta:
            return
        page = self._pages.pop(turn.id, None) or Page(turn.id, turn.prompt, f"turn-{secrets.token_hex(8)}.json")
        page.time, page.reverts = time.time(), turn.reverts
        self._pages[turn.id], self._unwritten[turn.id] = page, turn
        if is_tweak:
            self._tweaking.add(turn)
        else:
            self.copies.note_changes(receipt)
        if len(self._pages) > KEPT_TURNS:
            oldest = next(iter(self._pages))
            del self._pages[oldest]
            self._unwritten.pop(oldest, None)

    def note_end(self, turn: Turn) -> None:
        if turn in self._tweaking:
            self._tweaking.remove(turn)
            self.copies.note_changes(turn.receipt)

    def before_edit(self, editing: Turn | None) -> None:
        """See that a copy holds what the turn may be about to replace."""
        for turn in self._tweaking - {editing}:
            self.copies.note_changes(turn.receipt)
        with _best_effort():
            self.copies.ensure_base()
            self.copies.catch_up()

    @property
    def has_idle_work(self) -> bool:
        return self.copies.are_behind or any(turn.client is None for turn in self._unwritten.values())

    def do_idle_work(self) -> None:
        for turn in [turn for turn in self._tweaking if turn.client is None]:  # its client left without ending it
            self.note_end(turn)
        self._write_deltas(running_too=False)
        with _best_effort():
            self.copies.catch_up()
            self.folder.prune_if_due()

    def editing_turns(self) -> list[Message]:
        self._write_deltas(running_too=False)
        reverted = self.reverted()
        return [
            {"id": page.id, "prompt": page.prompt, "reverted": reverted.get(page.id, False), "outside": page.outside}
            for page in reversed(self._pages.values())
            if not page.undone
        ]

    def reverted(self) -> dict[str, bool]:
        """Whether a revert holds, for each turn of which a client may have thought otherwise."""
        self._follow_turns()
        found: dict[str, bool] = {}
        for page in reversed(self._pages.values()):
            if page.inherited:
                found.setdefault(page.id, False)
            if page.reverts and not found.get(page.reverts):
                found[page.reverts] = not (page.undone or found.get(page.id))
        return found

    def page(self, turn_id: str) -> Page | None:
        self._follow_turns()
        return self._pages.get(turn_id)

    def is_running(self, page: Page) -> bool:
        return any(turn.id == page.id for turn in self._turns.running())

    def delta_of(self, page: Page) -> Delta | None:
        """None if it has been pruned or cannot be read."""
        if turn := self._unwritten.get(page.id):
            return turn.delta
        try:
            return Delta.from_json(unpack((self.folder.read(page.file) or {})["delta"], max_bytes=1 << 30))
        except (KeyError, TypeError, ValueError):
            return None

    def stages_of(self, page: Page) -> list[stages.Stage]:
        """There are none unless the turn revised a recipe."""
        if turn := self._unwritten.get(page.id):
            return _stages_to_keep(turn)
        try:
            return stages.from_json(unpack((self.folder.read(page.file) or {})["stages"], max_bytes=1 << 30))
        except (KeyError, TypeError, ValueError):
            return []

    def file_opened(self) -> None:
        self._clear()
        identities.start_afresh()
        index = self.folder.read_index(bpy.data.filepath) if bpy.data.filepath else None
        if index:
            with _best_effort():
                self._adopt(index)
                self.dropped |= inherit_keys(index["names"])
            for page in self._pages.values():
                page.inherited = True

    def file_saved(self, path: Path, of: Path | None = None) -> None:
        """The file at path holds the present scene, or else what the file `of` holds."""
        with _best_effort():
            if of:
                index = self.folder.read(index_name(of))
            else:
                self.copies.rescue(path)
                if self._pages:  # what has no users is about to be lost
                    self.copies.catch_up(at_any_cost=True)
                index = self._index() if self._pages else None
            if index:
                self.folder.write(index_name(path), index)
            else:
                self.folder.path(index_name(path)).unlink(missing_ok=True)

    def checkpoint_taken(self, path: Path) -> None:
        with _best_effort():
            self.folder.write(index_name(path), self._index())
            self.copies.add_whole(path, index_name(path))

    def hand_over(self) -> Message:
        with _best_effort():
            self.copies.catch_up()
        return {**self._records(), "identities": identities.hand_over()}

    def take_over(self, records: Message) -> None:
        identities.take_over(records["identities"])
        self._adopt(records)

    def _index(self) -> Message:
        records = self._records()
        pages = [page for page in records["pages"] if not page["undone"]]
        return {**records, "pages": pages, "names": name_table()}

    def _records(self) -> Message:
        self._write_deltas(running_too=True)
        self._follow_turns()
        copies = [dict(vars(copy)) for copy in self.copies.all if os.path.exists(copy.path)]
        return {"pages": list(map(asdict, self._pages.values())), "copies": copies, "dropped": sorted(self.dropped)}

    def _adopt(self, records: Message) -> None:
        self._pages = {page["id"]: Page(**page) for page in records["pages"]}
        self.copies.all = [Copy(**copy) for copy in records["copies"]]
        self.dropped = set(records["dropped"])

    def _follow_turns(self) -> None:
        for turn in self._turns.stepped():
            if page := self._pages.get(turn.id):
                page.undone, page.outside = turn.status == "undone", turn.outside

    def _write_deltas(self, running_too: bool) -> None:
        for turn in [turn for turn in self._unwritten.values() if running_too or turn.client is None]:
            del self._unwritten[turn.id]
            with _best_effort():
                stored = turn.delta.to_json()
                if stored["entries"]:
                    content = {"delta": pack(stored), "stages": pack(stages.to_json(_stages_to_keep(turn)))}
                    self.folder.write(self._pages[turn.id].file, content)
                else:  # it put everything back itself
                    del self._pages[turn.id]


def _stages_to_keep(turn: Turn) -> list[stages.Stage]:
    return stages.joined(turn.stages) if any(isinstance(stage, stages.Revision) for stage in turn.stages) else []


@contextlib.contextmanager
def _best_effort() -> Iterator[None]:
    """A full disk must not stop an edit or a save. A revert that needs what is then missing says so."""
    try:
        yield
    except (OSError, RuntimeError, KeyError, TypeError):
        traceback.print_exc()
