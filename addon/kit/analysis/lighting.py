"""Whether anything gives light."""

from collections.abc import Iterator
from typing import Any

import bpy

from .report import Report, finding
from .shading import glows, is_bright


def check() -> Report:
    scene = bpy.context.scene
    objects = set(_rendered(bpy.context.view_layer.layer_collection))
    lamps = [obj for obj in objects if obj.type == "LIGHT"]
    materials = {slot.material for obj in objects for slot in obj.material_slots} - {None}
    lit = (
        scene.render.engine == "BLENDER_WORKBENCH"
        or any(lamp.data.energy > 0 and max(lamp.data.color) > 0 for lamp in lamps)
        or is_bright(scene.world)
        or any(map(glows, materials))
        or _nodes_add_light()
    )
    checked = {"scenes": 1, "lamps": len(lamps), "materials": len(materials)}
    return Report(findings=[] if lit else [finding("unlit", scene.name)], checked=checked)


def _rendered(layer: Any) -> Iterator[Any]:
    if not layer.exclude and not layer.collection.hide_render:
        yield from (obj for obj in layer.collection.objects if not obj.hide_render)
        for child in layer.children:
            yield from _rendered(child)


def _nodes_add_light() -> bool:
    """Instances and Geometry Nodes bring lamps and materials that no object of the scene lists."""
    materials: set[Any] = set()
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = instance.object
        if (instance.is_instance or obj.modifiers) and not (instance.parent or obj).hide_render:
            if obj.type == "LIGHT" and obj.data.energy > 0:
                return True
            materials.update(slot.material for slot in obj.material_slots)
    return any(map(glows, materials))
