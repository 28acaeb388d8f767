"""Joining closed shells into one surface: exactly if that works, and through voxels if nothing else does."""

from typing import Any, NamedTuple

import bmesh
import bpy
from mathutils.bvhtree import BVHTree

from ..analysis.topology import MAX_FACES
from ..base.borrow import Borrowed
from ..modelling.drafts import shown_draft
from .shells import TOLERANCE, cap, drop_loose, rims_of, shells_of, tree_of, triangulate, vertices_of

MAX_EXACT_TRIANGLES = 300_000
_VOXEL = 1 / 256
_LIGHTENED_TRIANGLES = 150_000
# Parts that meet only in an edge, a point or a rounding error overlap once each has grown by this much.
_GROWTH = 10 * TOLERANCE
# A sharp tip has to go in deeper before it makes a joint that is wider than the tolerance.
_GROWTH_FOR_TIPS = 60 * TOLERANCE
# A direction that runs along no usual face or edge.
_ASKEW = (0.36, 0.48, 0.8)
_MENDING_ROUNDS = 8
_MOST_MENDED_VOLUME = 0.005


class Fused(NamedTuple):
    draft: Any
    # The size of the voxels, if it came to them.
    voxel: float = 0.0


def fuse(draft: Any, thinnest: float) -> Fused:
    """`thinnest` is the thickness of the walls that voxels must not lose."""
    tree: Any = BVHTree.FromBMesh(draft)
    if len(shells_of(draft)) == 1 and not tree.overlap(tree) and _is_sound(draft):
        return Fused(draft.copy())
    if len(draft.faces) <= MAX_EXACT_TRIANGLES:
        result = _union(draft)
        if _is_sound(result) and _holds_all(result, draft) and not _has_hairline_gaps(result):
            return Fused(result)
        for growth in (_GROWTH, _GROWTH_FOR_TIPS):
            result = _union(_grown(draft, growth))
            if _holds_all(result, draft) and _mend(result):
                return Fused(result)
    voxel = min(_VOXEL, max(thinnest / 2, _VOXEL / 2))
    result = _modified(draft, "REMESH", mode="VOXEL", voxel_size=voxel)
    if not _mend(result):
        raise ValueError(
            "these parts cannot be made into a solid: mend them (the print analysis shows how), or give fewer"
        )
    return Fused(_lightened(result), voxel)


def _lightened(draft: Any) -> Any:
    """Voxels give far more triangles than the shape needs, and often more than the print analysis reads."""
    if len(draft.faces) <= MAX_FACES:
        return draft
    lighter = _modified(draft, "DECIMATE", ratio=_LIGHTENED_TRIANGLES / len(draft.faces))
    return lighter if _mend(lighter) else draft


def _union(draft: Any) -> Any:
    with Borrowed() as borrowed:
        nothing = borrowed.add(bpy.data.collections, bpy.data.collections.new("Operands"))
        options = {"operand_type": "COLLECTION", "collection": nothing, "use_self": True}
        return _modified(draft, "BOOLEAN", operation="UNION", solver="EXACT", **options)


def _modified(draft: Any, kind: str, **settings: Any) -> Any:
    """The triangles that a modifier makes of the draft."""
    with Borrowed() as borrowed:
        borrowed.stop_point()
        mesh = borrowed.add(bpy.data.meshes, bpy.data.meshes.new("Operand"))
        stand_in = borrowed.add(bpy.data.objects, bpy.data.objects.new("Operand", mesh))
        # Blender merges slots that are empty, so each gets a material of its own.
        for _ in range(1 + max(face.material_index for face in draft.faces)):
            mesh.materials.append(borrowed.add(bpy.data.materials, bpy.data.materials.new("Operand")))
        draft.to_mesh(mesh)
        bpy.context.scene.collection.objects.link(stand_in)
        modifier = stand_in.modifiers.new(kind, kind)
        for name, value in settings.items():
            setattr(modifier, name, value)
        result = shown_draft(stand_in)
    specks = [edge for edge in result.edges if edge.calc_length() < TOLERANCE]
    bmesh.ops.collapse(result, edges=specks)
    triangulate(result)
    drop_loose(result)
    return result


def _grown(draft: Any, distance: float) -> Any:
    """Each shell grows by a slightly different amount, so that faces which lay in one plane no longer do."""
    grown = draft.copy()
    grown.normal_update()
    for number, shell in enumerate(shells_of(grown)):
        step = distance * (1 + number * 0.618 % 1)
        for vertex in vertices_of(shell):
            vertex.co += vertex.normal * step
    return grown


def _flaws(draft: Any) -> list[Any]:
    """The vertices at which a slicer would stumble. It takes those at one place for one."""
    found = [vertex for vertex in draft.verts if not vertex.is_manifold or len(vertex.link_edges) < 3]
    found += [vertex for edge in draft.edges if not edge.is_contiguous for vertex in edge.verts]
    found += bmesh.ops.find_doubles(draft, verts=draft.verts, dist=TOLERANCE / 10)["targetmap"]
    return list(dict.fromkeys(found))


def _is_sound(draft: Any) -> bool:
    return bool(draft.faces) and not _flaws(draft)


def _holds_all(result: Any, draft: Any) -> bool:
    """Whether every shell lies in the result. The solver may drop one that touches another in a single point."""
    tree: Any = BVHTree.FromBMesh(result)

    def is_held(point: Any) -> bool:
        if tree.find_nearest(point, 3 * _GROWTH)[0] is not None:
            return True
        normal = tree.ray_cast(point, _ASKEW)[1]
        return normal is not None and bool(normal.dot(_ASKEW) > 0)

    for shell in shells_of(draft):
        samples = shell[:: 1 + len(shell) // 64]
        # A few may lie where the shell folds through itself, and rightly be gone.
        if sum(is_held(face.calc_center_median()) for face in samples) < 0.9 * len(samples):
            return False
    return True


def _has_hairline_gaps(draft: Any) -> bool:
    """Whether bodies are so near that they were meant to touch."""
    bodies = shells_of(draft)
    if len(bodies) < 2:
        return False
    owners = [number for number, body in enumerate(bodies) for _ in body]
    tree = tree_of([face for body in bodies for face in body])
    copy = _grown(draft, _GROWTH / 2)
    grown = tree_of([face for body in shells_of(copy) for face in body])
    copy.free()
    return any(owners[first] != owners[second] for first, second in tree.overlap(grown))


def _mend(draft: Any) -> bool:
    """Cut out each flaw and cap the hole. Report whether that gave a sound solid of the same shape."""
    before = draft.calc_volume(signed=True)
    for _ in range(_MENDING_ROUNDS):
        if not (flaws := _flaws(draft)):
            return bool(before > 0 and abs(draft.calc_volume(signed=True) - before) < _MOST_MENDED_VOLUME * before)
        while flaws:  # until no two holes share a vertex
            bmesh.ops.delete(draft, geom=flaws, context="VERTS")
            drop_loose(draft)
            flaws = [vertex for vertex in draft.verts if not vertex.is_manifold]
        for rim in rims_of(draft.faces):
            cap(draft, rim)
        triangulate(draft)
    return False
