"""Choosing what to export, in the user's Blender."""

from typing import Any

import bpy

from ..analysis.printing import printable
from ..base.find import an_object
from ..base.measure import BACKDROP, SOLID_TYPES, visible_solids
from ..copies import background

_WITHOUT_SURFACE = {"CURVES", "POINTCLOUD", "VOLUME", "GPENCIL", "GREASEPENCIL"}


def start(objects: list[str] | None, **options: Any) -> str:
    shown = [obj for obj in visible_solids() if not obj.hide_render]
    if objects:
        named = [an_object(name) for name in objects if not _is_collection(name)]
        members = [obj for name in filter(_is_collection, objects) for obj in bpy.data.collections[name].all_objects]
        considered = {*named, *members, *(child for obj in named for child in obj.children_recursive)}
        considered |= {obj for obj in shown if obj.type == "MESH" and obj.find_armature() in named}
        chosen = {*considered.intersection(shown), *filter(_has_surface, named)}
        # Helpers such as a boolean's cutter stay behind, unless all that was asked for is hidden.
        chosen = chosen or set(filter(_has_surface, considered))
        left_out = set()
    else:
        considered = set(bpy.context.visible_objects)
        chosen = {obj for obj in shown if not obj.get(BACKDROP)}
        if options["target"] == "print":
            chosen &= printable()
        left_out = set(shown) - chosen
    if not chosen:
        raise ValueError("there is nothing with a surface to export: name meshes, curves or texts")
    job = {
        "objects": sorted(obj.name_full for obj in chosen),
        "empties": [obj.name_full for obj in considered if objects and obj.type == "EMPTY"],
        "view_layer": bpy.context.view_layer.name,
        "lost": {
            "backdrop": sorted(obj.name for obj in left_out),
            "no_surface": sorted(obj.name for obj in considered if obj.type in _WITHOUT_SURFACE),
        },
    }
    return background.start("exporting.main", {**options, **job})


def _is_collection(name: str) -> bool:
    return name not in bpy.data.objects and name in bpy.data.collections


def _has_surface(obj: Any) -> bool:
    return bool(obj.type in SOLID_TYPES or obj.instance_collection)
