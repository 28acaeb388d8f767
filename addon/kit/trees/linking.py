"""Giving an input a value or a link."""

from typing import Any

import bpy

from ..base.find import listing
from .names import keyed, sockets
from .values import write
from .wiring import top_first

_CONVERTIBLE = {"VALUE", "INT", "BOOLEAN", "VECTOR", "RGBA", "ROTATION", "MATRIX", "INT_VECTOR"}


def fits(source_type: str, target_type: str) -> bool:
    if source_type == target_type or "CUSTOM" in (source_type, target_type):
        return True
    return source_type in _CONVERTIBLE and (target_type in _CONVERTIBLE or target_type == "SHADER")


def is_link(value: Any) -> bool:
    """Whether the value is a node or a socket, Blender's own or the node language's."""
    return isinstance(value, (bpy.types.Node, bpy.types.NodeSocket)) or hasattr(type(value), "socket")


def offered(value: Any) -> list[Any]:
    """The outputs that a node or a socket may stand for."""
    if isinstance(value, bpy.types.NodeSocket):
        return [value]
    outputs = sockets(value.outputs) if isinstance(value, bpy.types.Node) else value._offered()
    if not outputs:
        raise ValueError(f"{value.name!r} has no output to link from")
    return list(outputs)


def links_into(target: Any) -> list[Any]:
    if not target.is_linked:
        return []
    return top_first(link for link in target.id_data.links if link.to_socket == target)


def feed(target: Any, value: Any) -> None:
    """A value replaces the input's links. An input that takes several adds a node, and is replaced by a list."""
    several = isinstance(value, (list, tuple)) and (any(map(is_link, value)) or not value)
    if is_link(value):
        _link(value, target)
        return
    if several and not target.is_multi_input:
        raise ValueError(f"{target.name!r} takes one node; make a vector of nodes with t.combine_xyz(x, y, z)")
    if value is not None and not several:
        write(target, "default_value", value, f"{target.name!r} of {target.node.name!r}")
    for link in links_into(target):
        target.id_data.links.remove(link)
    if several:
        for source in reversed(value):
            _link(source, target)


def _link(value: Any, target: Any) -> None:
    outputs = offered(value)
    source = next((one for one in outputs if fits(one.type, target.type)), None)
    if source is None:
        has = listing((f"{key} ({one.type.lower()})" for key, one in keyed(sockets(target.node.inputs)).items()), 40)
        raise ValueError(
            f"{outputs[0].node.name!r} gives {outputs[0].type.lower()}, which does not fit {target.name!r} of "
            f"{target.node.name!r}; its inputs are {has}"
        )
    if source.id_data != target.id_data:
        raise ValueError(f"{source.node.name!r} is in another tree: make it in this one, or use t.group(name)")
    if not source.is_output:
        raise ValueError(f"{source.name!r} of {source.node.name!r} is an input: link from an output")
    if _leads_to(target.node, source.node):
        raise ValueError(
            f"linking {source.node.name!r} into {target.node.name!r} would make a loop; "
            "to put a node behind another, use node.insert(lambda out: …)"
        )
    target.id_data.links.new(source, target)


def _leads_to(start: Any, goal: Any) -> bool:
    if start == goal or not any(output.is_linked for output in start.outputs):
        return bool(start == goal)
    following: dict[Any, list[Any]] = {}
    for link in start.id_data.links:
        following.setdefault(link.from_node, []).append(link.to_node)
    waiting = [start]
    while waiting and goal not in waiting:
        waiting += following.pop(waiting.pop(), ())
    return bool(waiting)
