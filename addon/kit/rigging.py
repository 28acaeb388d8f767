"""Giving a mesh an armature, weights and IK."""

import contextlib
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy
from mathutils import Matrix, Vector
from mathutils.geometry import intersect_point_line

from .body import Body
from .find import an_object, listing
from .skeletons import KINDS

_LOWER_LIMB = re.compile(r"fore_?arm|lower_?(arm|leg)|shin|calf|(left|right)leg$", re.IGNORECASE)
_UPPER_SPINE = re.compile(r"(^|:)(chest|spine2|spine\.003)$", re.IGNORECASE)
_LEAST_WEIGHT = 1e-4
_UP = Vector((0, 0, 1))


class Limb(NamedTuple):
    last: str
    length: int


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
    skeleton = an_object(armature) if armature else _build(mesh, rig_type)
    if skeleton.type != "ARMATURE":
        raise ValueError(f"{skeleton.name} is not an armature: name one, or leave it out for a new one")
    told = f"{skeleton.name} has the bones {listing(skeleton.data.bones.keys(), 30)}."
    if filled := _weigh(mesh, skeleton):
        told += f" Blender's solver left {filled} vertices without weight; they follow the nearest bones."
    if targets := _add_ik(skeleton) if ik else []:
        told += f" Pose it by moving the bones {listing(targets)}; the empties named pole steer the joints."
    return told


@contextlib.contextmanager
def _editing(skeleton: Any) -> Iterator[Any]:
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


def _build(mesh: Any, kind: str) -> Any:
    body = Body(mesh, kind)
    skeleton = bpy.data.objects.new(f"{mesh.name} Rig", bpy.data.armatures.new(f"{mesh.name} Rig"))
    mesh.users_collection[0].objects.link(skeleton)
    skeleton.parent, skeleton.show_in_front = mesh.parent, True
    skeleton.matrix_world = body.to_world
    with _editing(skeleton) as bones:
        for name, head, tail, parent in KINDS[kind](body):
            bone = bones.new(name)
            bone.head, bone.parent = head, bones.get(parent)
            # Blender deletes a bone without length.
            bone.tail = tail if (tail - head).length > max(body.size) * 1e-3 else head.lerp(body.size * _UP / 2, 0.05)
            bone.use_connect = bool(bone.parent and bone.parent.tail == bone.head)
    return skeleton


def _weigh(mesh: Any, skeleton: Any) -> int:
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


def _limbs(skeleton: Any) -> list[Limb]:
    bones = [bone for bone in skeleton.data.bones if bone.use_deform and bone.parent]
    limbs = [Limb(bone.name, 2) for bone in bones if _LOWER_LIMB.search(bone.name)]
    if limbs:
        spines = [bone for bone in bones if _UPPER_SPINE.search(bone.name)]
        limbs += [Limb(bone.name, min(2, len(bone.parent_recursive))) for bone in spines]
    else:  # without telling names, each unbranched run that ends in a leaf is a limb
        for leaf in (bone for bone in bones if not bone.children):
            line = [*leaf.parent_recursive[:-1], None]
            length = 1 + next(i for i, bone in enumerate(line) if bone is None or len(bone.children) > 1)
            limbs += [Limb(leaf.name, length)] * (length > 1)
    return [limb for limb in limbs if not any(c.type == "IK" for c in skeleton.pose.bones[limb.last].constraints)]


def _add_ik(skeleton: Any) -> list[str]:
    limbs, targets = _limbs(skeleton), []
    with _editing(skeleton) as bones:
        for limb in limbs:
            last, target = bones[limb.last], bones.new(f"ik_{limb.last}")
            target.head, target.tail, target.use_deform = last.tail, last.tail.lerp(last.head, 0.3), False
            targets.append(target.name)
    for limb, name in zip(limbs, targets, strict=True):
        constraint = skeleton.pose.bones[limb.last].constraints.new("IK")
        constraint.target, constraint.subtarget, constraint.chain_count = skeleton, name, limb.length
        if limb.length == 2:
            constraint.pole_target, constraint.pole_angle = _pole(skeleton, skeleton.data.bones[limb.last])
    return targets


def _pole(skeleton: Any, last: Any) -> tuple[Any, float]:
    """An empty in front of the joint, and the angle at which it leaves the rest pose as it is."""
    first = last.parent
    reach = last.tail_local - first.head_local
    axis = reach.normalized()
    bend = last.head_local - first.head_local
    bend -= bend.project(axis)
    x_axis, _, z_axis = (column.xyz for column in first.matrix_local.col[:3])
    out = bend.normalized() if bend.length > reach.length * 1e-3 else (z_axis - z_axis.project(axis)).normalized()
    pole = bpy.data.objects.new(f"{skeleton.name} pole_{last.name}", None)
    skeleton.users_collection[0].objects.link(pole)
    pole.parent, pole.empty_display_size = skeleton, reach.length * 0.08
    pole.matrix_basis = Matrix.Translation(last.head_local + out * reach.length)
    # Blender turns cos(angle) x + sin(angle) z of the first bone towards the pole.
    sideways = axis.cross(out)
    angle = math.atan2(-x_axis.dot(sideways), z_axis.dot(sideways))
    facing = (x_axis * math.cos(angle) + z_axis * math.sin(angle)).dot(out) > 0
    return pole, angle if facing else angle - math.copysign(math.pi, angle)
