"""Placing new nodes in columns, clear of each other and of the nodes that were there, which never move."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .names import sockets

_GAP = 40.0
_FRAME_MARGIN = 40.0
_ROW = 23.0
# Blender knows a node's size only once it has drawn it, so heights are estimated, on the generous side.
_WIDGET_HEIGHTS = {"ColorRamp": 130.0, "CurveMapping": 290.0, "Image": 120.0, "ImageUser": 0.0}
_UNDRAWN = ("TexMapping", "ColorMapping", "Node")


@dataclass
class Box:
    """In the editor's coordinates, where y points up and a node hangs from its top left corner."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top - self.height

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.bottom < other.top and other.bottom < self.top
        )


def place_new_nodes(tree: Any, new_node_names: Iterable[str]) -> None:
    """Nodes that the script placed itself stay where they are, unless they lie on another node."""
    wanted = set(new_node_names)
    new = [node for node in tree.nodes if node.name in wanted]
    if not new or tree.library:
        return
    layout = _Layout(tree, new)
    if not layout.is_tidy():
        layout.place()


def _height(node: Any) -> float:
    if node.type == "REROUTE" or node.hide:
        return 40.0
    rows = len([one for one in sockets(node.outputs) if not one.hide])
    for one in sockets(node.inputs):
        is_open_vector = one.type in ("VECTOR", "ROTATION") and not one.is_linked and not one.hide_value
        rows += 0 if one.hide else 4 if is_open_vector else 1
    height = 65 + _ROW * rows
    inherited = node.bl_rna.base.properties
    for rule in node.bl_rna.properties:
        kind = rule.fixed_type.identifier if rule.type == "POINTER" else ""
        if rule.identifier not in inherited and kind not in _UNDRAWN:
            height += _WIDGET_HEIGHTS.get(kind, 26.0 * (1 + getattr(rule, "array_length", 0)))
    return height + (140 if node.type == "RGB" else 0)


def _corner(node: Any) -> tuple[float, float]:
    """A node's location counts from its frame."""
    x, y = _corner(node.parent) if node.parent else (0.0, 0.0)
    return x + node.location.x, y + node.location.y


def _around(boxes: list[Box], margin: float = 0.0) -> Box:
    left, top = min(box.left for box in boxes) - margin, max(box.top for box in boxes) + margin
    right, bottom = max(box.right for box in boxes) + margin, min(box.bottom for box in boxes) - margin
    return Box(left, top, right - left, top - bottom)


def _ancestry(node: Any) -> list[Any]:
    return [node, *_ancestry(node.parent)] if node else []


class _Layout:
    def __init__(self, tree: Any, new: list[Any]) -> None:
        self.links = [(link.from_node, link.to_node) for link in tree.links]
        self.children: dict[Any, list[Any]] = {}
        for node in tree.nodes:
            self.children.setdefault(node.parent, []).append(node)
        # A new frame around old nodes has to stay, or it would take them along.
        added = set(new)
        fixed = {one for node in tree.nodes if node not in added for one in _ancestry(node)}
        self.new = [node for node in new if node not in fixed]
        self.old = [node for node in tree.nodes if node in fixed]
        self.fixed = fixed

    def _box(self, node: Any) -> Box:
        inside = [one for one in self.children.get(node, ()) if one in self.fixed]
        if inside:
            return _around([self._box(one) for one in inside], _FRAME_MARGIN)
        return Box(*_corner(node), node.width, node.height if node.type == "FRAME" else _height(node))

    def is_tidy(self) -> bool:
        placed = [node for node in self.new if node.type != "FRAME"]
        if sum(not any(node.location) for node in placed) > (len(placed) > 1):
            return False
        boxes = [self._box(node) for node in (*placed, *self.old) if node.type != "FRAME"]
        return not any(box.overlaps(other) for at, box in enumerate(boxes[: len(placed)]) for other in boxes[at + 1 :])

    def place(self) -> None:
        taken = {node: self._box(node) for node in self.old}
        outermost = [node for node in self.new if node.parent is None or node.parent in self.fixed]
        for cluster in self._clusters(outermost):
            boxes = self._columns(cluster)
            whole = _around(list(boxes.values()))
            spot = self._spot(whole, set(boxes), taken)
            homes = {frame for node in cluster for frame in _ancestry(node.parent)}
            obstacles = [box for node, box in taken.items() if node not in homes]
            for box in sorted(obstacles, key=lambda box: -box.top):
                if box.overlaps(spot):
                    spot.top = box.bottom - _GAP
            for node in sorted(boxes, key=lambda node: len(_ancestry(node))):
                x, y = _corner(node.parent) if node.parent else (0.0, 0.0)
                box = boxes[node]
                node.location = (box.left - whole.left + spot.left - x, box.top - whole.top + spot.top - y)
                if node.type == "FRAME":
                    node.width, node.height = box.width, box.height
            taken[cluster[0]] = spot

    def _spot(self, whole: Box, members: set[Any], taken: dict[Any, Box]) -> Box:
        """Left of the nodes that these feed, or else right of those that feed them."""
        fed = [taken[end] for start, end in self.links if start in members and end in self.fixed]
        feeding = [taken[start] for start, end in self.links if end in members and start in self.fixed]
        if fed:
            return Box(_around(fed).left - _GAP - whole.width, _around(fed).top, whole.width, whole.height)
        if feeding:
            return Box(_around(feeding).right + _GAP, _around(feeding).top, whole.width, whole.height)
        return Box(-whole.width / 2, whole.height / 2, whole.width, whole.height)

    def _edges(self, items: list[Any]) -> list[tuple[Any, Any]]:
        """The links between these nodes, where a frame stands for all that is in it."""
        holder = {node: item for item in items for node in self._within(item)}
        pairs = [(holder[start], holder[end]) for start, end in self.links if start in holder and end in holder]
        return [(start, end) for start, end in dict.fromkeys(pairs) if start != end]

    def _within(self, item: Any) -> list[Any]:
        return [item, *(node for child in self.children.get(item, ()) for node in self._within(child))]

    def _clusters(self, items: list[Any]) -> list[list[Any]]:
        """Groups of linked items, the largest first."""
        cluster_of = {item: [item] for item in items}
        for start, end in self._edges(items):
            small, large = sorted((cluster_of[start], cluster_of[end]), key=len)
            if small is not large:
                large += small
                cluster_of.update(dict.fromkeys(small, large))
        return sorted({id(one): one for one in cluster_of.values()}.values(), key=len, reverse=True)

    def _columns(self, items: list[Any]) -> dict[Any, Box]:
        """A box for each item and for all that is in it. Each lies left of what it feeds, level if it can."""
        feeds: dict[Any, list[Any]] = {item: [] for item in items}
        for start, end in self._edges(items):
            feeds[start].append(end)
        boxes: dict[Any, Box] = {}
        right = 0.0
        for column in _peeled(feeds):
            levels = {item: _mean([boxes[end].top for end in feeds[item] if end in boxes]) for item in column}
            ceiling, left = float("inf"), right
            for item in sorted(column, key=lambda item: -levels[item]):
                block = self._block(item)
                outline = block[item]
                across, up = right - outline.right, min(levels[item], ceiling) - outline.top
                for box in block.values():
                    box.left, box.top = box.left + across, box.top + up
                boxes |= block
                ceiling, left = outline.bottom - _GAP, min(left, outline.left)
            right = left - _GAP
        return boxes

    def _block(self, item: Any) -> dict[Any, Box]:
        if item not in self.children:
            return {item: self._box(item)}
        inside = self._columns(self.children[item])
        return inside | {item: _around(list(inside.values()), _FRAME_MARGIN)}


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else 0.0


def _peeled(feeds: dict[Any, list[Any]]) -> list[list[Any]]:
    """Columns from right to left. Frames may feed each other in a circle, and then the latest goes first."""
    waiting = dict(feeds)
    columns = []
    while waiting:
        column = [item for item, ends in waiting.items() if not any(end in waiting for end in ends)]
        columns.append(column or [next(reversed(waiting))])
        for item in columns[-1]:
            del waiting[item]
    return columns
