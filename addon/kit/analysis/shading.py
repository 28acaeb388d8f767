"""What materials and worlds do with light, as far as their nodes tell."""

from collections.abc import Iterator
from typing import Any

import bpy

# A plain world this bright lights a scene by itself. The factory's has 0.05.
_BRIGHT_WORLD = 0.15
_SEE_THROUGH = {"BSDF_TRANSPARENT", "BSDF_GLASS", "BSDF_REFRACTION", "BSDF_TRANSLUCENT"}


def tree_in_use(owner: Any) -> Any:
    """Since 5.0 nodes cannot be switched off."""
    return owner.node_tree if owner and (bpy.app.version >= (5, 0) or owner.use_nodes) else None


def feeding(owner: Any, socket: str) -> list[Any]:
    """The nodes behind one input of a material's or world's output, and all nodes in their groups."""
    tree = tree_in_use(owner)
    output = tree and (tree.get_output_node("CYCLES") or tree.get_output_node("EEVEE"))
    if not output:
        return []
    found: dict[Any, None] = {}
    waiting = [link.from_node for link in output.inputs[socket].links if not link.is_muted]
    while waiting:
        if (node := waiting.pop()) not in found:
            found[node] = None
            waiting += [link.from_node for one in node.inputs if one.is_linked for link in one.links]
            waiting += node.node_tree.nodes if getattr(node, "node_tree", None) else ()
    return list(found)


def _inputs(node: Any, *names: str) -> Iterator[Any]:
    return (node.inputs[name] for name in names if name in node.inputs)


def _may_be_positive(socket: Any) -> bool:
    value = socket.default_value
    return bool(socket.is_linked or (value if isinstance(value, float) else max(value[:3])) > 0)


def glows(owner: Any) -> bool:
    """Whether a material or a world can give light."""
    if not tree_in_use(owner):
        return isinstance(owner, bpy.types.World) and owner.color.v > 0
    for node in feeding(owner, "Surface") + feeding(owner, "Volume"):
        if node.type in ("EMISSION", "BACKGROUND"):
            factors = list(node.inputs[:2])
        else:
            factors = list(_inputs(node, "Emission", "Emission Color", "Emission Strength"))
        if factors and not node.mute and all(map(_may_be_positive, factors)):
            return True
    # A colour that is plugged straight into the output glows too.
    return any(output.type != "SHADER" for node in feeding(owner, "Surface")[:1] for output in node.outputs[:1])


def is_bright(world: Any) -> bool:
    """Whether a world can light a scene by itself. Blender's default grey cannot."""
    if not tree_in_use(world):
        return bool(world and world.color.v >= _BRIGHT_WORLD)
    backgrounds = [node.inputs[:2] for node in feeding(world, "Surface") if node.type in ("BACKGROUND", "EMISSION")]
    return glows(world) and all(
        colour.is_linked or power.is_linked or max(colour.default_value[:3]) * power.default_value >= _BRIGHT_WORLD
        for colour, power in backgrounds
    )


def is_opaque(obj: Any) -> bool:
    return not any(slot.material and _lets_light_through(slot.material) for slot in obj.material_slots)


def _lets_light_through(material: Any) -> bool:
    nodes = feeding(material, "Surface")
    if material.use_backface_culling or (not nodes and feeding(material, "Volume")):
        return True
    return any(
        node.type in _SEE_THROUGH
        or any(map(_may_be_positive, _inputs(node, "Transmission", "Transmission Weight")))
        or any(alpha.is_linked or alpha.default_value < 1 for alpha in _inputs(node, "Alpha"))
        for node in nodes
    )


def has_no_shader(material: Any) -> bool:
    """Such a material renders black. One for Grease Pencil needs no nodes."""
    if not tree_in_use(material) or material.is_grease_pencil:
        return False
    return not feeding(material, "Surface") and not feeding(material, "Volume")


def is_holdout(material: Any) -> bool:
    return [node.type for node in feeding(material, "Surface")] == ["HOLDOUT"]
