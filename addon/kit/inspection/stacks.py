"""Modifiers and constraints, with their settings."""

from collections.abc import Iterator
from typing import Any

import bpy

from .shading import tree_lines
from .values import all_settings, provenance, text_of

# What an edit usually changes, shown even at its default.
_MAIN_SETTINGS = {
    "ARRAY": "count relative_offset_displace",
    "BEVEL": "width segments limit_method",
    "BOOLEAN": "operation object",
    "DECIMATE": "ratio",
    "DISPLACE": "strength",
    "MIRROR": "use_axis",
    "SOLIDIFY": "thickness offset",
    "SUBSURF": "levels render_levels",
    "IK": "target chain_count",
}
_BOOKKEEPING = ("node_group", "bake_directory", "bake_target", "use_apply_on_spline")


def modifiers(obj: Any, most_nodes: int) -> Iterator[str]:
    for modifier in obj.modifiers:
        line = f"modifier {modifier.name} ({modifier.type})"
        line += " off in viewport" * (not modifier.show_viewport) + " off in render" * (not modifier.show_render)
        if group := getattr(modifier, "node_group", None):
            yield f"{line} nodes:{group.name}{provenance(group)} {', '.join(_inputs(modifier))}".rstrip()
            yield from tree_lines(group, most_nodes) if most_nodes else ()
            continue
        yield f"{line} {all_settings(modifier, _MAIN_SETTINGS.get(modifier.type, ''), _BOOKKEEPING)}".rstrip()
        if system := getattr(modifier, "particle_system", None):
            yield f"  particle:{system.settings.name} {all_settings(system.settings, 'type count')}"
        for name in ("settings", "collision_settings", "domain_settings", "flow_settings"):
            if physics := getattr(modifier, name, None):
                yield f"  {name}: {all_settings(physics)}"


def constraints(owner: Any) -> Iterator[str]:
    for item in owner.constraints:
        values = all_settings(item, _MAIN_SETTINGS.get(item.type, ""), ("enabled", "influence"))
        influence = f" influence={text_of(item.influence)}" * (item.influence != 1)
        yield f"constraint {item.name} ({item.type}){influence} {values}".rstrip()


def _inputs(modifier: Any) -> Iterator[str]:
    """The values that a Geometry Nodes modifier gives its group, each with the identifier that a script needs."""
    group = modifier.node_group
    for socket in group.interface.items_tree if hasattr(group, "interface") else group.inputs:
        if getattr(socket, "in_out", "INPUT") != "INPUT" or not hasattr(socket, "default_value"):
            continue
        key = socket.identifier
        if "properties" in bpy.types.NodesModifier.bl_rna.properties:
            held = getattr(modifier.properties.inputs, key, None)
            value = getattr(held, "value", None)
            attribute = held.attribute_name if getattr(held, "type", "") == "ATTRIBUTE" else ""
        else:
            value = modifier.get(key)
            attribute = modifier.get(f"{key}_attribute_name") if modifier.get(f"{key}_use_attribute") else ""
        yield f"{socket.name} [{key}]=" + (f"attribute {attribute!r}" if attribute else text_of(value))
