"""Parenting that moves nothing."""

from typing import Any

import bpy
from mathutils import Vector
from mathutils.geometry import intersect_point_line

from ..base.bones import a_bone, a_rig
from ..base.find import an_object, some_objects
from .carrying import detach
from .space import anchor, own_space, posed, world
from .surfaces import centre


def attach(child: Any, parent: Any, bone: Any = None) -> Any:
    """Parent objects where they stand, to an object, to a bone, or with bone=True each to its nearest bone.

    Their own transforms and keys keep their values. A parent of None sets them free, and their keys follow.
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
    anchors = {one: anchor(parent, one) for one in set(bones.values())} if parent else {}
    for one in children:
        if parent:
            one.parent = parent
            one.parent_type, one.parent_bone = ("BONE", bones[one].name) if bones[one] else ("OBJECT", "")
            one.matrix_parent_inverse = anchors[bones[one]].inverted_safe() @ spaces[one]
        else:
            detach(one)
    return children[0] if isinstance(child, (str, bpy.types.Object)) else children


def _line(obj: Any) -> list[Any]:
    return [obj, *_line(obj.parent)] if obj else []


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
