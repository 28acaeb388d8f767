"""Adding a modifier and its settings in one call."""

import math
from typing import Any

import bpy

from ..base.find import an_object, near

_TYPES = {"SUBDIVISION": "SUBSURF", "SUBDIVISIONSURFACE": "SUBSURF", "SUBDIV": "SUBSURF", "GEOMETRYNODES": "NODES"}
_SETTINGS = {"axis": ("use_axis", "deform_axis"), "angle": ("angle_limit",), "object": ("target", "mirror_object")}
_COLLECTIONS = {"Collection": "collections", "Texture": "textures", "NodeTree": "node_groups"}


def modifier(obj: Any, type: str, **settings: Any) -> Any:
    """Add a live modifier and return it. Angles are degrees, and objects may be names."""
    obj = an_object(obj)
    offered: Any = bpy.types.Modifier.bl_rna.properties["type"]
    known = {item.identifier.replace("_", ""): item.identifier for item in offered.enum_items} | _TYPES
    if (kind := known.get(type.upper().replace("_", "").replace(" ", ""))) is None:
        raise ValueError(f"there is no modifier {type!r} ({near(type, set(known.values()))})")
    if (made := obj.modifiers.new(offered.enum_items[kind].name, kind)) is None:
        raise ValueError(f"{obj.name} takes no {kind} modifier: kit.apply(obj, 'modifiers') makes a curve a mesh")
    if "levels" in settings and kind == "SUBSURF":
        settings.setdefault("render_levels", max(2, settings["levels"]))
    try:
        for name, value in settings.items():
            _set(made, name, value)
    except Exception:
        obj.modifiers.remove(made)
        raise
    return made


def _set(made: Any, name: str, value: Any) -> None:
    properties = made.bl_rna.properties
    spellings = (name, f"use_{name}", *_SETTINGS.get(name, ()))
    if (found := next((properties[one] for one in spellings if one in properties), None)) is None:
        raise ValueError(f"{made.name} has no setting {name!r} ({near(name, properties.keys())})")
    if found.type == "FLOAT" and found.unit == "ROTATION" and not found.array_length:
        value = math.radians(value)
    elif isinstance(value, str) and found.type == "ENUM":
        value = {value.upper()} if found.is_enum_flag else value.upper()
    elif isinstance(value, str) and found.type == "BOOLEAN":
        value = [axis in value.lower() for axis in "xyz"]
    elif isinstance(value, str) and found.type == "POINTER":
        collection = _COLLECTIONS.get(found.fixed_type.identifier)
        value = getattr(bpy.data, collection)[value] if collection else an_object(value)
    setattr(made, found.identifier, value)
