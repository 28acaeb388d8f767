"""Missing materials and images."""

from collections.abc import Iterator
from typing import Any

import bpy

from ...runtime.common.columns import column
from ..base.measure import SOLID_TYPES, visible_solids
from ..inspection.values import is_missing
from .report import Report, finding
from .shading import feeding


def check() -> Report:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    solids = [obj for obj in visible_solids() if obj.type in SOLID_TYPES]
    users: dict[Any, str] = {bpy.context.scene.world: "the world"}
    findings = []
    for obj in solids:
        materials = _materials_on_faces(obj.evaluated_get(depsgraph))
        users.update(dict.fromkeys(materials, obj.name))
        if None in materials:
            findings.append(finding("no material", obj.name))
    for instance in depsgraph.object_instances:
        if instance.is_instance:
            slots = instance.object.material_slots
            users.update({slot.material.original: instance.parent.name for slot in slots if slot.material})
    images = {
        node.image: user
        for owner, user in users.items()
        for node in _nodes_in_use(owner)
        if getattr(node, "image", None)
    }
    findings += [finding("missing texture", user, detail=i.filepath) for i, user in images.items() if is_missing(i)]
    spare = {image: user for owner, user in users.items() for image in _images(owner) if image not in images}
    findings += [finding("missing spare", user, detail=i.filepath) for i, user in spare.items() if is_missing(i)]
    return Report(findings=findings, checked={"objects": len(solids), "images": len(images) + len(spare)})


def _nodes_in_use(owner: Any) -> list[Any]:
    sockets = ("Surface", "Volume", "Displacement") if isinstance(owner, bpy.types.Material) else ("Surface", "Volume")
    return [node for socket in sockets for node in feeding(owner, socket)]


def _images(owner: Any) -> Iterator[Any]:
    tree = getattr(owner, "node_tree", None)
    for node in tree.nodes if tree else ():
        if getattr(node, "image", None):
            yield node.image
        yield from _images(node)


def _materials_on_faces(evaluated: Any) -> list[Any]:
    """With None for faces that have no material. A slot that no face uses does not show."""
    slots = [slot.material and slot.material.original for slot in evaluated.material_slots]
    if slots and all(slots):
        return slots
    mesh = evaluated.to_mesh()
    try:
        used = set(column(mesh.polygons, "material_index", "i")) if mesh else set()
        if mesh and evaluated.type != "MESH" and any(mesh.materials):
            slots = [material and material.original for material in mesh.materials]
        return [slots[min(index, len(slots) - 1)] if slots else None for index in used]
    finally:
        evaluated.to_mesh_clear()
