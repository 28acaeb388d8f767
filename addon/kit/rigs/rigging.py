"""Giving a mesh an armature, weights and IK."""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy
from mathutils import Vector
from mathutils.geometry import intersect_point_line

from ..base.find import an_object, listing
from .body import Body
from .ik import add_targets, constrain
from .skeletons import KINDS

_LEAST_WEIGHT = 1e-4
_UP = Vector((0, 0, 1))


def rig(mesh_name: Any, rig_type: str = "humanoid", ik: bool = True, armature: Any = None) -> str:
    """Fit a new armature to the mesh, or bind the mesh to an existing one."""
    mesh = an_object(mesh_name)
    if mesh.type != "MESH" or mesh.data.library or not mesh.visible_get():
        raise ValueError(f"{mesh.name} is not a visible, local mesh: name one that is")
    if rig_type not in KINDS:
        raise ValueError(f"there is no rig type {rig_type!r}: use {', '.join(KINDS)}")
    if not armature and (present := mesh.find_armature()):
        raise ValueError(f"{mesh.name} already has {present.name}: pass it as armature, or remove its modifier first")
    bpy.context.view_layer.update()
    body = None if armature else Body(mesh, rig_type)
    skeleton = _new_skeleton(mesh, body) if body else an_object(armature)
    if skeleton.type != "ARMATURE":
        raise ValueError(f"{skeleton.name} is not an armature: name one, or leave it out for a new one")
    limbs = []
    if body or ik:
        with editing(skeleton) as bones:  # once only: each change of mode rebuilds the scene's dependencies
            if body:
                _fit(bones, body, rig_type)
            limbs = add_targets(skeleton) if ik else []
    told = f"{skeleton.name} has the bones {listing((b.name for b in skeleton.data.bones if b.use_deform), 30)}."
    if filled := weigh(mesh, skeleton):
        told += f" Blender's solver left {filled} vertices without weight; they follow the nearest bones."
    constrain(skeleton, limbs)
    if targets := listing(limb.target for limb in limbs):
        told += f" Pose it by moving the bones {targets}; the empties named pole steer the joints."
    return told


@contextlib.contextmanager
def editing(skeleton: Any) -> Iterator[Any]:
    _select(skeleton)
    bpy.ops.object.mode_set(mode="EDIT")
    yield skeleton.data.edit_bones
    bpy.ops.object.mode_set(mode="OBJECT")


def _select(*objects: Any) -> None:
    for obj in bpy.context.selected_objects:
        obj.select_set(False)
    for obj in objects:
        obj.select_set(True)
    bpy.context.view_layer.objects.active = objects[-1]


def _new_skeleton(mesh: Any, body: Body) -> Any:
    skeleton = bpy.data.objects.new(f"{mesh.name} Rig", bpy.data.armatures.new(f"{mesh.name} Rig"))
    mesh.users_collection[0].objects.link(skeleton)
    skeleton.parent, skeleton.show_in_front = mesh.parent, True
    skeleton.matrix_world = body.to_world
    return skeleton


def _fit(bones: Any, body: Body, kind: str) -> None:
    for name, head, tail, parent in KINDS[kind](body):
        bone = bones.new(name)
        bone.head, bone.parent = head, bones.get(parent)
        # Blender deletes a bone without length.
        bone.tail = tail if (tail - head).length > max(body.size) * 1e-3 else head.lerp(body.size * _UP / 2, 0.05)
        bone.use_connect = bool(bone.parent and bone.parent.tail == bone.head)


def weigh(mesh: Any, skeleton: Any) -> int:
    """Use Blender's automatic weights, and return how many vertices needed the fallback."""
    bones = [bone for bone in skeleton.data.bones if bone.use_deform]
    if not bones:
        raise ValueError(f"{skeleton.name} has no deforming bones: add some first")
    if not any(bone.name in mesh.vertex_groups for bone in bones):  # weights that someone painted stay
        placed = mesh.matrix_world.copy()
        mesh.parent, mesh.matrix_world = None, placed
        _select(mesh, skeleton)
        with contextlib.suppress(RuntimeError):
            bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    if mesh.find_armature() != skeleton:
        mesh.modifiers.new("Armature", "ARMATURE").object = skeleton
    groups = [mesh.vertex_groups.get(bone.name) or mesh.vertex_groups.new(name=bone.name) for bone in bones]
    deforming = {group.index for group in groups}
    bare = [
        vertex
        for vertex in mesh.data.vertices
        if sum(item.weight for item in vertex.groups if item.group in deforming) < _LEAST_WEIGHT
    ]
    inward = skeleton.matrix_world.inverted() @ mesh.matrix_world
    segments = [(bone.head_local.copy(), bone.tail_local.copy()) for bone in bones]
    for index, point in [(vertex.index, inward @ vertex.co) for vertex in bare]:
        closest = sorted((_distance(point, *ends), place) for place, ends in enumerate(segments))[:2]
        pulls = [1 / (distance + 1e-6) ** 4 for distance, _ in closest]
        for pull, (_, place) in zip(pulls, closest, strict=True):
            groups[place].add([index], pull / sum(pulls), "REPLACE")
    return len(bare)


def _distance(point: Any, head: Any, tail: Any) -> float:
    along = intersect_point_line(point, head, tail)[1]
    return float((point - head.lerp(tail, max(0, min(1, along)))).length)
