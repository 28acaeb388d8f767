"""Laying out the nodes that any call has added, however it added them."""

import re
from typing import Any

from ...runtime.common.datablocks import with_uids
from ...runtime.common.host import ChangeSummary
from .layout import place_new_nodes

_OWNERS = ("Material", "World", "Light", "NodeTree", "Scene")
_NODE = re.compile(r'(?:node_tree\.)?nodes\["(.*)"\]')


def place_added_nodes(changes: dict[int, ChangeSummary]) -> list[Any]:
    """Return the datablocks whose nodes may have moved."""
    concerned = {
        key: change.kind
        for key, change in changes.items()
        if change.kind in _OWNERS and (change.verb == "added" or change.added_paths)
    }
    tidied = []
    for key, block in with_uids(concerned).items() if concerned else ():
        change = changes[key]
        tree = block if change.kind == "NodeTree" else getattr(block, "node_tree", None)
        if tree is None or block.library:
            continue
        if change.verb == "added" or "node_tree" in change.added_paths:
            # A tree that was copied or appended has somebody's layout. Only a pile at the origin has none.
            piled = [node for node in tree.nodes if not any(node.location)]
            names = tree.nodes.keys() if len(piled) > 1 or (piled and change.kind != "NodeTree") else []
        else:
            names = [found[1] for found in map(_NODE.fullmatch, change.added_paths) if found]
        if names:
            place_new_nodes(tree, names)
            tidied.append(block)
    return tidied
