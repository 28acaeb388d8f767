"""A snapshot of every datablock, kept current at a cost that follows the change.

Depsgraph events name most candidates. They miss names, custom properties, bulk writes and
whatever the view layer does not evaluate, so cheap scans and the script's own words add the rest.
Comparing snapshots then drops the candidates that did not really change.
"""

import time
from dataclasses import dataclass, field
from itertools import compress, islice
from typing import Any

import bpy

from . import datablocks
from .datablocks import uid, uids
from .differences import differences
from .digests import MAX_WEIGHED_VERTICES, mesh_digests
from .placements import Placements
from .receipt import Change, Receipt
from .snapshot import Struct, capture, custom_properties, forget_plans, property_names

# Counts of datablocks up to which rereading them all is cheaper than being clever.
SMALL_FILE = 120
MAX_UNEVALUATED = 400
MAX_PROVABLE = 3000
LARGE_MESH = 20_000
_MAX_LOOKED_UP = 200  # each look-up walks the list of objects
_SPOT_CHECKS = 40


@dataclass(slots=True)
class Record:
    kind: str
    name: str
    state: Struct | None
    custom: dict[str, Any] | None
    mesh: dict[str, Any] | None = None
    animated: bool = False
    action: int = 0


@dataclass
class Suspicion:
    """What a script gives reason to reread, beyond the depsgraph's word."""

    blocks: list[Any] = field(default_factory=list)
    names: frozenset[str] = frozenset()
    writes_geometry: bool = False
    writes_in_bulk: bool = False
    only_operators: bool = False
    everything: bool = False
    handled: set[int] = field(default_factory=set)


class Ledger:
    def __init__(self) -> None:
        self.records: dict[int, Record] = {}
        self.warm = False
        self._noticed: set[int] = set()
        self.frame_moved = False
        self.touched: set[int] = set()
        self.blind = False
        self._doubtful: set[int] = set()
        self._unevaluated: set[int] = set()
        self._placements = Placements()
        self._listed: dict[str, tuple[list[int], list[str]]] = {}
        self._with_properties: set[int] = set()
        self._visible: set[int] = set()
        self._selection: object = None
        self._weighted: set[int] | None = None
        forget_plans()

    @property
    def stirred(self) -> bool:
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
                    self.records[key] = self._record(kind, block, None, True)
                    if time.monotonic() > deadline:
                        return False
        return True

    def sync(self, suspicion: Suspicion | None = None) -> Receipt:
        """Bring the snapshots up to date and return what changed since the last sync."""
        suspicion = suspicion or Suspicion()
        depsgraph = bpy.context.evaluated_depsgraph_get()
        self._weighted = None
        blocks, candidates = self._scan(suspicion.names)
        suspects = _suspects(suspicion) & blocks.keys()
        reported = self._noticed | self._placements.moved() | self._shown_or_hidden()
        self.touched |= reported
        candidates |= reported | suspects
        candidates.add(uid(bpy.context.scene))
        if len(self._unevaluated) <= MAX_UNEVALUATED or self._unevaluated & suspects:
            candidates |= self._unevaluated
        if self.frame_moved:
            candidates.update(key for key, record in self.records.items() if record.animated)
        small = len(blocks) <= SMALL_FILE and not suspicion.only_operators
        if suspicion.everything or suspicion.writes_in_bulk or small:
            candidates.update(blocks)
        rehashed = self._noticed | suspects if suspicion.writes_geometry else self._noticed
        rehashed = candidates if suspicion.writes_in_bulk else rehashed

        receipt = Receipt()
        before: dict[int, Record] = {}
        doubtful = self._doubtful - self._noticed
        candidates |= _sample(doubtful, suspicion.only_operators)
        self._compare(candidates, blocks, rehashed, before, receipt)
        if any(receipt.changes[key].details for key in doubtful & receipt.changes.keys()):
            self._compare(doubtful - candidates, blocks, rehashed, before, receipt)
            candidates |= doubtful
        if not self.warm or not receipt.only_moves():
            # What has just dropped out of the depsgraph may have been changed first, unreported.
            earlier, self._unevaluated = self._unevaluated, blocks.keys() - {uid(b.original) for b in depsgraph.ids}
            dropped = self._unevaluated - earlier - candidates if self.warm else set()
            self._compare(dropped, blocks, rehashed, before, receipt)
        receipt.attribute(before, self.records)
        receipt.selection = self._selection_changed() or receipt.selection
        self.touched |= receipt.changes.keys()
        self.ignore_reports()
        self.frame_moved = False
        was_warm, self.warm = self.warm, True
        return receipt if was_warm else Receipt()

    def _compare(
        self, keys: set[int], blocks: dict[int, Any], rehashed: set[int], before: dict[int, Record], receipt: Receipt
    ) -> None:
        for key in keys:
            old, block = self.records.get(key), blocks.get(key)
            if old:
                before[key] = old
            if block is None:
                if old:
                    receipt.changes[key] = Change(self.records.pop(key).kind, old.name, "removed")
            elif old:
                new = self.records[key] = self._record(old.kind, block, old, key in rehashed)
                if details := self._details(old, new, block):
                    receipt.changes[key] = Change(new.kind, new.name, "changed", details)
            elif getattr(block, "source", "") != "VIEWER":  # a render result is nobody's work
                new = self.records[key] = self._record(datablocks.kind_of(block), block, None, True)
                receipt.changes[key] = Change(new.kind, new.name, "added")

    def take_touched(self) -> set[int]:
        touched, self.touched, self.blind = self.touched, set(), False
        return touched

    def _scan(self, names: frozenset[str]) -> tuple[dict[int, Any], set[int]]:
        """List every datablock, and pick those that came, went, were renamed or named, or have other properties.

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
            if not names.isdisjoint(labels):
                candidates.update(compress(keys, map(names.__contains__, labels)))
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

    def _record(self, kind: str, block: Any, old: Record | None, rehash: bool) -> Record:
        try:
            state = None if block.library else capture(block)
        except (AttributeError, TypeError, RuntimeError, UnicodeError):  # one odd datablock must not block all edits
            state, self.blind = None, True
        record = Record(kind, block.name, state, custom_properties(block))
        for owner in (getattr(block, "node_tree", None), block):
            if animation := getattr(owner, "animation_data", None):
                record.animated, record.action = True, uid(animation.action) if animation.action else 0
        if kind == "Mesh" and state:
            size = len(block.vertices)
            if old and old.mesh and not rehash and LARGE_MESH < size == old.mesh["geometry"].vertices:
                record.mesh = old.mesh
            else:
                weighted = self._is_weighted(block)
                record.mesh = mesh_digests(block, weighted)
                self.blind |= weighted and size > MAX_WEIGHED_VERTICES
        return record

    def _is_weighted(self, mesh: Any) -> bool:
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


def _sample(doubtful: set[int], only_operators: bool) -> set[int]:
    """Which of the over-reported datablocks to reread. If one of them has changed, all are."""
    if only_operators:  # which act on the selection
        selected = (block for obj in bpy.context.selected_objects for block in (obj, obj.data) if block)
        return doubtful.intersection(map(uid, selected)).union(_spread(doubtful, _SPOT_CHECKS // 10))
    return doubtful if len(doubtful) <= MAX_UNEVALUATED else _spread(doubtful, _SPOT_CHECKS)


def _spread(keys: set[int], count: int) -> set[int]:
    return set(islice(keys, 0, None, 1 + len(keys) // count))


def _suspects(suspicion: Suspicion) -> set[int]:
    named = [bpy.data.objects.get(name) for name in islice(suspicion.names, _MAX_LOOKED_UP) if name.isprintable()]
    suspects = set(suspicion.handled)
    for block in filter(None, [*suspicion.blocks, *named]):
        data = getattr(block, "data", None)
        animation = getattr(block, "animation_data", None)
        material = getattr(block, "active_material", None)
        related = (block, data, getattr(data, "shape_keys", None), animation and animation.action, material)
        suspects.update(map(uid, filter(None, related)))
    return suspects
