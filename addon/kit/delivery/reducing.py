"""Bringing meshes within a budget of triangles."""

import math
from typing import Any

import bmesh
import bpy

from ..base.borrow import Borrowed
from ..modelling.drafts import make_mesh, mark_sharp, object_mode
from . import reshaping
from .unwrapping import surfaces

# A part keeps this many if the budget allows, so that a box beside a sculpture stays a box.
_SMALL_PART = 48
_FEWEST = 4
_ATTEMPTS = 4


def reduce(objs: Any, triangles: int) -> int:
    """Reduce the objects to this many triangles in all, and return how many they have.

    UVs, weights and shape keys are kept. Modifiers that shape a reduced mesh are applied; an Armature stays live.
    """
    found = surfaces(objs)
    least = _FEWEST * len(found)
    if isinstance(triangles, bool) or not isinstance(triangles, (int, float)) or not triangles >= least:
        raise ValueError(f"triangles is {triangles!r}: give a number of at least {least}, which is {_FEWEST} an object")
    with object_mode():
        sharing: dict[Any, list[Any]] = {}
        for obj in found:
            is_own = obj.type != "MESH" or reshaping.shaping_modifiers(obj)
            sharing.setdefault(obj if is_own else obj.data, []).append(obj)
        counts = _counts([group[0] for group in sharing.values()])
        groups = sorted(zip(counts, sharing.values(), strict=True), key=lambda pair: pair[0])
        waiting = sum(count * len(group) for count, group in groups)
        floor = min(_SMALL_PART, int(triangles) // max(1, len(found)))
        left = int(triangles)
        # Small meshes go first, so that the large ones make up for what those keep beyond their share.
        for count, group in groups:
            share = max(floor, count * left // max(1, waiting))
            waiting -= count * len(group)
            if not waiting:
                share = max(_FEWEST, left // len(group))
            left -= len(group) * (_reduce(group, share) if count > share else count)
    if left < 0:
        print(
            f"{int(triangles) - left} triangles remain, as separate parts cannot shrink further: join or remove some."
        )
    return int(triangles) - left


def _count(mesh: Any) -> int:
    return len(mesh.loops) - 2 * len(mesh.polygons)


def _counts(objs: list[Any]) -> list[int]:
    with Borrowed() as borrowed:
        shaped = {
            obj: reshaping.stand_in(obj, borrowed)
            for obj in objs
            if obj.type != "MESH" or reshaping.shaping_modifiers(obj)
        }
        graph = bpy.context.evaluated_depsgraph_get()
        meshes = (shaped[obj].evaluated_get(graph).to_mesh() if obj in shaped else obj.data for obj in objs)
        return [_count(mesh) if mesh else 0 for mesh in meshes]


def _reduce(objs: list[Any], triangles: int) -> int:
    make_mesh(objs[0])
    draft, materials = reshaping.shaped_draft(objs[0])
    _weld_seams(draft)
    with Borrowed() as borrowed:
        mesh = borrowed.add(bpy.data.meshes, bpy.data.meshes.new("Reducing"))
        worker = reshaping.temporary(bpy.data.objects.new("Reducing", mesh), borrowed)
        for group in objs[0].vertex_groups:
            worker.vertex_groups.new(name=group.name)
        draft.to_mesh(mesh)
        decimate = worker.modifiers.new("Decimate", "DECIMATE")
        decimate.use_collapse_triangulate, decimate.ratio = True, triangles / max(1, _count(mesh))
        for _ in range(_ATTEMPTS):
            borrowed.stop_point()
            excess = _count(reshaping.evaluated(worker)) - triangles
            if excess <= 0:
                break
            decimate.ratio -= (excess + 1) / _count(mesh)
        draft.clear()
        draft.from_mesh(reshaping.evaluated(worker))
    had_own_normals = objs[0].data.has_custom_normals or any(one.type == "WEIGHTED_NORMAL" for one in objs[0].modifiers)
    reshaping.replace(objs, draft, materials)
    if had_own_normals:
        _drop_custom_normals(objs[0])
    objs[0].data.validate()  # collapsing can leave a face twice
    return _count(objs[0].data)


def _weld_seams(draft: Any) -> None:
    """Importers split a mesh along its seams, where reducing would tear it. Lips that a key or a bone parts stay so."""
    layers = draft.verts.layers
    offsets = [layer for name, layer in layers.float_vector.items() if name.startswith(reshaping.OFFSETS)]
    weights = layers.deform.active
    first_at: dict[Any, Any] = {}
    targets = {}
    for vertex in (vertex for vertex in draft.verts if vertex.is_boundary):
        moves = tuple(vertex[layer].to_tuple(5) for layer in offsets)
        bones = frozenset((group, round(weight, 2)) for group, weight in vertex[weights].items()) if weights else None
        first = first_at.setdefault((vertex.co.to_tuple(6), moves, bones), vertex)
        if first != vertex:
            targets[vertex] = first
    if targets:
        kept = set(targets.values())
        bmesh.ops.weld_verts(draft, targetmap=targets)
        draft.normal_update()
        mark_sharp(edge for edge in draft.edges if kept.issuperset(edge.verts))


def _drop_custom_normals(obj: Any) -> None:
    """They are stored relative to faces that are gone."""
    with bpy.context.temp_override(object=obj, active_object=obj, mesh=obj.data):  # type: ignore[call-arg,unused-ignore]
        bpy.ops.mesh.customdata_custom_splitnormals_clear()
    if bpy.app.version < (4, 1):
        obj.data.use_auto_smooth, obj.data.auto_smooth_angle = True, math.pi
