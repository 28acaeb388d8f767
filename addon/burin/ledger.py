"""A snapshot of every datablock, kept current at a cost that follows the change.

Depsgraph events name most candidates. They miss names, custom properties, bulk writes and
whatever the view layer does not evaluate, so cheap scans and the script's own words add the rest.
Comparing snapshots then drops the candidates that did not really change.
"""

import time
from dataclasses import dataclass, field
from typing import Any

import bpy

from . import datablocks
from .datablocks import uid, uids
from .differences import differences
from .digests import MAX_WEIGHED_VERTICES, column, mesh_digests
from .receipt import Change, Receipt
from .snapshot import Struct, capture, custom_properties, forget_plans

# Counts of datablocks up to which rereading them all is cheaper than being clever.
SMALL_FILE = 120
MAX_UNEVALUATED = 400
MAX_PROVABLE = 3000
LARGE_MESH = 20_000
_TRANSFORMS = (("location", 3), ("rotation_euler", 3), ("rotation_quaternion", 4), ("scale", 3))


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
    everything: bool = False


class Ledger:
    def __init__(self) -> None:
        self.records: dict[int, Record] = {}
        self.warm = False
        self.noticed: set[int] = set()
        self.frame_moved = False
        self.touched: set[int] = set()
        self.blind = False
        self._unevaluated: set[int] = set()
        self._placements: tuple[list[int], list[bytes]] = ([], [])
        self._visible: set[int] = set()
        self._selection: object = None
        self._weighted: set[int] | None = None
        forget_plans()

    def notice(self, depsgraph: Any) -> None:
        for update in depsgraph.updates:
            block = update.id.original
            self.noticed.add(uid(block))
            if update.is_updated_geometry and isinstance(block, bpy.types.Object) and block.data:
                self.noticed.add(uid(block.data))

    def warm_up(self, seconds: float) -> bool:
        """Take first snapshots for a while, so that a large file does not freeze. True when done."""
        deadline = time.monotonic() + seconds
        self._weighted = None
        for kind, collection in datablocks.collections():
            for key, block in zip(uids(collection), collection.values(), strict=True):
                if key not in self.records:
                    self.records[key] = self._record(kind, block, None, True)
                    if time.monotonic() > deadline:
                        return False
        return True

    def sync(self, suspicion: Suspicion | None = None) -> Receipt:
        """Bring the snapshots up to date and return what changed since the last sync."""
        suspicion = suspicion or Suspicion()
        depsgraph = bpy.context.evaluated_depsgraph_get()
        self._weighted = None
        blocks: dict[int, Any] = {}
        fresh: dict[int, str] = {}
        candidates = self._scan(suspicion.names, blocks, fresh)
        suspects = self._suspects(suspicion, blocks)
        candidates |= self.noticed | self._moved() | self._shown_or_hidden()
        self.touched |= candidates | suspects | fresh.keys()
        candidates |= suspects | self._unevaluated_candidates(depsgraph, blocks, suspects)
        candidates.add(uid(bpy.context.scene))
        if self.frame_moved:
            candidates.update(key for key, record in self.records.items() if record.animated)
        if suspicion.everything or suspicion.writes_in_bulk or len(blocks) <= SMALL_FILE:
            candidates = set(blocks)
        rehashed = self.noticed | suspects if suspicion.writes_geometry else self.noticed

        receipt = Receipt()
        before = {key: self.records.pop(key) for key in self.records.keys() - blocks.keys()}
        for key, old in before.items():
            receipt.changes[key] = Change(old.kind, old.name, "removed")
        for key, kind in fresh.items():
            new = self.records[key] = self._record(kind, blocks[key], None, True)
            receipt.changes[key] = Change(kind, new.name, "added")
        for key in (candidates & blocks.keys()) - fresh.keys():
            old = before[key] = self.records[key]
            rehash = suspicion.writes_in_bulk or key in rehashed
            new = self.records[key] = self._record(old.kind, blocks[key], old, rehash)
            if details := self._details(old, new, blocks[key]):
                receipt.changes[key] = Change(new.kind, new.name, "changed", details)
        receipt.attribute(before, self.records)
        receipt.selection = self._selection_changed() or receipt.selection
        self.touched |= receipt.changes.keys()
        self.noticed, self.frame_moved = set(), False
        was_warm, self.warm = self.warm, True
        return receipt if was_warm else Receipt()

    def take_touched(self) -> set[int]:
        touched, self.touched, self.blind = self.touched, set(), False
        return touched

    def _scan(self, names: frozenset[str], blocks: dict[int, Any], fresh: dict[int, str]) -> set[int]:
        """List every datablock, and return those whose name or custom properties call for a closer look."""
        candidates = set()
        records = self.records
        for kind, collection in datablocks.collections():
            for key, (name, block) in zip(uids(collection), collection.items(), strict=True):
                record = records.get(key)
                if record is None:
                    if kind == "Image" and block.source == "VIEWER":
                        continue
                    fresh[key] = kind
                elif name != record.name or name in names or custom_properties(block) != record.custom:
                    candidates.add(key)
                blocks[key] = block
        return candidates

    def _suspects(self, suspicion: Suspicion, blocks: dict[int, Any]) -> set[int]:
        named = [bpy.data.objects.get(name) for name in suspicion.names] if suspicion.names else []
        suspects = set()
        for block in filter(None, [*suspicion.blocks, *named]):
            data = getattr(block, "data", None)
            animation = getattr(block, "animation_data", None)
            related = (block, data, getattr(data, "shape_keys", None), animation and animation.action)
            suspects.update(map(uid, filter(None, related)))
        return suspects & blocks.keys()

    def _unevaluated_candidates(self, depsgraph: Any, blocks: dict[int, Any], suspects: set[int]) -> set[int]:
        now = blocks.keys() - {uid(block.original) for block in depsgraph.ids}
        either, self._unevaluated = now | self._unevaluated, now
        return either if len(either) <= MAX_UNEVALUATED or either & suspects else set()

    def _moved(self) -> set[int]:
        objects = bpy.data.objects
        keys, columns = uids(objects), [bytes(column(objects, name, "f", width)) for name, width in _TRANSFORMS]
        (old_keys, old_columns), self._placements = self._placements, (keys, columns)
        old_rows = dict(zip(old_keys, range(len(old_keys)), strict=True))
        moved: set[int] = set()
        for (_, width), old, new in zip(_TRANSFORMS, old_columns, columns, strict=False):
            if old != new or keys != old_keys:
                size = 4 * width
                for row, key in enumerate(keys):
                    start = old_rows.get(key, -1) * size
                    if old[start : start + size] != new[row * size : row * size + size]:
                        moved.add(key)
        return moved

    def _shown_or_hidden(self) -> set[int]:
        old, self._visible = self._visible, set(map(uid, bpy.context.visible_objects))
        return old ^ self._visible if self.warm else set()

    def _selection_changed(self) -> bool:
        objects = bpy.context.view_layer.objects
        old, self._selection = self._selection, (set(map(uid, objects.selected)), objects.active and uid(objects.active))
        return old != self._selection

    def _record(self, kind: str, block: Any, old: Record | None, rehash: bool) -> Record:
        state = None if block.library else capture(block)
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
        played = _animated_paths(block) if found and self.frame_moved and new.animated else set()
        return {path: (before, after) for path, before, after in found if path not in played}


def _animated_paths(block: Any) -> set[str]:
    """Changing the frame rewrites these, which is nobody's edit."""
    paths = set()
    for prefix, owner in (("", block), ("node_tree.", getattr(block, "node_tree", None))):
        if animation := getattr(owner, "animation_data", None):
            for curve in (*datablocks.fcurves(owner), *animation.drivers):
                paths.add(prefix + curve.data_path)
                paths.add(prefix + _by_name(owner, curve.data_path))
    return paths


def _by_name(owner: Any, path: str) -> str:
    """F-curves address sockets by position and custom properties by subscript; snapshots use names."""
    if path.startswith('["'):
        return "custom properties." + path[2:-2]
    if not path.endswith("].default_value"):
        return path
    try:
        socket = owner.path_resolve(path.removesuffix(".default_value"))
    except ValueError:
        return path
    return f'{path.rpartition("[")[0]}["{socket.name}"].default_value'
