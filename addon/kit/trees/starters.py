"""The nodes with which the kit has filled the running script's new materials. Nobody misses them once replaced."""

from collections.abc import Container
from typing import Any

import bpy

from ...runtime.common.datablocks import uid

_names_by_tree: dict[int, set[str]] = {}


def note(tree: Any) -> None:
    _names_by_tree[uid(tree)] = {node.name for node in tree.nodes if node.outputs}


def forget() -> None:
    """Once the script has ended, its materials are the user's work."""
    _names_by_tree.clear()


def drop_replaced(tree: Any, kept: Container[str]) -> None:
    """Remove those that feed nothing any more, with the groups that only they ran."""
    names = _names_by_tree.get(uid(tree), set())
    while names:
        feeding = {link.from_node.name for link in tree.links}
        dead = [node for node in tree.nodes if node.name in names - feeding and node.name not in kept]
        if not dead:
            return
        for node in dead:
            group = getattr(node, "node_tree", None)
            names.remove(node.name)
            tree.nodes.remove(node)
            if group and not group.users:
                bpy.data.node_groups.remove(group)
