"""What exporters understand of a material: one Principled BSDF, fed by values and by images on a UV map."""

from typing import Any

import bpy

from ..analysis.shading import feeding
from . import shaders
from .shaders import Origin

_SPLITTING = ("SEPARATE_COLOR", "SEPRGB")
# glTF's importer writes a cut-off for alpha with these.
_CUTTING = ("ROUND", "LESS_THAN", "GREATER_THAN", "SUBTRACT")


def loses_look(material: Any) -> list[str]:
    """The channels that an exporter would lose: color, roughness, metal, transmission, emission, alpha and normal."""
    material = bpy.data.materials[material] if isinstance(material, str) else material
    parts = shaders.parts(material)
    if not parts:
        return []
    values = shaders.channels(material)
    output, groups = parts[0].origin
    is_direct = shaders.trace(shaders.output_node(material).inputs["Surface"]) == parts[0].origin and not groups
    if is_direct and output.node.type in ("BSDF_PRINCIPLED", "EMISSION"):
        return [channel for channel, value in values.items() if not _is_carried(material, output, channel, value)]
    if _is_unlit(material, parts):
        return []
    unset = {"metal": 0, "transmission": 0, "emission": shaders.BLACK, "alpha": 1, "normal": (0.5, 0.5, 1)}
    return [channel for channel, value in values.items() if channel not in unset or value != unset[channel]]


def has_images(material: Any) -> bool:
    return any(node.type == "TEX_IMAGE" for node in feeding(material, "Surface"))


def reads_uvs(material: Any) -> bool:
    for node in feeding(material, "Surface") + feeding(material, "Displacement"):
        if node.type in ("UVMAP", "NORMAL_MAP", "TANGENT") or (node.type == "TEX_IMAGE" and not node.inputs[0].links):
            return True
        if node.type == "TEX_COORD" and node.outputs["UV"].is_linked:
            return True
        if node.type == "ATTRIBUTE" and "uv" in node.attribute_name.lower():
            return True
    return False


def _is_unlit(material: Any, parts: list[shaders.Part]) -> bool:
    """The mix of emission and transparency that stands for glTF's unlit material."""
    nodes = [part.origin.output.node for part in parts]
    return any(node.type == "LIGHT_PATH" for node in feeding(material, "Surface")) and all(
        node.type in ("EMISSION", "BSDF_TRANSPARENT") and _is_plain(node.inputs[0]) for node in nodes
    )


def _is_carried(material: Any, output: Any, channel: str, value: Any) -> bool:
    if channel == "normal":
        return value is not None or (not shaders.is_displaced(material) and _is_normal_map(output.node))
    given = shaders.feeds(output)
    if channel == "emission" and value == shaders.BLACK:
        return True
    if channel == "emission" and shaders.constant(given["strength"]) is None:
        return False
    return isinstance(given[channel], (float, tuple)) or _is_plain(given[channel], may_cut=channel == "alpha")


def _feeder(target: Any) -> Any:
    """The node before an input, past any reroutes."""
    while target.is_linked and target.links[0].from_node.type == "REROUTE":
        target = target.links[0].from_node.inputs[0]
    return target.links[0].from_node if target.is_linked else None


def _is_normal_map(shader: Any) -> bool:
    node = _feeder(shader.inputs["Normal"])
    return bool(node and node.type == "NORMAL_MAP" and node.space == "TANGENT" and _is_plain(node.inputs["Color"]))


def _is_plain(target: Any, may_cut: bool = False) -> bool:
    """Whether the input is a value, an image or vertex colours, or a product of those."""
    node = _feeder(target)
    if node is None or node.type in ("VALUE", "RGB", "VERTEX_COLOR"):
        return True
    if node.mute:
        return False
    if node.type == "TEX_IMAGE":
        is_tiled = node.image and node.image.source == "TILED"  # glTF's exporter fails on packed UDIM tiles
        return not is_tiled and node.projection == "FLAT" and _is_uv(node.inputs[0])
    inputs = [one for one in node.inputs if one.enabled]
    if node.type in ("MIX", "MIX_RGB"):
        is_known = node.blend_type == "MULTIPLY" and shaders.constant(inputs[0]) == 1
    elif node.type == "MATH":
        is_known = node.operation == "MULTIPLY" or (may_cut and node.operation in _CUTTING)
    else:
        is_known = node.type in _SPLITTING and getattr(node, "mode", "RGB") == "RGB"
    sources = [source.type for one in inputs if (source := _feeder(one))]
    return (
        is_known
        and len(sources) > 0
        and sources.count("TEX_IMAGE") < 2
        and all(_is_plain(one, may_cut) for one in inputs)
    )


def _is_uv(target: Any) -> bool:
    node = _feeder(target)
    if node and node.type == "MAPPING":
        is_fixed = not any(one.is_linked for one in node.inputs[1:])
        return is_fixed and node.inputs[0].is_linked and _is_uv(node.inputs[0])
    found = shaders.trace(target)
    return node is None or (isinstance(found, Origin) and not found.groups and found.output.name == "UV")
