"""The faces under a mark."""

from typing import Any

import bmesh
import bpy
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ...runtime.common.link import Message
from ..placement.surfaces import shown_mesh
from .outlines import Outline
from .targets import target

_LINE_SAMPLES = 1000


def marked_faces(obj: Any, marks: list[Message]) -> set[int]:
    """Indices in the object's own mesh. The 3D cursor counts only if no stroke lies on the object."""
    on_it = [mark for mark in marks if obj.name in target(mark)["objects"]]
    strokes = [mark for mark in on_it if mark.get("view")]
    if not on_it:
        return set()
    draft = _own_draft(obj)
    draft.transform(obj.matrix_world)
    tree: Any = BVHTree.FromBMesh(draft)
    found = {index for mark in strokes for index in _under_stroke(obj, draft, tree, mark)}
    if not found:  # also if the mark lies on a part that only a modifier makes
        found = {tree.find_nearest(target(mark)["point"])[2] for mark in strokes or on_it if _is_about(mark, obj)}
    return found - {None}


def _is_about(mark: Message, obj: Any) -> bool:
    return bool(target(mark)["objects"][0] == obj.name)


def _own_draft(obj: Any) -> Any:
    if obj.data.is_editmode:
        return bmesh.from_edit_mesh(obj.data).copy()
    draft: Any = bmesh.new()
    draft.from_mesh(obj.data)
    return draft


def _under_stroke(obj: Any, draft: Any, tree: Any, mark: Message) -> set[int]:
    outline = Outline(mark)
    others = [bpy.context.scene.objects.get(name) for name in target(mark)["objects"] if name != obj.name]
    covers = [_shown_tree(other) for other in others if other]

    def face_at(spot: Any) -> int | None:
        ray = outline.ray(spot)
        _, _, index, distance = tree.ray_cast(*ray)
        if index is None or any(0 < (cover.ray_cast(*ray)[3] or 0) < distance - 1e-4 for cover in covers):
            return None
        return int(index)

    def faces_at(spots: list[Any]) -> set[int]:
        return {index for index in map(face_at, spots) if index is not None}

    if not outline.is_closed:
        return faces_at(outline.along(_LINE_SAMPLES))
    centres = enumerate(outline.project(face.calc_center_median()) for face in draft.faces)
    held = {index for index, spot in centres if spot is not None and outline.holds(spot) and face_at(spot) == index}
    if held:
        return held
    # The loop is smaller than the faces.
    middle = [outline.project(Vector(target(mark)["point"]))] if _is_about(mark, obj) else []
    return faces_at(middle) or faces_at(outline.inside())


def _shown_tree(obj: Any) -> Any:
    draft: Any = bmesh.new()
    with shown_mesh(obj) as mesh:
        if mesh:
            draft.from_mesh(mesh)
    draft.transform(obj.matrix_world)
    return BVHTree.FromBMesh(draft)
