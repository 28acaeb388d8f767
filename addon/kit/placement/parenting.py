"""Parenting that moves nothing."""

from typing import Any

import bpy
from mathutils import Matrix, Vector
from mathutils.geometry import intersect_point_line

from ..base.bones import a_bone, a_rig
from ..base.find import an_object, some_objects
from .space import world
from .surfaces import centre


def attach(child: Any, parent: Any, bone: Any = None) -> Any:
    """Parent objects where they stand, to an object, to a bone, or with bone=True each to its nearest bone.

    Their own transforms and keys keep their values. A parent of None sets them free.
    """
    children = some_objects(child)
    wants_bone = bone is not None and bone is not False
    parent = a_rig(parent) if wants_bone else an_object(parent)
    if looped := set(children) & set(_line(parent)):
        raise ValueError(f"{looped.pop().name} cannot hang from itself or its own child: detach that with parent None")
    if bone is True:
        bones = _nearest_bones(parent, children)
    else:
        bones = dict.fromkeys(children, a_bone(parent, bone) if wants_bone else None)
    # Everything is measured before anything changes, so that Blender evaluates the scene once at most.
    spaces = {one: own_space(one) for one in children}
    anchors = {one: _anchor(parent, one) for one in set(bones.values())} if parent else {}
    for one in children:
        one.parent = parent
        if parent:
            one.parent_type, one.parent_bone = ("BONE", bones[one].name) if bones[one] else ("OBJECT", "")
            one.matrix_parent_inverse = anchors[bones[one]].inverted_safe() @ spaces[one]
        elif spaces[one] != Matrix():
            one.matrix_basis = spaces[one] @ one.matrix_basis
    return children[0] if isinstance(child, (str, bpy.types.Object)) else children


def _line(obj: Any) -> list[Any]:
    return [obj, *_line(obj.parent)] if obj else []


def own_space(obj: Any) -> Any:
    """The matrix that takes an object's own transform into the world, before its constraints."""
    if not obj.parent:
        return Matrix()
    if obj.parent_type in ("VERTEX", "VERTEX_3"):
        bpy.context.view_layer.update()
        return obj.matrix_world @ obj.matrix_basis.inverted_safe()
    bone = obj.parent.pose.bones.get(obj.parent_bone) if obj.parent_type == "BONE" and obj.parent.pose else None
    return _anchor(obj.parent, bone) @ obj.matrix_parent_inverse


def _anchor(parent: Any, bone: Any) -> Any:
    """What children hang from."""
    if not bone:
        return world(parent)
    if bone.bone.use_relative_parent:
        return world(parent) @ bone.matrix_basis
    return world(parent) @ posed(bone) @ Matrix.Translation((0, bone.bone.length, 0))


def posed(bone: Any) -> Any:
    """A bone's matrix in its armature. It is worked out here where possible, since an update visits the whole scene."""
    rig = bone.id_data
    if rig.data.pose_position == "REST":
        return bone.bone.matrix_local.copy()
    if (rig.animation_data and rig.animation_data.drivers) or any(one.constraints for one in rig.pose.bones):
        bpy.context.view_layer.update()
        return bone.matrix.copy()
    above: dict[str, Any] = {}
    for one in reversed([bone, *bone.parent_recursive]):
        matrix = one.bone.convert_local_to_pose(one.matrix_basis, one.bone.matrix_local, **above)
        above = {"parent_matrix": matrix, "parent_matrix_local": one.bone.matrix_local}
    return matrix


def _nearest_bones(rig: Any, objects: list[Any]) -> dict[Any, Any]:
    bones = [bone for bone in rig.pose.bones if bone.bone.use_deform] or list(rig.pose.bones)
    matrices = {bone: world(rig) @ posed(bone) for bone in bones}
    ends = {bone: (matrix.translation, matrix @ Vector((0, bone.bone.length, 0))) for bone, matrix in matrices.items()}

    def distance(point: Any, head: Any, tail: Any) -> float:
        # The ends are left out, so that a part on a joint has one nearest bone: the one that starts there.
        along = max(0.01, min(0.98, intersect_point_line(point, head, tail)[1]))
        return float((point - head.lerp(tail, along)).length)

    middles = {obj: centre(obj) for obj in objects}
    return {obj: min(bones, key=lambda bone: distance(middle, *ends[bone])) for obj, middle in middles.items()}


def new_empty(name: str, at: Any, size: float = 0.25) -> Any:
    empty: Any = bpy.data.objects.new(name, None)
    empty.location, empty.empty_display_size = Vector(at), size
    bpy.context.collection.objects.link(empty)
    return empty
