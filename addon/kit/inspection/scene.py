"""The facts behind get_scene_info. The client words them to fit its budget."""

from collections import Counter
from typing import Any

import bpy

from ..base.find import nearest
from ..base.measure import bounds, rounded

_MAX_NAMES = 12


def survey(
    name: str = "",
    type: str = "",
    collection: str = "",
    selected: bool = False,
    offset: int = 0,
    limit: int = 25,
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
        "selected": _names([obj.name for obj in chosen]),
        "collections": _names([group.name for group in scene.collection.children_recursive]),
        "materials": _names(bpy.data.materials.keys()),
        "types": Counter(obj.type for obj in objects),
        "matched": len(matches),
        "rows": [_row(obj, details or []) for obj in matches[offset : offset + limit]],
    }


def outline(limit: int) -> dict[str, Any]:
    """Collections and objects as indented rows, for the chat's outliner."""
    rows: list[dict[str, Any]] = []

    def visit(group: Any, depth: int) -> None:
        for child in group.children:
            if len(rows) < limit:
                rows.append({"name": child.name, "type": "COLLECTION", "depth": depth})
                visit(child, depth + 1)
        for obj in group.objects[: limit - len(rows)]:
            rows.append({"name": obj.name, "type": obj.type, "depth": depth, "selected": obj.select_get()})

    visit(bpy.context.scene.collection, 0)
    return {"rows": rows, "objects": len(bpy.context.scene.objects)}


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


def _row(obj: Any, details: list[str]) -> dict[str, Any]:
    facts: dict[str, Any] = {"at": rounded(obj.matrix_world.translation, 2)}
    if any(obj.dimensions):
        facts["size"] = rounded(obj.dimensions, 2)
    if obj.parent:
        facts["parent"] = obj.parent.name
    if obj.instance_collection:
        facts["instance of"] = obj.instance_collection.name
    if obj.library:
        facts["linked"] = True
    if not obj.visible_get():
        facts["hidden"] = True
    for detail in details:
        if value := _DETAILS[detail](obj):
            facts[detail] = value
    return {"name": obj.name, "type": obj.type, "facts": list(facts.items())}


_DETAILS: dict[str, Any] = {
    "bounds": lambda obj: [rounded(corner) for corner in bounds(obj)],
    "faces": lambda obj: obj.type == "MESH" and len(obj.data.polygons),
    "materials": lambda obj: [slot.name for slot in obj.material_slots][:_MAX_NAMES],
    "modifiers": lambda obj: [modifier.type for modifier in obj.modifiers][:_MAX_NAMES],
    "collections": lambda obj: [group.name for group in obj.users_collection][:_MAX_NAMES],
}
