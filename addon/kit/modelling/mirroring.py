"""Mirroring in the planes of the world."""

from typing import Any

import bmesh
import bpy
from mathutils import Matrix

from ..placement import space
from ..placement.carrying import has_motion
from ..placement.space import direction, family, is_object, roots, triple, world
from ..placement.surfaces import centre
from .copies import copier
from .modifiers import modifier
from .transforms import is_round_curve, rebase

_DIRECTED_MODIFIERS = {"ARRAY", "SCREW", "NODES", "SIMPLE_DEFORM", "CURVE", "ARMATURE"}


def mirror(obj: Any, axis: str = "x", about: Any = 0.0) -> Any:
    """The mirrored copy, or a list of them for several axes or objects.

    A half that is open at the plane gets a live Mirror modifier instead, and is itself returned.
    """
    letters = axis.lower().lstrip("+-")
    if not letters or set(letters) - set("xyz"):
        raise ValueError(f'{axis!r} is no mirror axis: use "x", "y", "z" or several, as in "xy"')
    pivot = triple(about, "about") if isinstance(about, (int, float)) else centre(about)
    sources = roots(obj)
    made: list[Any] = []
    for letter in letters:
        made += [_mirrored(source, direction(letter), pivot) for source in dict.fromkeys(sources + made)]
    made = list(dict.fromkeys(made))
    return made[0] if len(made) == 1 and is_object(obj) else made


def _mirrored(obj: Any, normal: Any, pivot: Any) -> Any:
    reflection = space.about(pivot, Matrix.Scale(-1, 4, normal))
    if _is_open_half(obj, normal, pivot):
        matrix = world(obj)
        index = _closest_axis(matrix, normal)
        if abs(matrix.col[index].xyz.normalized().dot(normal)) < 0.9999:
            matrix, index = Matrix.Translation(matrix.translation), _closest_axis(Matrix.Identity(4), normal)
        matrix.translation += normal * (pivot - matrix.translation).dot(normal)
        is_rebased = rebase(obj, matrix)
        live = modifier(obj, "MIRROR", axis="xyz"[index], clip=True)
        if not is_rebased:  # its keys need the origin where it is, so an empty marks the plane
            live.mirror_object = space.new_empty(f"{obj.name} Mirror", matrix.translation)
            space.set_world(live.mirror_object, matrix)
            space.reparent(live.mirror_object, obj)
        if len(obj.modifiers) > 1 and hasattr(obj.modifiers, "move"):
            obj.modifiers.move(len(obj.modifiers) - 1, 0)
        elif len(obj.modifiers) > 1:
            with bpy.context.temp_override(object=obj):
                bpy.ops.object.modifier_move_to_index(modifier=live.name, index=0)
        return obj
    made = copier(obj)(reflection, share_data=False)
    if (flipped := bpy.utils.flip_name(obj.name)) != obj.name:
        made.name = flipped
    for member in family(made):
        _undo_negative_scale(member, normal)
    return made


def _closest_axis(matrix: Any, normal: Any) -> int:
    return max(range(3), key=lambda index: abs(matrix.col[index].xyz.normalized().dot(normal)))


def _undo_negative_scale(obj: Any, normal: Any) -> None:
    """Put the reflection into the data. Keys, and modifiers with a direction of their own, need it in the scale."""
    matrix = world(obj)
    directed = has_motion(obj) or any(one.type in _DIRECTED_MODIFIERS for one in obj.modifiers)
    takes_it = obj.type in ("MESH", "EMPTY") or is_round_curve(obj)
    if not matrix.is_negative or directed or not takes_it or obj.instance_collection:
        return
    rebase(obj, matrix @ Matrix.Scale(-1, 4, Matrix.Identity(3)[_closest_axis(matrix, normal)]))


def _is_open_half(obj: Any, normal: Any, pivot: Any) -> bool:
    if obj.type != "MESH":
        return False
    draft: Any = bmesh.new()
    draft.from_mesh(obj.data)
    draft.transform(world(obj))
    heights = {vertex: (vertex.co - pivot).dot(normal) for vertex in draft.verts}
    on_one_side = min(heights.values(), default=0) > -1e-4 or max(heights.values()) < 1e-4
    seams = (edge for edge in draft.edges if edge.is_boundary and all(abs(heights[v]) < 1e-4 for v in edge.verts))
    return on_one_side and any(seams)
