"""Missing materials and images."""

from collections.abc import Iterator
from typing import Any

import bpy

from ..base.measure import SOLID_TYPES, visible_solids
from ..inspection.objects import is_missing
from .report import Finding, Report, finding


def check() -> Report:
    return Report(findings=list(_materials()), checked={"objects": len(visible_solids())})


def _materials() -> Iterator[Finding]:
    users: dict[Any, str] = {bpy.context.scene.world: "the world"}
    for obj in visible_solids():
        materials = [slot.material for slot in obj.material_slots]
        users.update(dict.fromkeys(materials, obj.name))
        by_nodes = any(modifier.type == "NODES" for modifier in obj.modifiers)
        if obj.type in SOLID_TYPES and not by_nodes and not (materials and all(materials)):
            yield finding("no material", obj.name)
    for owner, user in users.items():
        for image in _images(owner.node_tree if owner else None):
            if is_missing(image):
                yield finding("missing texture", user, detail=image.filepath)


def _images(tree: Any) -> Iterator[Any]:
    for node in tree.nodes if tree else ():
        if getattr(node, "image", None):
            yield node.image
        yield from _images(getattr(node, "node_tree", None))
