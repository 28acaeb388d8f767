"""Faults that a call has just left behind. Each test is cheap, and says nothing unless it is sure."""

import contextlib
import math
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import bpy

from ...runtime.common.columns import column
from ...runtime.common.host import ChangeSummary
from ..base.measure import Box, bounds
from .contacts import TOLERANCE

_MAX_LINKS = 2000


def left_in(block: Any, change: ChangeSummary) -> Iterator[dict[str, str]]:
    is_new = change.verb == "added"
    if change.kind == "Object":
        for modifier in block.modifiers:
            is_concerned = is_new or any(path.startswith(modifier.path_from_id()) for path in change.paths)
            if modifier.type == "BOOLEAN" and modifier.show_viewport and is_concerned:
                yield from _of_boolean(block, modifier)
    tree = block if change.kind == "NodeTree" else getattr(block, "node_tree", None)
    if tree is None or len(tree.links) > _MAX_LINKS:
        return
    if is_new or any("links[" in path for path in change.paths):
        for link in tree.links:
            if not link.is_valid and link.from_socket.enabled and link.to_socket.enabled:
                yield {"kind": "invalid link", "detail": f"{_name(link.from_socket)} → {_name(link.to_socket)}"}
    for path in change.paths:
        if path.endswith(".default_value") and ".inputs[" in path:
            with contextlib.suppress(ValueError):  # its node has gone
                socket = block.path_resolve(path.removesuffix(".default_value"))
                if socket.is_linked and not _has_changed(socket.links[0].from_node, change):
                    yield {"kind": "linked socket", "detail": _name(socket)}


def _has_changed(node: Any, change: ChangeSummary) -> bool:
    """A preset sets its own input, and the shader's too for exporters to fall back on."""
    inputs = node.path_from_id() + ".inputs["
    return any(inputs in path for path in change.paths)


def _name(socket: Any) -> str:
    return f"{socket.node.name}.{socket.name}"


def _of_boolean(obj: Any, modifier: Any) -> Iterator[dict[str, str]]:
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    if not evaluated.is_evaluated or not obj.data.polygons:
        return
    if not evaluated.data.polygons:
        yield {"kind": "empty boolean", "detail": modifier.name}
    elif _misses(obj, modifier) or (len(obj.modifiers) == 1 and _have_the_same_points(evaluated.data, obj.data)):
        yield {"kind": "idle boolean", "detail": modifier.name}


def _misses(obj: Any, modifier: Any) -> bool:
    if modifier.operand_type == "COLLECTION":
        return modifier.collection is None
    if modifier.object is None:
        return True
    # A cut that worked leaves the two boxes touching, unless a later modifier moves the surface.
    is_last_cut = modifier.operation == "DIFFERENCE" and obj.modifiers[-1] == modifier
    return is_last_cut and not _Extent.of(bounds(obj)).touches(_Extent.of(bounds(modifier.object)))


def _have_the_same_points(first: Any, second: Any) -> bool:
    if len(first.vertices) != len(second.vertices):
        return False
    first_sum, second_sum = (sum(map(abs, column(mesh.vertices, "co", "f", 3))) for mesh in (first, second))
    return math.isclose(first_sum, second_sum, rel_tol=1e-6)


def floating(solids: dict[Any, Box], placed: Collection[Any]) -> list[Any]:
    """Which of the placed objects reach neither the ground nor, through one another, anything that was there before.

    Boxes alone decide, which is cheap and never wrong about a gap.
    """
    extents = {obj: _Extent.of(box) for obj, box in solids.items()}
    loose = {obj: extent for obj, extent in extents.items() if obj in placed and not extent.is_on_the_ground()}
    supports = [extent for obj, extent in extents.items() if obj not in loose]
    if loose and not supports:  # a model by itself may hang in the air, but its parts must hold together
        supports = [loose.pop(max(loose, key=lambda obj: loose[obj].gap))]
    for support in supports:  # the list grows as objects turn out to be held
        held = [obj for obj, extent in loose.items() if extent.touches(support)]
        supports += map(loose.pop, held)
    return list(loose)


class _Extent(NamedTuple):
    low: tuple[float, ...]
    high: tuple[float, ...]
    # Up to this distance counts as contact.
    gap: float

    @staticmethod
    def of(box: Box) -> "_Extent":
        return _Extent(tuple(box[0]), tuple(box[1]), max(box[1] - box[0]) * TOLERANCE)

    def is_on_the_ground(self) -> bool:
        return self.low[2] - self.gap <= 0 <= self.high[2] + self.gap

    def touches(self, other: "_Extent") -> bool:
        gap = min(self.gap, other.gap)
        for axis in range(3):
            if self.low[axis] > other.high[axis] + gap or other.low[axis] > self.high[axis] + gap:
                return False
        return True
