"""How a tree's nodes hang together, read once: NodeSocket.links walks every link of the tree each time."""

from typing import Any

import bpy

_OUTPUTS = {
    "materials": "ShaderNodeOutputMaterial",
    "worlds": "ShaderNodeOutputWorld",
    "lights": "ShaderNodeOutputLight",
}


class Wiring:
    def __init__(self, tree: Any) -> None:
        self._into: dict[Any, list[Any]] = {}
        # Links that carry nothing, by the node that they lead to, each with its socket and the reason.
        self.idle: dict[Any, list[tuple[Any, str]]] = {}
        for link in top_first(tree.links):
            if not (link.from_socket.enabled and link.to_socket.enabled) or link.from_socket.type == "CUSTOM":
                continue
            if link.is_muted or not link.is_valid:
                self.idle.setdefault(link.to_node, []).append((link.to_socket, "muted" if link.is_muted else "invalid"))
            else:
                self._into.setdefault(link.to_socket, []).append(link.from_socket)

    def sources(self, socket: Any) -> list[Any]:
        """The outputs that feed an input, seen through reroutes."""
        found = []
        for source in self._into.get(socket, ()):
            found += self.sources(source.node.inputs[0]) if source.node.type == "REROUTE" else [source]
        return found

    def feeders(self, node: Any) -> set[Any]:
        return {source.node for socket in node.inputs for source in self.sources(socket)}


def top_first(links: Any) -> list[Any]:
    """Links in the order in which an input that takes several reads them: the latest is on top."""
    latest_first = list(links)[::-1]
    return sorted(latest_first, key=lambda link: -getattr(link, "multi_input_sort_id", 0))


def frames_around(node: Any) -> tuple[str, ...]:
    """The labels of the frames that hold a node, the outermost first."""
    frame = node.parent
    if frame is None:
        return ()
    return (*frames_around(frame), frame.label) if frame.label else frames_around(frame)


def output_kind(tree: Any) -> str:
    """The type of the node where a tree's result goes."""
    if not tree.is_embedded_data:
        return "NodeGroupOutput"
    if tree.type == "COMPOSITING":
        return "CompositorNodeComposite"
    for collection in ("worlds", "lights"):
        if any(owner.node_tree == tree for owner in getattr(bpy.data, collection)):
            return _OUTPUTS[collection]
    return _OUTPUTS["materials"]
