"""Node trees, in ways that hold on every version and in every interface language."""

from typing import Any

import bpy

from ..base.find import listing
from .layout import place_new_nodes
from .linking import feed
from .names import sockets as sockets

# The same input under its names before and after 4.0.
RENAMED_SOCKETS = {
    "Transmission": "Transmission Weight",
    "Emission": "Emission Color",
    "Specular": "Specular IOR Level",
    "Subsurface": "Subsurface Weight",
    "Clearcoat": "Coat Weight",
    "Clearcoat Roughness": "Coat Roughness",
    "Sheen": "Sheen Weight",
    "Fac": "Factor",
}
RENAMED_SOCKETS |= {new: old for old, new in RENAMED_SOCKETS.items()}


def socket(node: Any, name: str | int, output: bool = False) -> Any:
    """An active socket by name (of any version), by type such as "RGBA", or by position."""
    active = sockets(node.outputs if output else node.inputs)
    if isinstance(name, int):
        return active[name]
    for wanted in (name, RENAMED_SOCKETS.get(name)):
        for one in active:
            if wanted in (one.name, one.identifier, one.type):
                return one
    raise KeyError(f"{node.bl_idname} has no socket {name!r}; it has {listing((one.name for one in active), 40)}")


def tree_of(owner: Any) -> Any:
    """The node tree of a material (or its name), world or light, switched on. A tree is its own."""
    owner = bpy.data.materials[owner] if isinstance(owner, str) else owner
    if isinstance(owner, bpy.types.NodeTree):
        return owner
    if bpy.app.version < (5, 0) and not owner.use_nodes:
        owner.use_nodes = True
    return owner.node_tree


def principled(material: Any) -> Any:
    return next(node for node in tree_of(material).nodes if node.type == "BSDF_PRINCIPLED")


def connect(node: Any, inputs: dict[Any, Any]) -> Any:
    """Give inputs a value, which replaces their link, or link them to a socket or a node."""
    for name, value in inputs.items():
        feed(socket(node, name), value)
    return node


def node(owner: Any, kind: str, inputs: dict[Any, Any] | None = None, **settings: Any) -> Any:
    """Add a node. Settings come first, since they decide which inputs there are."""
    added = tree_of(owner).nodes.new(kind)
    for name, value in settings.items():
        setattr(added, name, value)
    return connect(added, inputs or {})


def arrange(tree: Any) -> None:
    """Lay out a whole tree, so that a person can read it."""
    place_new_nodes(tree, tree.nodes.keys())
