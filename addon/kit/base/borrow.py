"""Changing the scene for a picture or a look-up, and putting every change back."""

import contextlib
from typing import Any

import bpy

from ...runtime.common import host

_DEFAULT_GREY = (0.8, 0.8, 0.8)


class Borrowed(contextlib.ExitStack):
    """Inside `with`, a stop lands only at a stop_point, so never between a change and the note of how to undo it."""

    def __enter__(self) -> "Borrowed":
        if host.is_connected():
            self.enter_context(host.current().deferring_stops())
        return self

    def stop_point(self) -> None:
        if host.is_connected():
            host.current().stop_point()

    def set(self, owner: Any, **values: Any) -> None:
        for name, value in values.items():
            old = getattr(owner, name)
            old = old if isinstance(old, (str, int, float)) else tuple(old)
            if old != value:
                setattr(owner, name, value)
                self.callback(setattr, owner, name, old)

    def add(self, collection: Any, block: Any) -> Any:
        self.callback(collection.remove, block)
        return block

    def show_shader_colours(self, only_unset: bool = False) -> None:
        """Solid shading draws the viewport colour, which most materials leave grey. Of the two, grey gives way."""
        for material in bpy.data.materials:
            nodes: Any = material.node_tree.nodes if material.users and material.node_tree else ()
            output = next((node for node in nodes if node.type == "OUTPUT_MATERIAL"), None)
            links: Any = output.inputs[0].links if output else ()
            plain = bool(links) and _has_plain_colour(links[0].from_node)
            wanted = _is_default(material.diffuse_color) or (plain and not only_unset)
            if links and wanted and (colour := _colour_of(links[0].from_node, 5)) and not _is_default(colour):
                self.set(material, diffuse_color=(*colour[:3], material.diffuse_color[3]))


def _is_default(colour: Any) -> bool:
    return tuple(round(value, 3) for value in colour[:3]) == _DEFAULT_GREY


def _has_plain_colour(node: Any) -> bool:
    """Whether the colour is a value, on the shader itself or on a group that feeds it, as a preset's does."""
    if not node.inputs or not node.inputs[0].is_linked:
        return True
    source = node.inputs[0].links[0].from_node
    return source.type == "GROUP" and any(one.type == "RGBA" and not one.is_linked for one in source.inputs[:1])


def _colour_of(node: Any, depth: int) -> Any:
    if node.type == "VALTORGB":
        return node.color_ramp.evaluate(0.5)
    if node.type == "RGB":
        return node.outputs[0].default_value
    for socket in node.inputs:
        if socket.enabled and socket.type in ("RGBA", "SHADER"):
            if socket.is_linked and depth:
                return _colour_of(socket.links[0].from_node, depth - 1)
            if socket.type == "RGBA":
                return socket.default_value
    return None
