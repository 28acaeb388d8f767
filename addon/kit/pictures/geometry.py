"""Evaluated meshes as arrays, from which the client draws edges, face orientation, weights, UVs and outlines."""

import base64
from array import array
from typing import Any

import bpy

from ...runtime.common.columns import column
from ...runtime.common.remedies import fault
from ..base.borrow import Borrowed
from ..base.find import listing, near
from ..base.measure import subjects, visible_solids

Geometry = dict[str, Any]

MAX_TRIANGLES = 1_000_000
# Sending a copy of a mesh costs about as much as this many triangles, and drawing it a tenth of its own.
_COPY_COST = 20


class TooHeavyError(ValueError):
    def __init__(self, budget: int) -> None:
        super().__init__(f"this picture takes about {budget:,} triangles at most: name fewer objects, or lighter ones")


def gather(
    borrowed: Borrowed, objects: list[Any], shading: str, group: str = "", budget: int = MAX_TRIANGLES
) -> Geometry:
    """What these objects show, with their instances. A mesh that is shared is sent once."""
    depsgraph, wanted = bpy.context.evaluated_depsgraph_get(), set(objects)
    groups = _group_numbers(objects, group) if shading == "weights" else {}
    meshes: dict[int, dict[str, Any]] = {}
    left = budget
    for instance in depsgraph.object_instances:
        borrowed.stop_point()
        obj = instance.object  # curves and text come again as instances of a mesh
        owner = (instance.parent if instance.is_instance else obj).original
        if obj.type != "MESH" or owner not in wanted or not instance.show_self:
            continue
        key = obj.data.as_pointer()
        if key not in meshes:
            if len(obj.data.polygons) > left:
                raise TooHeavyError(budget)
            meshes[key] = _read(obj, shading, groups)
            left -= meshes[key]["count"]
        left -= _COPY_COST + meshes[key]["count"] // 10
        if left < 0:
            raise TooHeavyError(budget)
        matrix = instance.matrix_world
        meshes[key]["copies"].append({"matrix": flat(matrix), "mirrored": matrix.is_negative})
    return {"meshes": list(meshes.values()), "groups": list(groups)}


def shown(chosen: list[Any]) -> list[Any]:
    return subjects(chosen) if chosen else visible_solids()


def flat(matrix: Any) -> list[float]:
    return [value for row in matrix for value in row]


def _packed(values: Any) -> str:
    return base64.b64encode(values).decode()


def _read(obj: Any, shading: str, groups: dict[str, int]) -> dict[str, Any]:
    mesh = obj.to_mesh()
    try:
        mesh.calc_loop_triangles()
        found = {"count": len(mesh.loop_triangles), "copies": []}
        if shading == "uv":
            return found | _read_uvs(mesh)
        found["points"] = _packed(column(mesh.vertices, "co", "f", 3))
        found["triangles"] = _packed(column(mesh.loop_triangles, "vertices", "i", 3))
        if shading == "wireframe":
            found["edges"] = _packed(column(mesh.edges, "vertices", "i", 2))
        if shading == "weights":
            found |= _read_weights(obj, mesh, groups)
        return found
    finally:
        obj.to_mesh_clear()


def _read_uvs(mesh: Any) -> dict[str, Any]:
    """The layout as a flat mesh, with a point for each face corner."""
    if not mesh.uv_layers.active:
        return {}
    uvs = column(mesh.uv_layers.active.data, "uv", "f", 2)
    points = array("f", [0]) * (3 * len(mesh.loops))
    points[0::3], points[1::3] = array("f", uvs[0::2]), array("f", uvs[1::2])
    edges = array("i")
    for face in mesh.polygons:
        start, count = face.loop_start, face.loop_total
        for corner in range(count):
            edges.extend((start + corner, start + (corner + 1) % count))
    triangles = column(mesh.loop_triangles, "loops", "i", 3)
    return {"points": _packed(points), "triangles": _packed(triangles), "edges": _packed(edges)}


def _group_numbers(objects: list[Any], wanted: str) -> dict[str, int]:
    """The wanted group, or else those that bones move, or else all."""
    names = list(dict.fromkeys(group.name for obj in objects for group in obj.vertex_groups))
    if not names:
        raise ValueError(f"no vertex groups are on {listing(obj.name for obj in objects) or 'show'}: add weights first")
    if wanted and wanted not in names:
        raise fault(
            f"there is no vertex group {wanted!r} ({near(wanted, names)})",
            for_model="see get_object_info",
            for_person="check the name",
        )
    rigs = {rig for obj in objects if (rig := obj.find_armature())}
    bones = {bone.name for rig in rigs for bone in rig.data.bones if bone.use_deform}
    kept = [wanted] if wanted else [name for name in names if name in bones] or names
    return {name: number for number, name in enumerate(kept)}


def _read_weights(obj: Any, mesh: Any, groups: dict[str, int]) -> dict[str, Any]:
    """Each vertex's strongest group and its weight there."""
    if not obj.vertex_groups:
        return {}
    numbers = {group.index: groups[group.name] for group in obj.vertex_groups if group.name in groups}
    strongest, weights = array("i"), array("f")
    for vertex in mesh.vertices:
        members = [(member.weight, numbers[member.group]) for member in vertex.groups if member.group in numbers]
        weight, number = max(members, default=(0, 0))
        strongest.append(number)
        weights.append(weight)
    return {"groups": _packed(strongest), "weights": _packed(weights)}
