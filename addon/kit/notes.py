"""Measurements that go with a receipt, so that the model need not ask for them."""

from typing import Any

import bpy

from ..burin.datablocks import uids
from ..burin.receipt import Receipt
from .measure import bounds, rounded

MAX_MEASURED = 40
_PLACING = ("location", "rotation", "scale", "delta_", "parent", "modifiers", "constraints", "data")


def annotate(receipt: Receipt) -> dict[int, dict[str, Any]]:
    """Return extra fields for the receipt's entries, by uid."""
    placed = [
        key
        for key, change in receipt.changes.items()
        if change.kind == "Object"
        and (change.verb == "added" or any(path.startswith(_PLACING) for path in change.details))
    ]
    if not placed or len(placed) > MAX_MEASURED:
        return {}
    rows = {key: row for row, key in enumerate(uids(bpy.data.objects))}
    return {key: _measure(bpy.data.objects[rows[key]]) for key in placed}


def _measure(obj: Any) -> dict[str, Any]:
    note: dict[str, Any] = {"kind": obj.type}
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    if evaluated.is_evaluated:
        low, high = bounds(obj)
        note["bounds"] = [rounded(low), rounded(high)]
        if obj.type == "MESH":
            note["vertices"], note["faces"] = len(evaluated.data.vertices), len(evaluated.data.polygons)
    return note
