"""Whether anything gives light."""

from collections.abc import Iterator
from typing import Any

import bpy

from .report import Report, finding
from .shading import nodes_in_use

# A plain world this bright lights a scene by itself. The factory's has 0.05.
BRIGHT_WORLD = 0.15
# For each shader, the inputs whose product is its light. Blender 3 has other names than later ones.
_LIGHT_INPUTS = {
    "EMISSION": ("Color", "Strength"),
    "BACKGROUND": ("Color", "Strength"),
    "BSDF_PRINCIPLED": ("Emission", "Emission Color", "Emission Strength"),
    "PRINCIPLED_VOLUME": ("Emission Color", "Emission Strength"),
}


def check() -> Report:
    scene = bpy.context.scene
    objects = set(_rendered(bpy.context.view_layer.layer_collection))
    lamps = [obj for obj in objects if obj.type == "LIGHT"]
    materials = {slot.material for obj in objects for slot in obj.material_slots} - {None}
    lit = (
        scene.render.engine == "BLENDER_WORKBENCH"
        or any(lamp.data.energy > 0 and max(lamp.data.color) > 0 for lamp in lamps)
        or _world_light(scene.world) >= BRIGHT_WORLD
        or any(map(glows, materials))
        or _nodes_add_light()
    )
    checked = {"scenes": 1, "lamps": len(lamps), "materials": len(materials)}
    return Report(findings=[] if lit else [finding("unlit", scene.name)], checked=checked)


def glows(material: Any) -> bool:
    return bool(material) and any(_light_of(node) > 0 for node in nodes_in_use(material.node_tree))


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


def _world_light(world: Any) -> float:
    if not world:
        return 0.0
    if not world.node_tree or (bpy.app.version < (5, 0) and not world.use_nodes):
        return float(max(world.color))
    return max(map(_light_of, nodes_in_use(world.node_tree)), default=0.0)


def _light_of(node: Any) -> float:
    light = 1.0 if node.type in _LIGHT_INPUTS else 0.0
    for socket in (node.inputs.get(name) for name in _LIGHT_INPUTS.get(node.type, ())):
        if socket and socket.is_linked:
            light *= 1000  # A texture may be of any brightness, so only a zero beside it rules it out.
        elif socket:
            light *= max(socket.default_value[:3]) if socket.type == "RGBA" else socket.default_value
    return light
