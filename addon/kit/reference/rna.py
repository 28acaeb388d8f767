"""The facts behind get_rna_info, read from the running Blender."""

import re
from collections.abc import Iterator
from typing import Any

import bmesh
import bpy
import mathutils

from ..base.borrow import Borrowed
from ..base.find import listing, near
from ..base.measure import brief
from ..trees.nodes import sockets
from .api import find_operator, index, operator_arguments, own, search
from .moved import outdated

_MAX_PROPERTIES = 45
_TREES: tuple[Any, ...] = ("ShaderNodeTree", "GeometryNodeTree", "CompositorNodeTree")


def look_up(name: str) -> str:
    words = re.sub(r"\bbpy\.(types|ops)\.|\(\)", "", name).replace("colour", "color").split() or [""]
    labelled = index().nodes_by_label.get(" ".join(words).lower())
    first, modes = (labelled, []) if labelled else (words[0], words[1:])
    owner, _, member = first.partition(".")
    kind = getattr(bpy.types, owner, None)
    if first in index().operators and not modes:
        lines = list(_operator(first))
    elif (
        kind and hasattr(kind, "bl_rna") and issubclass(kind, bpy.types.Node) and not member and kind != bpy.types.Node
    ):
        lines = list(_node(kind, modes))
    elif kind and hasattr(kind, "bl_rna") and not modes:
        lines = list(_member(kind.bl_rna, member) if member else _type(kind.bl_rna))
    else:
        lines = list(_python(first) if not modes else ()) or list(search(words))
    return "\n".join(lines + outdated(name))


def _signature(prop: Any, described: bool = False) -> str:
    kind: str = prop.type.lower()
    if prop.type in ("POINTER", "COLLECTION"):
        kind = prop.fixed_type.identifier + "[]" * (prop.type == "COLLECTION")
    elif prop.type == "ENUM" and prop.enum_items_static:
        names = prop.enum_items_static.keys()
        limit = 200 if described else 14
        kind = "set of " * prop.is_enum_flag + "|".join(names[:limit]) + "|…" * (len(names) > limit)
    elif getattr(prop, "is_array", False):
        kind += f"[{prop.array_length}]"
    text: str = f"{prop.identifier}: {kind}" + " radians" * (prop.unit == "ROTATION")
    if prop.is_readonly and prop.type not in ("POINTER", "COLLECTION"):
        text += " read-only"
    elif default := getattr(prop, "default", None):
        text += "" if getattr(prop, "is_array", False) else f" = {brief(default)}"
    return text + (f". {prop.description}" if described and prop.description else "")


def _operator(name: str) -> Iterator[str]:
    operator = find_operator(name)
    yield f"bpy.ops.{name}: {operator.get_rna_type().description}"
    verdict = "yes" if operator.poll() else "no; check the mode, the active object and the selection"
    yield f"Can run now ({bpy.context.mode}): {verdict}"
    yield from map(_signature, operator_arguments(name)[:_MAX_PROPERTIES])


def _call(function: Any) -> str:
    inputs = [p.identifier + "=…" * (not p.is_required) for p in function.parameters if not p.is_output]
    return f"{function.identifier}({', '.join(inputs)})"


def _type(rna: Any) -> Iterator[str]:
    yield rna.identifier + (f" (also all of {rna.base.identifier})" if rna.base else "") + f": {rna.description}"
    properties = own(rna, "properties")
    if len(properties) > _MAX_PROPERTIES:
        yield f"Ask for {rna.identifier}.NAME for details: " + " ".join(prop.identifier for prop in properties)
    else:
        yield from map(_signature, properties)
    if functions := own(rna, "functions"):
        yield "Functions: " + listing(map(_call, functions), 40)


def _member(rna: Any, name: str) -> Iterator[str]:
    name, _, inner = name.partition(".")
    if (prop := rna.properties.get(name)) is not None:
        target = prop.srna if prop.type == "COLLECTION" else getattr(prop, "fixed_type", None)
        if not (target and inner):
            yield f"{rna.identifier}.{_signature(prop, described=True)}"
        if target:
            yield from _member(target, inner) if inner else _type(target)
    elif (function := rna.functions.get(name)) is not None:
        yield f"{rna.identifier}.{_call(function)}: {function.description}"
        yield from ("returns " * p.is_output + _signature(p, described=True) for p in function.parameters)
    else:
        yield f"{rna.identifier} has no {name}; {near(name, rna.properties.keys() + rna.functions.keys())}"


def _node(kind: Any, modes: list[str]) -> Iterator[str]:
    """Sockets depend on a node's settings, so only a real node tells them."""
    for tree_type in _TREES:
        with Borrowed() as borrowed:
            tree = borrowed.add(bpy.data.node_groups, bpy.data.node_groups.new("burin look-up", tree_type))
            try:
                node = tree.nodes.new(kind.bl_rna.identifier)
                lines = list(_describe_node(node, modes))
            except RuntimeError:  # not a node of this kind of tree
                continue
        yield from lines
        return
    yield from _type(kind.bl_rna)


def _describe_node(node: Any, modes: list[str]) -> Iterator[str]:
    common = bpy.types.Node.bl_rna.properties.keys()
    options = [prop for prop in node.bl_rna.properties if prop.identifier not in common]
    enums = [prop for prop in options if prop.type == "ENUM" and not prop.is_readonly and not prop.is_enum_flag]
    for mode in modes:
        setting, _, value = mode.strip(",\"'").lower().rpartition("=")
        for prop in enums:
            item = next((i for i in prop.enum_items if value.rstrip("s") in _spellings(i)), None)
            if item and setting in ("", prop.identifier):
                setattr(node, prop.identifier, item.identifier)
                break
    mode = ", ".join(f"{prop.identifier}={getattr(node, prop.identifier)}" for prop in enums)
    yield f"{node.bl_idname} ({node.bl_rna.name})" + (
        f" with {mode}. Add SETTING=VALUE for another mode" if mode else ""
    )
    yield from map(_signature, options)
    for label, side in (("inputs", node.inputs), ("outputs", node.outputs)):
        shown = []
        for socket in sockets(side):
            held = getattr(socket, "default_value", None) if label == "inputs" and not socket.hide_value else None
            default = "" if held is None else f"={brief(held)}"
            shown.append(f'[{side.values().index(socket)}] "{socket.name}" {socket.type}{default}')
        yield f"{label}: {', '.join(shown)}"


def _spellings(item: Any) -> tuple[str, str]:
    return item.identifier.lower().rstrip("s"), item.name.lower().rstrip("s")


def _python(path: str) -> Iterator[str]:
    """bmesh and mathutils have docstrings instead of RNA; bpy.data and bpy.context lead into it."""
    for prefix, live in (("bpy.data", bpy.data), ("bpy.context", bpy.context)):
        if path.startswith(prefix):
            rest = path.removeprefix(prefix).lstrip(".")
            yield from _member(live.bl_rna, rest) if rest else _type(live.bl_rna)
            return
    first, *parts = path.split(".")
    roots = {"bmesh": bmesh, "mathutils": mathutils, **vars(bmesh.types), **vars(mathutils)}
    if first.startswith("_") or (target := roots.get(first)) is None:
        return
    for part in parts:
        if part not in dir(target):
            yield f"{path} does not exist; {near(part, dir(target))}"
            return
        target = getattr(target, part)
    yield re.sub(r"\s+", " ", target.__doc__ or path)[:1200].strip()
    if members := [name for name in dir(target) if not name.startswith("_")]:
        yield " ".join(members)
