"""A group's inputs, outputs and panels, which Blender 4.0 moved from two lists into one interface."""

from typing import Any

import bpy

from ..base.find import listing
from . import settings

SHORT_SETTINGS = {"min": "min_value", "max": "max_value", "default": "default_value"}
_SOCKET_CLASSES = {"VALUE": "Float", "BOOLEAN": "Bool", "RGBA": "Color"}
_TYPES = "float int bool vector color rotation matrix string menu geometry shader object collection material image"


def items(tree: Any, side: str) -> list[Any]:
    """Side is "INPUT" or "OUTPUT"."""
    if not hasattr(tree, "interface"):
        return list(tree.inputs if side == "INPUT" else tree.outputs)
    return [item for item in tree.interface.items_tree if item.item_type == "SOCKET" and item.in_out == side]


def panels(tree: Any) -> list[Any]:
    return [item for item in tree.interface.items_tree if item.item_type == "PANEL"] if has_panels(tree) else []


def has_panels(tree: Any) -> bool:
    return hasattr(tree, "interface")


def panel_of(item: Any) -> Any:
    """The panel around an item, or None at the top."""
    parent = getattr(item, "parent", None)
    return parent if parent and parent.index >= 0 else None


def type_name(item: Any) -> str:
    kind = (item.socket_type if hasattr(item, "socket_type") else item.bl_socket_idname).removeprefix("NodeSocket")
    return str(kind.lower() if kind.istitle() else kind)


def new_socket(tree: Any, side: str, name: str, kind: str) -> Any:
    """Kind is a word such as "float", or a NodeSocket.type."""
    word = _SOCKET_CLASSES.get(kind.upper(), kind.title() if kind.isupper() or kind.islower() else kind)
    socket_class = "NodeSocket" + word.removeprefix("NodeSocket")
    try:
        if has_panels(tree):
            return tree.interface.new_socket(name, in_out=side, socket_type=socket_class)
        if hasattr(bpy.types, socket_class):
            return (tree.inputs if side == "INPUT" else tree.outputs).new(socket_class, name)
    except TypeError:
        pass
    raise ValueError(f"this tree takes no socket of type {kind!r}; the usual ones are {listing(_TYPES.split(), 20)}")


def find(tree: Any, side: str, identifier: str) -> Any:
    return next(item for item in items(tree, side) if item.identifier == identifier)


def configure(tree: Any, side: str, identifier: str, options: dict[str, Any]) -> None:
    # A subtype or a dimension changes the item's class, so it comes first and the item is looked up again.
    for name in sorted(options, key=lambda name: name not in ("subtype", "dimensions")):
        if name != "subtype" or has_panels(tree):
            settings.apply(find(tree, side, identifier), SHORT_SETTINGS.get(name, name), options[name])


def move_into(tree: Any, item: Any, panel: Any) -> None:
    tree.interface.move_to_parent(item, panel, len(panel.interface_items))
