"""Parenting that moves nothing."""

from typing import Any

import bpy
from mathutils import Matrix, Vector
from mathutils.geometry import intersect_point_line

from ..base.find import an_object, some_objects
from ..base.measure import boxes
from ..placement.space import world
from .naming import a_bone, a_rig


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
    bpy.context.view_layer.update()
    if bone.bone.use_relative_parent:
        return parent.matrix_world @ bone.matrix_channel
    return parent.matrix_world @ bone.matrix @ Matrix.Translation((0, bone.bone.length, 0))


def _nearest_bones(rig: Any, objects: list[Any]) -> dict[Any, Any]:
    middles = {obj: (low + high) / 2 for obj, (low, high) in boxes(objects).items()}
    bpy.context.view_layer.update()
    bones = [bone for bone in rig.pose.bones if bone.bone.use_deform] or list(rig.pose.bones)
    inward = rig.matrix_world.inverted_safe()

    def distance(point: Any, bone: Any) -> float:
        # The ends are left out, so that a part on a joint has one nearest bone: the one that starts there.
        along = max(0.01, min(0.98, intersect_point_line(point, bone.head, bone.tail)[1]))
        return float((point - bone.head.lerp(bone.tail, along)).length)

    return {obj: min(bones, key=lambda bone: distance(inward @ middle, bone)) for obj, middle in middles.items()}


def new_empty(name: str, at: Any, size: float = 0.25) -> Any:
    empty: Any = bpy.data.objects.new(name, None)
    empty.location, empty.empty_display_size = Vector(at), size
    bpy.context.collection.objects.link(empty)
    return empty
