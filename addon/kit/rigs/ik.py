"""IK for an armature's limbs: a target bone for each, and a pole for each joint."""

import math
import re
from typing import Any, NamedTuple

import bpy
from mathutils import Matrix

_LOWER_LIMB = re.compile(r"fore_?arm|lower_?(arm|leg)|shin|calf|(left|right)leg$", re.IGNORECASE)
_UPPER_SPINE = re.compile(r"(^|:)(chest|spine2|spine\.003)$", re.IGNORECASE)


class Limb(NamedTuple):
    last: str
    length: int
    target: str = ""


def _limbs(edit_bones: Any) -> list[Limb]:
    bones = [bone for bone in edit_bones if bone.use_deform and bone.parent]
    limbs = [Limb(bone.name, 2) for bone in bones if _LOWER_LIMB.search(bone.name)]
    if limbs:
        spines = [bone for bone in bones if _UPPER_SPINE.search(bone.name)]
        limbs += [Limb(bone.name, min(2, len(bone.parent_recursive))) for bone in spines]
    else:  # without telling names, each unbranched run that ends in a leaf is a limb
        for leaf in (bone for bone in bones if not bone.children):
            line = [*leaf.parent_recursive[:-1], None]
            length = 1 + next(i for i, bone in enumerate(line) if bone is None or len(bone.children) > 1)
            limbs += [Limb(leaf.name, length)] * (length > 1)
    return limbs


def add_targets(skeleton: Any) -> list[Limb]:
    """In Edit Mode, give a target bone to each limb that has no IK yet."""
    bones, limbs = skeleton.data.edit_bones, []
    solved = {bone.name for bone in skeleton.pose.bones if any(c.type == "IK" for c in bone.constraints)}
    for limb in _limbs(bones):
        if limb.last not in solved:
            last, target = bones[limb.last], bones.new(f"ik_{limb.last}")
            target.head, target.tail, target.use_deform = last.tail, last.tail.lerp(last.head, 0.3), False
            limbs.append(limb._replace(target=target.name))
    return limbs


def remove_targets(skeleton: Any) -> None:
    """In Edit Mode, take away what add_targets and constrain made, since it fits only the joints as they were."""
    bones = skeleton.data.edit_bones
    for bone in skeleton.pose.bones:
        for constraint in [c for c in bone.constraints if c.type == "IK" and c.subtarget == f"ik_{bone.name}"]:
            if constraint.subtarget in bones:
                bones.remove(bones[constraint.subtarget])
            remove_own_pole(bone, constraint)
            bone.constraints.remove(constraint)


def remove_own_pole(bone: Any, constraint: Any) -> None:
    """Remove a pole that add_pole made. One that the user gave stays."""
    pole = constraint.pole_target
    if pole and pole.parent == bone.id_data and f"pole_{bone.name}" in pole.name:
        constraint.pole_target = None
        bpy.data.objects.remove(pole)


def constrain(skeleton: Any, limbs: list[Limb]) -> None:
    for limb in limbs:
        constraint = skeleton.pose.bones[limb.last].constraints.new("IK")
        constraint.target, constraint.subtarget, constraint.chain_count = skeleton, limb.target, limb.length
        if limb.length == 2:
            constraint.pole_target, constraint.pole_angle = add_pole(skeleton, skeleton.data.bones[limb.last])


def add_pole(skeleton: Any, last: Any) -> tuple[Any, float]:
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
