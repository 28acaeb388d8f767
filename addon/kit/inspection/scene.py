"""The facts behind get_scene_info. The client words them to fit its budget."""

from collections import Counter
from itertools import islice
from typing import Any

import bpy

from ...runtime.common import host
from ...runtime.common.view import view3d
from ..base.find import nearest
from ..base.measure import boxes, rounded
from ..pointing import marks
from .extents import Measurer
from .folding import fold, leading_object
from .objects import edit_facts
from .rendering import lacking
from .rows import row

_MAX_NAMES = 12
_MOST_DETAILED = 3
_MOST_EDIT_LINES = 60


def survey(
    name: str = "",
    type: str = "",
    collection: str = "",
    selected: bool = False,
    offset: int = 0,
    limit: int = 40,
    details: list[str] | None = None,
) -> dict[str, Any]:
    scene, layer = bpy.context.scene, bpy.context.view_layer
    objects = scene.objects.values()
    chosen = layer.objects.selected.values()
    matches = _collection(collection).all_objects.values() if collection else objects
    if selected:
        matches = [obj for obj in matches if obj.select_get()]
    if type:
        matches = [obj for obj in matches if obj.type == type.upper()]
    if name:
        part = name.casefold()
        matches = [obj for obj in matches if part in obj.name.casefold()]
    types = [obj.type for obj in objects]
    is_plain_list = bool(name or type or collection or selected or details or not limit)
    if is_plain_list:
        page = [[obj] for obj in matches[offset : offset + limit]]
        passed = offset
    else:
        groups = fold(objects, types, chosen)
        page = groups[offset : offset + limit]
        passed = sum(map(len, groups[:offset]))
    measurer = Measurer(boxes(members[0] for members in page) if "bounds" in (details or ()) else {})
    return {
        "version": bpy.app.version_string,
        "file": bpy.path.basename(bpy.data.filepath),
        "scene": scene.name,
        "scenes": len(bpy.data.scenes),
        "mode": bpy.context.mode,
        "frames": [scene.frame_current, scene.frame_start, scene.frame_end],
        "fps": round(scene.render.fps / scene.render.fps_base, 2),
        "engine": scene.render.engine,
        "unit_scale": round(scene.unit_settings.scale_length, 6),
        "camera": scene.camera and scene.camera.name,
        "active": layer.objects.active and layer.objects.active.name,
        "selected": {"count": len(chosen), "first": [obj.name for obj in chosen[:_MAX_NAMES]]},
        "collections": _names([group.name for group in scene.collection.children_recursive]),
        "materials": _names(bpy.data.materials.keys()),
        "types": Counter(types),
        "matched": len(matches),
        "passed": passed,
        "rows": [row(members, measurer, details or []) for members in page],
        "resolution": [scene.render.resolution_x, scene.render.resolution_y],
        "cursor": rounded(scene.cursor.location[:]),
        "view": _view(),
        "marks": [] if name or type or collection or selected or offset or not limit else marks.survey(),
        "lacks": lacking(),
        "recipes": host.recipes(),
        "edits": [] if is_plain_list or offset else _edit_facts(chosen),
    }


def selection() -> list[str]:
    return [obj.name for obj in bpy.context.selected_objects]


def names(part: str) -> list[tuple[str, str]]:
    """Names that hold this text, with their kinds, for completion. Those that start with it come first."""
    part = part.casefold()
    kinds = {"object": bpy.data.objects, "material": bpy.data.materials, "collection": bpy.data.collections}
    found = [(name, kind) for kind, blocks in kinds.items() for name in blocks.keys() if part in name.casefold()]
    return sorted(found, key=lambda entry: not entry[0].casefold().startswith(part))[:50]


def _collection(name: str) -> Any:
    if (group := bpy.data.collections.get(name)) is None:
        names = bpy.data.collections.keys()
        raise ValueError(f"there is no collection named {name!r}; try {', '.join(nearest(name, names) or names[:8])}")
    return group


def _names(names: list[str]) -> dict[str, Any]:
    return {"count": len(names), "first": names[:_MAX_NAMES]}


def _view() -> dict[str, Any] | None:
    """How the user is looking, as directions in world space."""
    area = view3d().get("area")
    if area is None:
        return None
    space, camera = area.spaces.active, bpy.context.scene.camera
    region = space.region_3d
    through_camera = region.view_perspective == "CAMERA" and camera
    turn = camera.matrix_world.to_quaternion() if through_camera else region.view_rotation
    right, up, back = turn.to_matrix().col
    return {
        "projection": region.view_perspective,
        "shading": space.shading.type,
        "local": space.local_view is not None,
        "right": rounded(right, 2),
        "up": rounded(up, 2),
        "forward": rounded(-back, 2),
    }


def _edit_facts(selected: list[Any]) -> list[dict[str, Any]]:
    seen_materials: set[Any] = set()
    return [
        {"name": obj.name, "lines": list(islice(edit_facts(obj, seen_materials), _MOST_EDIT_LINES))}
        for obj in list(dict.fromkeys(leading_object(selected) + selected[:_MOST_DETAILED]))[:_MOST_DETAILED]
    ]
