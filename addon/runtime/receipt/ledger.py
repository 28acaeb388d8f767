"""A snapshot of every datablock, kept current at a cost that follows the change.

A call's record of its writes names the datablocks to read again. Depsgraph events and cheap scans add those that
operators and other people changed. Comparing snapshots then gives the differences.
"""

import enum
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress, islice
from typing import Any

import bpy

from ..common import datablocks
from ..common.datablocks import uid, uids
from .changes import Change, Receipt
from .differences import differences
from .digests import mesh_digests
from .placements import Placements
from .snapshot import capture, custom_properties, forget_plans, property_names
from .values import Struct

# Up to this many datablocks, reading all again is cheap enough to do with no particular reason.
_SMALL_FILE = 120
_SPOT_CHECKS = 4
_LARGE_MESH_VERTICES = 20_000


class Scope(enum.IntEnum):
    """How far to look beyond the datablocks that are known to be concerned."""

    KNOWN = 0
    # Blender reports only what the view layer evaluates. A removal, or the kit, may have changed the rest.
    UNEVALUATED = 1
    EVERYTHING = 2


# How long one comparison may spend on datablocks that are not known to be concerned.
_SPARE_SECONDS = {Scope.KNOWN: 0.025, Scope.UNEVALUATED: 0.05, Scope.EVERYTHING: 1.0}


@dataclass(slots=True)
class Record:
    kind: str
    name: str
    state: Struct | None
    custom: dict[str, Any] | None
    mesh: dict[str, Any] | None = None
    animated: bool = False
    action: int = 0
    # How long the snapshot took.
    seconds: float = 0.0


@dataclass
class RescanHints:
    """Datablocks to snapshot again although the depsgraph did not report them."""

    blocks: set[int] = field(default_factory=set)
    scope: Scope = Scope.KNOWN
    # Whether code ran whose writes are known only from Blender's reports.
    unseen_code: bool = False


class Ledger:
    def __init__(self) -> None:
        self.records: dict[int, Record] = {}
        self.warm = False
        self.frame_moved = False
        # What changed since the last undo step.
        self.touched: set[int] = set()
        # What an undo or a redo has changed, which Blender does not report.
        self.unreported: set[int] = set()
        # Whether the last comparison was meant to cover everything, and ran out of time.
        self.skipped_some = False
        self._noticed: set[int] = set()
        self._doubtful: set[int] = set()
        self._before: dict[int, Record] = {}
        self._just_read: set[int] = set()
        self._placements = Placements()
        self._listed: dict[str, tuple[list[int], list[str]]] = {}
        self._with_properties: set[int] = set()
        self._visible: set[int] = set()
        self._selection: object = None
        self._weighted: set[int] | None = None
        forget_plans()

    @property
    def has_updates(self) -> bool:
        """Whether Blender has reported anything since the last sync."""
        return bool(self._noticed or self._doubtful)

    def notice(self, depsgraph: Any) -> None:
        for update in depsgraph.updates:
            block, reshaped = update.id.original, update.is_updated_geometry
            only_shading = update.is_updated_shading and not (reshaped or update.is_updated_transform)
            # Adding an object, or editing a material, makes Blender report the shading of all that it might concern.
            if only_shading and isinstance(block, (bpy.types.Object, bpy.types.Mesh)):
                self._doubtful.add(uid(block))
                continue
            self._noticed.add(uid(block))
            if reshaped and isinstance(block, bpy.types.Object) and block.data:
                self._noticed.add(uid(block.data))

    def ignore_reports(self) -> None:
        self._noticed, self._doubtful = set(), set()

    def warm_up(self, seconds: float) -> bool:
        """Take first snapshots for a while, so that a large file does not freeze. True when done."""
        deadline = time.monotonic() + seconds
        self._weighted = None
        for kind, collection in datablocks.collections():
            for key, block in zip(uids(collection), collection.values(), strict=True):
                if key not in self.records and getattr(block, "source", "") != "VIEWER":
                    self.records[key] = self._record(kind, block)
                    if time.monotonic() > deadline:
                        return False
        return True

    def sync(self) -> Receipt:
        """Bring the snapshots up to date, and return what others have changed since the last comparison."""
        receipt, _ = self.compare(None)
        self.explain(receipt)
        was_warm, self.warm = self.warm, True
        return receipt if was_warm else Receipt()

    def refresh(self, blocks: list[Any]) -> Receipt:
        """Like sync, for these datablocks alone. Linked ones get their first snapshot here."""
        receipt, known = Receipt(), {uid(block): block for block in blocks if uid(block) in self.records}
        self._before = {}
        for key, block in known.items():
            if block.library and self.records[key].state is None:
                self.records[key] = self._record(self.records[key].kind, block, even_if_linked=True)
        self._reread(known.keys() - self._just_read, known, receipt)
        self.explain(receipt)
        return receipt

    def compare(self, hints: RescanHints | None, so_far: Receipt | None = None) -> tuple[Receipt, dict[int, Any]]:
        """Return what differs from the snapshots, and all datablocks by uid. Hints is None if no call has written."""
        depsgraph = bpy.context.evaluated_depsgraph_get()
        self._weighted, self.skipped_some = None, False
        receipt = Receipt() if so_far is None else so_far
        self._before = {}
        blocks, known = self._scan()
        moved = self._placements.moved() | self._shown_or_hidden()
        self.touched |= moved | self._noticed
        known |= moved | self.unreported | (hints.blocks if hints else set())
        if self.frame_moved:
            known.update(key for key, record in self.records.items() if record.animated)
        if hints is None or hints.unseen_code or hints.scope != Scope.KNOWN:
            known |= self._noticed
        possible = self._noticed | {uid(bpy.context.scene)}
        doubtful = self._doubtful - self._noticed
        if hints is None or hints.unseen_code:
            possible |= _likeliest(doubtful)

        scope = hints.scope if hints else Scope.KNOWN
        only_reported = hints is not None and hints.unseen_code and scope == Scope.KNOWN
        if scope == Scope.EVERYTHING or (len(blocks) <= _SMALL_FILE and not only_reported):
            possible.update(blocks)
        elif scope == Scope.UNEVALUATED:
            possible.update(blocks.keys() - {uid(block.original) for block in depsgraph.ids})
        if scope != Scope.EVERYTHING:
            possible = {key for key in possible if not self._is_large_mesh(key)}
        possible = (possible & self.records.keys()) - known
        affordable = self._affordable(possible, _SPARE_SECONDS[scope])
        self.skipped_some = scope == Scope.EVERYTHING and len(affordable) < len(possible)
        known |= affordable
        self._reread(known, blocks, receipt)
        explicit = hints.blocks if hints else set()
        if any(_escapes_scans(receipt.changes[key]) for key in (doubtful - explicit) & receipt.changes.keys()):
            self._reread({key for key in doubtful - known if not self._is_large_mesh(key)}, blocks, receipt)

        receipt.selection |= self._selection_changed()
        self.touched |= receipt.changes.keys()
        self._just_read = known if hints is None else set()
        self.ignore_reports()
        self.frame_moved, self.unreported = False, set()
        return receipt, blocks

    def explain(self, receipt: Receipt) -> None:
        """Put the latest comparison's differences into the terms that people use."""
        receipt.attribute(self._before, self.records)

    def before_and_after(self, key: int) -> tuple[Record | None, Record | None]:
        """The snapshots of a datablock on either side of the latest comparison."""
        return self._before.get(key), self.records.get(key)

    def take_touched(self) -> set[int]:
        touched, self.touched = self.touched, set()
        return touched

    def _is_large_mesh(self, key: int) -> bool:
        """Reading one is slow, and makes Blender copy it into the next undo step."""
        record = self.records.get(key)
        return bool(record and record.mesh and record.mesh["geometry"].vertices > _LARGE_MESH_VERTICES)

    def _affordable(self, keys: set[int], seconds: float) -> set[int]:
        """As many as can be read in this time, the cheapest first."""
        chosen = set()
        for key in sorted(keys, key=lambda key: self.records[key].seconds):
            seconds -= self.records[key].seconds
            if seconds < 0:
                break
            chosen.add(key)
        return chosen

    def _reread(self, keys: Iterable[int], blocks: dict[int, Any], receipt: Receipt) -> None:
        for key in keys:
            old, block = self.records.get(key), blocks.get(key)
            if old:
                self._before[key] = old
            if block is None:
                if old:
                    receipt.changes[key] = Change(self.records.pop(key).kind, old.name, "removed")
            elif old:
                new = self.records[key] = self._record(old.kind, block, even_if_linked=old.state is not None)
                if details := self._details(old, new, block):
                    receipt.changes[key] = Change(new.kind, new.name, "changed", details)
            elif getattr(block, "source", "") != "VIEWER":  # a render result is nobody's work
                new = self.records[key] = self._record(datablocks.kind_of(block), block)
                receipt.changes[key] = Change(new.kind, new.name, "added")

    def _scan(self) -> tuple[dict[int, Any], set[int]]:
        """List every datablock, and pick those that came, went, were renamed, or have other properties.

        This runs twice per call over the whole file, so it leaves the loops to C.
        """
        blocks: dict[int, Any] = {}
        candidates: set[int] = set()
        listed, self._listed = self._listed, {}
        with_properties: set[int] = set()
        for kind, collection in datablocks.collections():
            keys, labels, values = uids(collection), collection.keys(), collection.values()
            self._listed[kind] = keys, labels
            if (earlier := listed.pop(kind, ([], []))) != (keys, labels):
                differing = set(zip(*earlier, strict=True)) ^ set(zip(keys, labels, strict=True))
                candidates.update(key for key, _ in differing)
            with_properties.update(compress(keys, map(property_names, values)))
            blocks.update(zip(keys, values, strict=True))
        candidates.update(key for keys, _ in listed.values() for key in keys)
        if not self.warm:  # warm_up may have recorded what has gone since
            candidates = (blocks.keys() ^ self.records.keys()) | {k for k in candidates if self._is_stale(k, blocks)}
        candidates.update(key for key in with_properties | self._with_properties if self._is_stale(key, blocks))
        self._with_properties = with_properties
        return blocks, candidates

    def _is_stale(self, key: int, blocks: dict[int, Any]) -> bool:
        record, block = self.records.get(key), blocks.get(key)
        return not record or not block or (record.name, record.custom) != (block.name, custom_properties(block))

    def _shown_or_hidden(self) -> set[int]:
        if self.warm and uid(bpy.context.scene) not in self._noticed:
            return set()
        old, self._visible = self._visible, set(map(uid, bpy.context.visible_objects))
        return old ^ self._visible if self.warm else set()

    def _selection_changed(self) -> bool:
        objects = bpy.context.view_layer.objects
        old, self._selection = (
            self._selection,
            (set(map(uid, objects.selected)), objects.active and uid(objects.active)),
        )
        return old != self._selection

    def _record(self, kind: str, block: Any, even_if_linked: bool = False) -> Record:
        return record_of(kind, block, kind == "Mesh" and self._is_weighted(block), even_if_linked)

    def _is_weighted(self, mesh: Any) -> bool:
        earlier = self.records.get(uid(mesh))
        if earlier and earlier.mesh and earlier.mesh.get("weights"):  # they outlive the object that names their groups
            return True
        if self._weighted is None:
            self._weighted = {uid(obj.data) for obj in bpy.data.objects if obj.vertex_groups and obj.data}
        return uid(mesh) in self._weighted

    def _details(self, old: Record, new: Record, block: Any) -> dict[str, tuple[Any, Any]]:
        found = [
            *differences("name", old.name, new.name),
            *differences("", old.mesh, new.mesh),
            *differences("", old.state, new.state),
            *differences("custom properties", old.custom, new.custom),
        ]
        # Playing the animation is nobody's edit.
        played = datablocks.animated_paths(block) if found and self.frame_moved and new.animated else set()
        return {path: (before, after) for path, before, after in found if path not in played}


def record_of(kind: str, block: Any, weighted: bool, even_if_linked: bool = False) -> Record:
    started = time.perf_counter()
    # In 3.4 shape keys can outlive their mesh, and reading them then crashes.
    readable = (even_if_linked or not block.library) and not (kind == "Key" and block.user is None)
    try:
        state = capture(block) if readable else None
    except (AttributeError, TypeError, RuntimeError, UnicodeError):  # one odd datablock must not block all edits
        state = None
    record = Record(kind, block.name, state, custom_properties(block))
    for owner in (getattr(block, "node_tree", None), block):
        if animation := getattr(owner, "animation_data", None):
            record.animated, record.action = True, uid(animation.action) if animation.action else 0
    if kind == "Mesh" and state:
        record.mesh = mesh_digests(block, weighted)
    record.seconds = time.perf_counter() - started
    return record


def _escapes_scans(change: Change) -> bool:
    """Whether other datablocks could have changed like this unnoticed. All names and custom properties are compared."""
    return any(path != "name" and not path.startswith("custom properties") for path in change.details)


def _likeliest(doubtful: set[int]) -> set[int]:
    """Which of the over-reported datablocks to read again: the selected ones, and a few others as a sample."""
    if not doubtful:
        return set()
    selected = (block for obj in bpy.context.selected_objects for block in (obj, obj.data) if block)
    sample = islice(doubtful, 0, None, 1 + len(doubtful) // _SPOT_CHECKS)
    return doubtful.intersection(map(uid, selected)).union(sample)
