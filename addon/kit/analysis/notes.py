"""What goes with a receipt, so that the model need not ask: sizes, units, new settings, and faults left behind."""

import contextlib
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import bpy

from ...runtime.common.datablocks import with_uids
from ...runtime.common.host import ChangeSummary
from ..base.measure import Box, boxes, rounded, visible_solids
from ..files.importing import credit_of
from ..inspection.folding import stem
from ..inspection.objects import settings
from . import faults, wiring

Note = dict[str, Any]

MAX_NOTED = 400
MAX_COMPARED = 300
MAX_INSTANCES = 2000
_MAX_PATHS = 12
_PLACING = ("location", "rotation", "scale", "delta_", "parent", "modifiers", "constraints", "data")
_STACK_ITEM = re.compile(r'(modifiers|constraints)\["[^"]*"\]$')
_METRES_PER_UNIT = {
    "KILOMETERS": ("km", 1000.0),
    "CENTIMETERS": ("cm", 0.01),
    "MILLIMETERS": ("mm", 0.001),
    "MICROMETERS": ("µm", 1e-6),
    "FEET": ("ft", 0.3048),
    "INCHES": ("in", 0.0254),
}


def annotate(changes: dict[int, ChangeSummary]) -> dict[int, Note]:
    """Return more fields for the receipt's entries, by uid."""
    present = [key for key, change in changes.items() if change.verb != "removed"]
    objects = [key for key in present if changes[key].kind == "Object"]
    if len(objects) > MAX_NOTED:
        objects = _main_parts_first(with_uids(dict.fromkeys(objects, "Object")))
    noted = objects + [key for key in present if changes[key].kind != "Object"]
    blocks = with_uids({key: changes[key].kind for key in noted[:MAX_NOTED]})
    notes = {key: _describe(block, changes[key]) for key, block in blocks.items()}
    placed = {block: key for key, block in blocks.items() if _is_placed(changes[key])}
    if placed:
        _measure(placed, notes, {obj for obj, key in placed.items() if changes[key].verb == "added"})
    return notes


def _main_parts_first(objects: dict[int, Any]) -> list[int]:
    """Those with the fewest namesakes, and then the largest, so that a thousand bolts leave room for the plinth."""
    bpy.context.evaluated_depsgraph_get()  # gives new objects their dimensions
    stems = {key: stem(obj.name) for key, obj in objects.items()}
    namesakes = Counter(stems.values())
    return sorted(objects, key=lambda key: (namesakes[stems[key]], -objects[key].dimensions.length))


def _describe(block: Any, change: ChangeSummary) -> Note:
    paths = change.paths[:_MAX_PATHS]
    note = {
        "origin": "linked" if block.library else "override" if block.override_library else "",
        "credit": credit_of(block) if change.verb == "added" else "",
        "units": {path: unit for path in paths if (unit := _unit_of(block, path))},
        "settings": dict(_new_settings(block, change)),
        "keys": wiring.keyed(block, change),
        "links": wiring.new_links(block, change),
        "faults": list(faults.left_in(block, change)),
    }
    return {name: value for name, value in note.items() if value}


def _unit_of(block: Any, path: str) -> Note | None:
    """How Blender's interface shows the property, if not as its plain number."""
    owner, _, name = path.rpartition(".")
    try:
        prop = (block.path_resolve(owner) if owner else block).bl_rna.properties[name]
    except (AttributeError, KeyError, ValueError):
        return None
    if prop.unit == "ROTATION" and prop.subtype not in ("QUATERNION", "AXISANGLE"):
        return {"factor": math.degrees(1), "symbol": "°"}
    units = bpy.context.scene.unit_settings
    if prop.unit != "LENGTH" or units.system == "NONE":
        return None
    symbol, metres = _METRES_PER_UNIT.get(units.length_unit, ("m", 1.0))
    return (
        {"factor": units.scale_length / metres, "symbol": f" {symbol}"}
        if (metres, units.scale_length) != (1, 1)
        else None
    )


def _new_settings(block: Any, change: ChangeSummary) -> Iterator[tuple[str, str]]:
    if change.kind != "Object":
        return
    paths = [path for path in change.paths if _STACK_ITEM.search(path)]
    if change.verb == "added":
        # The kit's makers add Weighted Normal by themselves.
        stack = (*block.modifiers, *block.constraints)
        paths = [item.path_from_id() for item in stack if item.type != "WEIGHTED_NORMAL"]
    for path in paths[:_MAX_PATHS]:
        with contextlib.suppress(ValueError):  # the change is its removal
            item = block.path_resolve(path)
            yield path, f"{item.type} {settings(item)}".strip()


def _is_placed(change: ChangeSummary) -> bool:
    return change.kind == "Object" and (change.verb == "added" or any(p.startswith(_PLACING) for p in change.paths))


def _measure(placed: dict[Any, int], notes: dict[int, Note], new: set[Any]) -> None:
    """Only new objects are said to float. One that is moved into the air was asked to be."""
    solids = visible_solids() if new and len(bpy.data.objects) <= MAX_COMPARED else []
    found = boxes({*placed, *solids}, MAX_INSTANCES)
    for obj in placed.keys() & found.keys():
        notes[placed[obj]].update(_size(obj, found[obj]))
    if found.keys() >= set(solids):  # nothing can be said to float while a neighbour's size is unknown
        for obj in faults.floating({obj: found[obj] for obj in solids}, new):
            notes[placed[obj]]["floats"] = True


def _size(obj: Any, box: Box) -> Note:
    note: Note = {"kind": obj.type}
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    if evaluated.is_evaluated:
        note["bounds"] = [rounded(corner) for corner in box]
        if obj.type == "MESH":
            note["vertices"], note["faces"] = len(evaluated.data.vertices), len(evaluated.data.polygons)
    return note
