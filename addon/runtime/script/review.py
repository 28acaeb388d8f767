"""Turning what a call wrote into its receipt, and into what undo must put back by itself."""

from dataclasses import dataclass, field
from typing import Any

import bpy

from ..common.datablocks import by_uid, related, uid
from ..merge.deltas import Delta
from ..receipt.changes import TOUCHED, Change, Receipt
from ..receipt.digests import Skin
from ..receipt.journal import KeptValue, can_set
from ..receipt.ledger import Ledger, RescanHints, Scope
from ..undo.modes import leave_all_modes
from ..undo.steps import Carried
from .writes import Writes

# Blender carries these parts of a scene over each undo.
_SCENE_PARTS_OUTSIDE_UNDO = ("cursor.", "tool_settings.")
_UNRECORDED = ("use_seam", "use_edge_sharp", "crease", "bevel_weight", "use_freestyle_mark", "weight")


@dataclass
class Review:
    receipt: Receipt
    # False only if every write is known to have changed nothing.
    may_differ: bool = False
    carried: Carried = field(default_factory=dict)
    delta: Delta = field(default_factory=Delta)
    # Changes that nothing can put back, by uid.
    lasting: dict[int, Change] = field(default_factory=dict)

    def extend(self, later: "Review") -> None:
        self.receipt.extend(later.receipt)
        self.receipt.drop_round_trips(later.receipt)
        self.delta.extend(later.delta)
        self.may_differ |= later.may_differ
        self.lasting |= later.lasting
        for key, (before, after) in later.carried.items():
            self.carried[key] = (self.carried[key][0] if key in self.carried else before, after)


def review(writes: Writes, ledger: Ledger) -> Review:
    leave_all_modes()
    receipt, blocks = ledger.compare(writes.hints)
    if writes.unseen and not receipt.changes and writes.hints.scope != Scope.EVERYTHING:
        receipt, blocks = ledger.compare(RescanHints(scope=Scope.EVERYTHING, unseen_code=True), receipt)
    result = Review(receipt)
    result.delta.steps = {key: [ledger.before_and_after(key)] for key in receipt.changes}
    _add_pixels(writes, ledger, result)
    _add_what_snapshots_miss(writes, ledger, blocks, receipt)
    # Such as a mesh's seams. Elsewhere, what snapshots leave out is the state of the interface.
    result.delta.incomplete = any(
        change.kind == "Mesh" and key not in result.delta.steps and _changes_elements(writes, key, change)
        for key, change in receipt.changes.items()
    )
    _carry_values(blocks, result)
    ledger.touched |= writes.journals.keys() | receipt.changes.keys()
    ledger.explain(receipt)
    if writes.unseen and (ledger.skipped_some or not receipt):
        receipt.unexplained = list(writes.unseen)
        receipt.incomplete = ledger.skipped_some
        result.delta.incomplete |= ledger.skipped_some
    result.may_differ = bool(receipt or writes.unseen or writes.removed)
    return result


def _changes_elements(writes: Writes, key: int, change: Change) -> bool:
    names = [*change.details, *writes.journals[key].unchecked] if key in writes.journals else []
    return any(name.rpartition(".")[2] in _UNRECORDED for name in names)


def _add_pixels(writes: Writes, ledger: Ledger, result: Review) -> None:
    receipt = result.receipt
    added = {key for key, change in receipt.changes.items() if (change.kind, change.verb) == ("Image", "added")}
    for key, before, after in writes.pixels.changes(added):
        result.carried[key, "pixels"] = (before, after)
        if before and before is after:
            continue
        result.delta.painted.add(key)
        if key in ledger.records:
            result.delta.steps.setdefault(key, [(ledger.records[key], ledger.records[key])])
            receipt.add_detail(key, ledger.records[key], "pixels", ("before", "after"))
        if before is None or (after is None and key in ledger.records):
            name = ledger.records[key].name if key in ledger.records else writes.pixels.names[key]
            receipt.outside.append({"kind": "pixels", "detail": name})
        if before is None:
            result.lasting[key] = Change("Image", writes.pixels.names[key], "changed", {"pixels": ("before", "after")})


def _add_what_snapshots_miss(writes: Writes, ledger: Ledger, blocks: dict[int, Any], receipt: Receipt) -> None:
    described = set(receipt.changes)
    for key, journal in writes.journals.items():
        record, block = ledger.records.get(key), blocks.get(key)
        if record is None or block is None:
            continue
        if key in described and record.kind != "Scene":
            continue
        for path, old, new in journal.differences(block):
            if key not in described or path.startswith("tool_settings."):
                receipt.add_detail(key, record, path, (old, new))
        # A function may have done its work elsewhere, as keyframe_insert does in an action.
        worked_elsewhere = any(uid(other) in described for other in related(block))
        worked_elsewhere |= bool(described) and journal.called.keys() == {"frame_set"}
        names = [*journal.unchecked, *(() if worked_elsewhere else journal.called)]
        if names and key not in receipt.changes:
            if record.kind == "Scene" and journal.unchecked:  # all that its snapshot lacks is settings of tools
                receipt.outside.append(
                    {"kind": "interface", "detail": f"{record.name}: {', '.join(journal.unchecked)}"}
                )
            receipt.add_detail(key, record, TOUCHED, (None, ", ".join(names)))


def _carry_values(blocks: dict[int, Any], result: Review) -> None:
    for key, change in result.receipt.changes.items():
        if change.verb != "changed":
            continue
        block = blocks[key]
        for path, (old, new) in change.details.items():
            if isinstance(old, Skin):
                result.carried[key, path] = (old, new)
            elif not _is_outside_undo(block, path):
                continue
            elif can_set(block, path, old, new):
                result.carried[key, path] = (KeptValue(path, old), KeptValue(path, new))
            else:
                lasting = result.lasting.setdefault(key, Change(change.kind, change.name, "changed"))
                lasting.details[path] = (old, new)
        if block.library and any(_is_outside_undo(block, path) for path in change.details):
            result.receipt.outside.append({"kind": "linked", "detail": f"{block.name} from {block.library.name}"})
        elif key in result.lasting and change.kind != "Image":
            paths = ", ".join(result.lasting[key].details)
            result.receipt.outside.append({"kind": "interface", "detail": f"{change.name}: {paths}"})


def _is_outside_undo(block: Any, path: str) -> bool:
    if path in ("hidden", "pixels", TOUCHED):  # the eye icon belongs to the view layer, and pixels have their copies
        return False
    if isinstance(block, bpy.types.Scene) and path.startswith(_SCENE_PARTS_OUTSIDE_UNDO):
        return True
    return bool(block.library) or isinstance(block, (bpy.types.Library, bpy.types.Palette))


def assigned_values(writes: Writes) -> set[tuple[int, str, str]]:
    """The uid, path and present value of each property that the call assigned to, if it differs from before."""
    blocks = by_uid() if writes.journals else {}
    return {
        (key, path, repr(new))
        for key in writes.journals.keys() & blocks.keys()
        for path, _, new in writes.journals[key].differences(blocks[key])
    }


def after_rollback(result: Review, ledger: Ledger, still_assigned: set[tuple[int, str, str]]) -> Receipt:
    """What a rollback left behind, which is nothing in nearly every case."""
    left = Receipt(dict(result.lasting), [effect for effect in result.receipt.outside if effect["kind"] == "interface"])
    for key, path, _ in sorted(still_assigned):
        if key not in left.changes:
            left.outside.append({"kind": "interface", "detail": f"{ledger.records[key].name}: {path}"})
    removed = {key: change for key, change in result.receipt.changes.items() if change.verb == "removed"}
    if removed:
        blocks = by_uid()
        names = {(ledger.records[key].kind, block.name) for key, block in blocks.items() if key in ledger.records}
        for key, change in removed.items():
            # Blender may read linked data again under a new uid, or leave only a placeholder for it.
            if getattr(blocks.get(key), "is_missing", False) or (change.kind, change.name) not in names:
                left.changes[key] = change
    ledger.explain(left)
    return left
