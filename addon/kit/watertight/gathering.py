"""What objects show, with modifiers and instances applied, as one mesh."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import bmesh
import bpy
from mathutils import Matrix

from ..base.find import listing
from ..base.measure import bounds
from ..placement.space import world
from ..placement.surfaces import shown_mesh
from .shells import drop_loose, triangulate, weld_rims

MAX_TRIANGLES = 1_000_000
# The face layer that tells which object a face came from.
PART = "burin_part"


class Gathered(NamedTuple):
    draft: Any
    materials: list[Any]
    # A point of the world is centre + scale * its place in the draft.
    centre: Any
    scale: float


def gather(parts: list[Any]) -> Gathered:
    _check_size(parts)
    low, high = bounds(parts)
    centre = (low + high) / 2
    scale = 2.0 ** round(math.log2(max(high - low) or 1))  # a power of two rounds nothing
    inward = Matrix.Scale(1 / scale, 4) @ Matrix.Translation(-centre)
    draft: Any = bmesh.new()
    draft.faces.layers.int.new(PART)
    slots: dict[Any, int] = {}
    numbers = {obj: number for number, obj in enumerate(parts)}
    for owner, shown, mesh, matrix in _surfaces(parts):
        materials = [slot.material and slot.material.original for slot in shown.material_slots] or [None]
        own_slots = [slots.setdefault(material, len(slots)) for material in materials]
        _append(draft, mesh, inward @ matrix, own_slots, numbers[owner])
    weld_rims(draft)
    drop_loose(draft)
    return Gathered(draft, list(slots), centre, scale)


def _check_size(parts: list[Any]) -> None:
    triangles = 0
    for _, _, mesh, _ in _surfaces(parts):
        triangles += len(mesh.loops) - 2 * len(mesh.polygons)
        if triangles > MAX_TRIANGLES:
            raise ValueError(f"a solid takes {MAX_TRIANGLES:,} triangles at most: reduce the parts, or give fewer")
    if not triangles:
        names = listing(obj.name for obj in parts) or "nothing"
        raise ValueError(f"no faces are in {names}: give meshes, text, or curves with a bevel")


def _surfaces(parts: list[Any]) -> Iterator[tuple[Any, Any, Any, Any]]:
    """Each mesh on show, as its owner, the object that carries it, the mesh and its matrix."""
    wanted, seen = set(parts), set()
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        shown: Any = instance.object  # curves and text come again as instances of a mesh
        owner = (instance.parent if instance.is_instance else shown).original
        if owner in wanted and shown.type == "MESH":
            seen.add(owner)
            if instance.show_self:
                yield owner, shown, shown.data, instance.matrix_world.copy()
    for hidden in (obj for obj in parts if obj not in seen):
        matrix = world(hidden)
        with shown_mesh(hidden) as mesh:
            if mesh:
                yield hidden, hidden, mesh, matrix


def _append(draft: Any, mesh: Any, matrix: Any, slots: list[int], part: int) -> None:
    piece: Any = bmesh.new()
    piece.from_mesh(mesh)
    piece.transform(matrix)
    weld_rims(piece)
    triangulate(piece)
    copies = {vertex: draft.verts.new(vertex.co) for vertex in piece.verts}
    layer, order = draft.faces.layers.int[PART], -1 if matrix.is_negative else 1
    for face in piece.faces:
        corners = [copies[vertex] for vertex in face.verts][::order]
        if not draft.faces.get(corners):
            copy = draft.faces.new(corners)
            copy.material_index = slots[min(face.material_index, len(slots) - 1)]
            copy.smooth, copy[layer] = face.smooth, part
    piece.free()
