"""Adding, removing and ordering the parts of a datablock: modifiers, constraints, nodes, links and curves."""

from collections.abc import Callable
from typing import Any, NamedTuple

import bpy

from ..common.datablocks import action_curves, link_key
from ..receipt.snapshot import item_key

_MADE_BY_NAME = ("vertex_groups", "timeline_markers", "view_layers")
_REMOVABLE = (*_MADE_BY_NAME, "modifiers", "constraints", "nodes", "drivers", "variables", "nla_tracks")


class Addition(NamedTuple):
    owner: Any
    # The owner's property, and the part's key in it. The key is None where the property is the part itself.
    name: str
    key: Any
    type: str
    # Gives the same part in a datablock that has it.
    original: Callable[[], Any]


def add(addition: Addition) -> None:
    owner, name, key, kind, original = addition
    if key is None:
        if name in ("animation_data", "sequence_editor"):
            getattr(owner, name + "_create")()
        elif name == "rigidbody_world":
            with bpy.context.temp_override(scene=owner):
                bpy.ops.rigidbody.world_add()
    elif kind == "PARTICLE_SYSTEM":  # a new one would bring settings of its own
        return
    elif name == "modifiers" and isinstance(owner, bpy.types.Object):
        owner.modifiers.new(key, kind)  # type: ignore[arg-type]
    elif name == "modifiers":
        owner.modifiers.new(kind)
    elif name in ("constraints", "nodes"):
        getattr(owner, name).new(kind).name = key
    elif name == "variables":
        owner.variables.new().name = key
    elif name == "drivers":
        owner.drivers.from_existing(src_driver=original())
    elif name == "links":
        _link(owner, key)
    elif name == "keyframes":
        _add_curve(owner, original())
    elif name in _MADE_BY_NAME and key not in getattr(owner, name):
        getattr(owner, name).new(name=key)


def remove(owner: Any, name: str, key: Any) -> None:
    if key is None:
        if name in ("animation_data", "sequence_editor"):
            getattr(owner, name + "_clear")()
        elif name == "rigidbody_world":
            with bpy.context.temp_override(scene=owner):
                bpy.ops.rigidbody.world_remove()
    elif name == "links":
        owner.links.remove({link_key(link): link for link in owner.links}[key])
    elif name == "keyframes":
        curve = _pick(action_curves(owner), key)
        next(curves for curves in _curve_lists(owner) if curve in curves.values()).remove(curve)
    elif name in _REMOVABLE:
        getattr(owner, name).remove(_pick(getattr(owner, name), key))


def reorder(owner: Any, name: str, order: list[str]) -> None:
    stack = getattr(owner, name)
    for index, key in enumerate(key for key in order if key in stack):
        if stack.find(key) == index:
            continue
        if hasattr(stack, "move"):
            stack.move(stack.find(key), index)
        else:  # modifiers before 3.5
            with bpy.context.temp_override(object=owner):
                bpy.ops.object.modifier_move_to_index(modifier=key, index=index)


def _pick(elements: Any, key: Any) -> Any:
    return elements[key] if type(key) is int else {item_key(element): element for element in elements}[key]


def _link(tree: Any, key: str) -> None:
    start, _, end = key.partition(" → ")
    tree.links.new(_socket(tree, start, "outputs"), _socket(tree, end, "inputs"))


def _socket(tree: Any, label: str, side: str) -> Any:
    """Both a node's name and a socket's may hold the dot that parts them."""
    nodes = [node for node in tree.nodes if label.startswith(node.name + ".")]
    return {f"{node.name}.{socket.identifier}": socket for node in nodes for socket in getattr(node, side)}[label]


def _curve_lists(action: Any) -> list[Any]:
    if not getattr(action, "layers", None):
        return [action.fcurves]
    return [bag.fcurves for layer in action.layers for strip in layer.strips for bag in strip.channelbags]


def _add_curve(action: Any, original: Any) -> None:
    (curves,) = _curve_lists(action)  # with several slots, only a copy of the whole action is sure to be right
    curve = curves.new(original.data_path, index=original.array_index)
    if original.group:
        groups = (action.layers[0].strips[0].channelbags[0] if getattr(action, "layers", None) else action).groups
        curve.group = groups.get(original.group.name) or groups.new(original.group.name)
