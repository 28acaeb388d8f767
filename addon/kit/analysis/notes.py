"""Measurements that go with a receipt, so that the model need not ask for them."""

from typing import Any

import bpy

from ...runtime.common.datablocks import uids
from ...runtime.common.host import ChangeSummary
from ..base.measure import Box, boxes, rounded, visible_solids
from ..files.importing import credit_of
from .contacts import Part

MAX_MEASURED = 40
MAX_COMPARED = 200
MAX_INSTANCES = 2000
_PLACING = ("location", "rotation", "scale", "delta_", "parent", "modifiers", "constraints", "data")


def annotate(changes: dict[int, ChangeSummary]) -> dict[int, dict[str, Any]]:
    """Return extra fields for the receipt's entries, by uid."""
    notes = _placements(changes)
    for kind, collection in (
        ("Object", bpy.data.objects),
        ("Material", bpy.data.materials),
        ("World", bpy.data.worlds),
    ):
        added = {key for key, change in changes.items() if (change.kind, change.verb) == (kind, "added")}
        for key, block in zip(uids(collection), collection.values(), strict=True) if added else ():
            if key in added and (credit := credit_of(block)):
                notes.setdefault(key, {})["credit"] = credit
    return notes


def _placements(changes: dict[int, ChangeSummary]) -> dict[int, dict[str, Any]]:
    placed = [
        key
        for key, change in changes.items()
        if change.kind == "Object"
        and (change.verb == "added" or any(path.startswith(_PLACING) for path in change.paths))
    ]
    if not 0 < len(placed) <= MAX_MEASURED:
        return {}
    rows = {key: row for row, key in enumerate(uids(bpy.data.objects))}
    objects = {key: bpy.data.objects[rows[key]] for key in placed}
    added = {obj: key for key, obj in objects.items() if changes[key].verb == "added"}
    neighbours = visible_solids() if added and len(rows) <= MAX_COMPARED else []
    found = boxes({*objects.values(), *neighbours}, MAX_INSTANCES)
    notes = {key: _measure(obj, found[obj]) for key, obj in objects.items() if obj in found}
    depsgraph = bpy.context.evaluated_depsgraph_get()
    # Whether a part floats cannot be told while a neighbour's size is unknown.
    parts = [Part(obj, found[obj], depsgraph) for obj in neighbours] if found.keys() >= set(neighbours) else []
    for part in parts:
        if part.obj in added and len(parts) > 1 and _floats(part, parts):
            notes[added[part.obj]]["floats"] = True
    return notes


def _floats(part: Part, parts: list[Part]) -> bool:
    """Boxes alone decide, which is cheap and never wrong about a gap."""
    on_ground = part.low.z - part.slack <= 0 <= part.high.z + part.slack
    return not on_ground and not any(other is not part and part.is_near(other) for other in parts)


def _measure(obj: Any, box: Box) -> dict[str, Any]:
    note: dict[str, Any] = {"kind": obj.type}
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    if evaluated.is_evaluated:
        note["bounds"] = [rounded(corner) for corner in box]
        if obj.type == "MESH":
            note["vertices"], note["faces"] = len(evaluated.data.vertices), len(evaluated.data.polygons)
    return note
