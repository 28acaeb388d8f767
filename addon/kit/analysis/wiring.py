"""For a receipt: what a call animated, and where it linked into a node tree. No picture shows either."""

import re
from collections import defaultdict
from typing import Any

from ...runtime.common.datablocks import fcurves, link_key
from ...runtime.common.host import ChangeSummary

_MAX_LISTED = 8
_BONE = re.compile(r'pose\.bones\["(.*?)"\]\.?')
_WITH_AXES = re.compile(r"(delta_)?(location|rotation_euler|scale)")


def keyed(block: Any, change: ChangeSummary) -> list[dict[str, Any]]:
    """Each animated property with its frames. The same property of several bones counts once."""
    if change.verb != "added" and not any("keyframes" in path or "animation_data" in path for path in change.paths):
        return []
    groups = defaultdict(list)
    for curve in (*fcurves(block), *fcurves(getattr(block, "node_tree", None))):
        if curve.keyframe_points:
            path, is_bone = _BONE.subn("", curve.data_path)
            groups[path, is_bone].append(curve)
    return [_summary(path, curves) for (path, _), curves in list(groups.items())[:_MAX_LISTED]]


def _summary(path: str, curves: list[Any]) -> dict[str, Any]:
    frames = [curve.keyframe_points[end].co.x for curve in curves for end in (0, -1)]
    indices = {curve.array_index for curve in curves} if _WITH_AXES.fullmatch(path) else set()
    return {
        "path": path,
        "axes": "".join(axis for index, axis in enumerate("xyz") if index in indices),
        "bones": len({bone[1] for curve in curves if (bone := _BONE.match(curve.data_path))}),
        "frames": [round(min(frames), 2), round(max(frames), 2)],
        "cycles": all(any(one.type == "CYCLES" for one in curve.modifiers) for curve in curves),
    }


def new_links(block: Any, change: ChangeSummary) -> list[dict[str, str]]:
    """The new links into nodes that were there before. Those among new nodes are as the script wrote them."""
    if not any('links["' in path for path in change.paths):
        return []
    tree = getattr(block, "node_tree", None) or block
    changed, added = (
        {path.removeprefix("node_tree.") for path in paths} for paths in (change.paths, change.added_paths)
    )
    links = [
        {"from": link.from_node.name, "to": link.to_node.name, "input": link.to_socket.name}
        for link in getattr(tree, "links", ())
        if f'links["{link_key(link)}"]' in changed and f'nodes["{link.to_node.name}"]' not in added
    ]
    return links[:_MAX_LISTED]
