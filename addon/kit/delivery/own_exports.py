"""What an exporter that a script has called itself could not carry."""

from typing import Any

import bpy

from .portability import loses_look

_WITH_MATERIALS = (
    "export_scene.gltf export_scene.fbx export_scene.obj export_scene.x3d wm.obj_export wm.usd_export wm.collada_export"
).split()
_ONLY_SELECTED = ("use_selection", "export_selected_objects", "selected_objects_only", "selected")
_ONLY_VISIBLE = ("use_visible", "visible_objects_only")


def lost_looks(operator: str, options: dict[str, Any]) -> list[dict[str, Any]]:
    """Each exported material that loses its look, with the channels concerned."""
    if operator not in _WITH_MATERIALS or options.get("export_materials", True) not in (True, "EXPORT"):
        return []
    materials = {slot.material for obj in _exported(options) for slot in obj.material_slots if slot.material}
    lost = {material.name: loses_look(material) for material in materials}
    return [{"material": name, "channels": channels} for name, channels in sorted(lost.items()) if channels]


def _exported(options: dict[str, Any]) -> list[Any]:
    collection: Any = bpy.data.collections.get(options.get("collection", ""))
    if options.get("use_active_collection"):
        collection = bpy.context.collection
    objs = list((collection or bpy.context.scene.collection).all_objects)
    if any(map(options.get, _ONLY_SELECTED)):
        objs = [obj for obj in objs if obj.select_get()]
    if any(map(options.get, _ONLY_VISIBLE)):
        objs = [obj for obj in objs if obj.visible_get()]
    if options.get("use_renderable"):
        objs = [obj for obj in objs if not obj.hide_render]
    instanced = {obj.instance_collection for obj in objs if obj.instance_collection}
    return objs + [obj for one in instanced for obj in one.all_objects]
