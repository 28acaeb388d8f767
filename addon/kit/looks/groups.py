"""The node group behind a preset. Materials with the same pattern share one, and differ in its inputs."""

from typing import Any

import bpy

from ..trees.nodes import arrange, node
from ..trees.tree import Tree
from .patterns import Patterns
from .presets import Recipe

_PATTERN = "burin_pattern"
_FOLLOWING_PARTS = ("grain", "furrows")
OUTPUTS = ("Base Color", "Metallic", "Roughness", "Normal")


def add(material: Any, recipe: Recipe) -> Any:
    """Add the recipe's group node to the material."""
    present: Any = bpy.data.node_groups
    groups = (one for one in present if one.get(_PATTERN) == recipe.pattern and not one.library)
    group = next(filter(_is_intact, groups), None) or _build(recipe.pattern)
    added = node(material, "ShaderNodeGroup", _inputs(recipe), node_tree=group)
    added.name, added.width = "Preset", 200
    return added


def preset_node(material: Any) -> Any:
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    return next((one for one in nodes if one.type == "GROUP" and one.node_tree and _PATTERN in one.node_tree), None)


def pattern_of(preset: Any) -> str:
    return str(preset.node_tree[_PATTERN])


def follows_parts(material: Any) -> bool:
    preset = preset_node(material)
    return bool(preset and pattern_of(preset) in _FOLLOWING_PARTS)


def _inputs(recipe: Recipe) -> dict[str, Any]:
    return {
        "Color": recipe.colours[0],
        "Color 2": recipe.colours[1],
        "Roughness": recipe.roughness,
        "Metallic": recipe.inputs.get("Metallic", 0),
        "Scale": recipe.scale,
        "Bump": recipe.bump,
        "Wear": recipe.wear,
        "Wear Color": recipe.dirt,
        "Scuffs": recipe.scuffs,
    }


def _is_intact(group: Any) -> bool:
    """A group that the user has reworked is theirs, and no start for a new material. Nor is one without Scuffs."""
    size = _size(group)
    return bool(group.get("burin_size") == size and "Scuffs" in size)


def _size(group: Any) -> str:
    ends = [one for one in group.nodes if one.type in ("GROUP_INPUT", "GROUP_OUTPUT")]
    names = sorted(socket.name for one in ends for socket in (*one.inputs, *one.outputs))
    return f"{len(group.nodes)} {len(group.links)} {' '.join(names)}"


def _build(pattern_name: str) -> Any:
    group: Any = bpy.data.node_groups.new(f"Material pattern ({pattern_name})", "ShaderNodeTree")  # type: ignore[arg-type]
    t = Tree(group)
    main, low = (t.input(name, (0.8, 0.8, 0.8, 1), type="color") for name in ("Color", "Color 2"))
    roughness, metallic = t.input("Roughness", 0.5, 0.0, 1.0), t.input("Metallic", 0.0, 0.0, 1.0)
    scale = t.input("Scale", 1.0, 0.0001, 10000.0)
    bump, wear = t.input("Bump", 0.0, 0.0, 1.0), t.input("Wear", 0.0, 0.0, 1.0)
    dirt = t.input("Wear Color", (0.03, 0.03, 0.03, 1), type="color")
    scuffs = t.input("Scuffs", 0.0, 0.0, 1.0)

    patterns = Patterns(group, scale, follow_parts=pattern_name in _FOLLOWING_PARTS)
    pattern = getattr(patterns, pattern_name)()
    colour = patterns.mix(pattern, low, main)
    if pattern_name in ("bricks", "cells"):  # no two stones are alike
        colour = patterns.mix(0.3, colour, patterns.between(patterns.noise((3, 3, 3)), 0.3, 0.65), "MULTIPLY")
    if pattern_name == "planks":  # the gaps are darker than any grain
        colour = patterns.mix(1, colour, patterns.between(pattern, 0, 0.15, (0.12, 1)), "MULTIPLY")
    varied = t.min(roughness * patterns.between(pattern, 0, 1, (1.2, 0.85)).outputs[0], 1)
    normal = node(group, "ShaderNodeBump", {"Height": pattern, 0: bump, 1: 0.08 / scale})
    results = (*patterns.worn(colour, metallic, varied, wear, dirt, scuffs), normal)
    for name, kind, result in zip(OUTPUTS, ("color", "float", "float", "vector"), results, strict=True):
        t.output(name, result, type=kind)
    arrange(group)
    group[_PATTERN], group["burin_size"] = pattern_name, _size(group)
    return group
