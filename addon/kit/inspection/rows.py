"""The facts of one row of the scene's summary, which stands for an object or for several alike."""

import math
from typing import Any

from mathutils import Vector

from ..base.measure import enclose, rounded
from .extents import Measurer
from .folding import likeness, stem

_MOST_NAMES = 12
_MOST_PLACES = 8
_MOST_MEASURED = 40

# The other details that can be asked for are in every row.
_DETAILS: dict[str, Any] = {
    "faces": lambda obj: obj.type == "MESH" and len(obj.data.polygons),
    "collections": lambda obj: [group.name for group in obj.users_collection][:_MOST_NAMES],
}


def row(members: list[Any], measurer: Measurer, details: list[str]) -> dict[str, Any]:
    first = members[0]
    if len(members) == 1:
        name, facts = first.name, _place(first, measurer) | _traits(first, measurer)
        facts |= {detail: _DETAILS[detail](first) for detail in details if detail in _DETAILS}
    else:
        name, facts = stem(first.name) + "*", _repeated(members, measurer)
    shown = [(key, value) for key, value in facts.items() if value]
    return {"name": name, "type": first.type, "count": len(members), "facts": shown}


def _place(obj: Any, measurer: Measurer) -> dict[str, Any]:
    location, rotation, scale = obj.matrix_world.decompose()
    facts: dict[str, Any] = {"at": rounded(location)}
    if extent := measurer.extent(obj):
        low, high = extent.box
        digits = 3 if max(high - low) > 0.1 else 5
        facts["size"] = rounded(high - low, digits)
        facts["bounds within" if extent.is_loose else "bounds"] = rounded(low, digits)
        facts["to"] = rounded(high, digits)
    if obj.type == "CAMERA" or (obj.type == "LIGHT" and obj.data.type != "POINT"):
        facts["pointing"] = rounded(rotation @ Vector((0, 0, -1)), 2)
    elif obj.type != "LIGHT" and any(angles := rounded(map(math.degrees, rotation.to_euler()), 1)):
        facts["rotation°"] = angles
    if rounded(scale) != [1, 1, 1]:
        # A mirrored matrix decomposes into three negative scales and a half turn, which nobody typed.
        is_plain_mirror = obj.matrix_world.is_negative and not obj.parent
        facts["scale"] = rounded(obj.scale if is_plain_mirror else scale, 5)
        if is_plain_mirror:
            angles = rounded(map(math.degrees, obj.rotation_euler), 1)
            facts["rotation°"] = any(angles) and angles
    return facts


def _traits(obj: Any, measurer: Measurer) -> dict[str, Any]:
    data, animation = obj.data, obj.animation_data
    facts = {
        "plus instances": measurer.makes_instances(obj),
        "parent": obj.parent and obj.parent.name,
        "instance of": obj.instance_collection and obj.instance_collection.name,
        "materials": [slot.name for slot in obj.material_slots if slot.name][:_MOST_NAMES],
        "modifiers": [modifier.type for modifier in obj.modifiers][:_MOST_NAMES],
        "animated": bool(animation and (animation.action or animation.drivers or animation.nla_tracks)),
        "linked": bool(obj.library),
        "override": bool(obj.override_library),
        "linked data": not obj.library and any(block and block.library for block in (data, obj.instance_collection)),
        "hidden": not obj.visible_get(),
        "not rendered": obj.hide_render,
    }
    if obj.type == "LIGHT":
        facts[f"{data.type} energy"] = data.energy or "0"
        facts["color"] = tuple(data.color) != (1, 1, 1) and rounded(data.color, 2)
    elif obj.type == "CAMERA":
        facts |= {"ortho_scale": data.ortho_scale} if data.type == "ORTHO" else {"lens": data.lens}
    return facts


def _repeated(members: list[Any], measurer: Measurer) -> dict[str, Any]:
    first = members[0]
    facts: dict[str, Any] = {"from": first.name, "through": members[-1].name}
    if len(members) > _MOST_MEASURED:
        # A sample keeps the cost of a crowd that of a few objects.
        sample = [*members[:: len(members) // _MOST_MEASURED + 1], members[-1]]
        low, high = enclose(obj.matrix_world.translation for obj in sample)
        facts |= {"spread from about": rounded(low, 1), "to": rounded(high, 1)}
    else:
        sample = members
        extents = [extent for obj in members if (extent := measurer.extent(obj))]
        points = [corner for extent in extents for corner in extent.box]
        low, high = enclose(points or [obj.matrix_world.translation for obj in members])
        facts |= {"together within": rounded(low), "to": rounded(high)}
    if len(members) <= _MOST_PLACES:
        facts["at"] = [rounded(obj.matrix_world.translation) for obj in members]
    if len({likeness(obj)[0] for obj in sample}) > 1:
        facts["of different sizes"] = True
    elif any(first.dimensions):
        facts["each of local size"] = rounded(first.dimensions, 4)
    traits = [_traits(obj, measurer) for obj in sample]
    return facts | {key: value for key, value in traits[0].items() if all(other.get(key) == value for other in traits)}
