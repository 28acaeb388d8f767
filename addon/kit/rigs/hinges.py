"""Bones that turn about one axis only, by hand and under IK."""

import math
from typing import Any

import bpy
from mathutils import Matrix

from ...runtime.common.datablocks import fcurves
from ..base.bones import a_rig, some_bones
from ..placement import space
from .chains import same_selection
from .ik import remove_own_pole
from .rigging import editing
from .solvers import is_straight, solvers_over, starting_pose

_CONSTRAINT = "Hinge"
_ALIGNED = math.cos(math.radians(0.1))
_SQUARE = math.sin(math.radians(2))


def hinge(rig: Any, bones: Any, axis: Any, limits: Any = None) -> Any:
    """Let bones turn only about an axis of the world, as it lies at rest, and within (low, high) degrees from rest."""
    rig = a_rig(rig)
    if limits is not None and (
        isinstance(limits, (int, float)) or len(limits) != 2 or not -180 <= limits[0] <= 0 <= limits[1] <= 180
    ):
        raise ValueError(f"limits cannot be {limits!r}: give degrees from rest, as (-180 to 0, 0 to 180)")
    is_several = isinstance(bones, str) and bones not in rig.pose.bones
    names = [bone.name for bone in some_bones(rig, bones.replace(",", " ").split() if is_several else bones)]
    pin = (space.world(rig).to_3x3().inverted_safe() @ space.direction(axis)).normalized()
    if askew := [name for name in names if _own_axis(rig.data.bones[name], pin) is None]:
        _roll(rig, askew, pin)
    for name in names:
        _restrict(rig.pose.bones[name], pin, limits)
    for end, solver, chain in [found for name in names for found in solvers_over(rig.pose.bones[name])]:
        if chain[-1].name in names and solver.pole_target and not fcurves(solver.pole_target):
            remove_own_pole(end, solver)  # a pole turns the chain's first bone, whatever its locks
        for channel, setting in starting_pose(end, solver) if len(chain) > 1 and is_straight(chain) else ():
            channel.write(setting)
    return rig


def _own_axis(bone: Any, pin: Any) -> int | None:
    return next((index for index in range(3) if abs(bone.matrix_local.col[index].xyz.dot(pin)) > _ALIGNED), None)


def _roll(rig: Any, names: list[str], pin: Any) -> None:
    """Turn bones about their length until their X is the pin. What hangs on them stays where it is."""
    keyed = [curve.data_path for curve in fcurves(rig)]
    for name in names:
        bone = rig.pose.bones[name]
        if abs(bone.bone.matrix_local.col[1].xyz.dot(pin)) > _SQUARE:
            raise ValueError(f"the axis is slanted to {name}: give one across the bone, or along it")
        if any(path.startswith(bone.path_from_id()) for path in keyed):
            raise ValueError(f"{name} has keys, which a new hinge axis would change: make the hinge before the keys")
    before = {name: rig.data.bones[name].matrix_local.to_3x3() for name in names}
    with same_selection(), editing(rig) as edit_bones:
        for name in names:
            edit_bones[name].align_roll(pin.cross(edit_bones[name].vector))
    for name in names:
        back: Any = (rig.data.bones[name].matrix_local.to_3x3().inverted() @ before[name]).to_4x4()
        bone = rig.pose.bones[name]
        if bone.matrix_basis != Matrix():
            bone.matrix_basis = back @ bone.matrix_basis @ back.inverted()
        for child in rig.children:
            if child.parent_type == "BONE" and child.parent_bone == name:
                child.matrix_parent_inverse = back @ child.matrix_parent_inverse
    bpy.context.view_layer.update()


def _restrict(bone: Any, pin: Any, limits: Any) -> None:
    """IK heeds the bone's own settings and no constraints, so the limits are given both ways."""
    axes = [column.xyz.dot(pin) for column in bone.bone.matrix_local.col[:3]]
    free = max(range(3), key=lambda index: abs(axes[index]))
    low, high = sorted(math.radians(angle) * math.copysign(1, axes[free]) for angle in limits or (-180, 180))
    limit = next((one for one in bone.constraints if one.name == _CONSTRAINT and one.type == "LIMIT_ROTATION"), None)
    limit = limit or bone.constraints.new("LIMIT_ROTATION")
    limit.name, limit.owner_space, limit.use_transform_limit = _CONSTRAINT, "LOCAL", True
    limit.euler_order = ("XYZ", "YXZ", "ZXY")[free]  # the middle axis of an order stops at a quarter turn
    for index, letter in enumerate("xyz"):
        is_free = index == free
        bone.lock_rotation[index] = not is_free
        setattr(bone, f"lock_ik_{letter}", not is_free)
        setattr(bone, f"use_ik_limit_{letter}", is_free and limits is not None)
        setattr(limit, f"use_limit_{letter}", not is_free or limits is not None)
        for end, angle in (("min", low), ("max", high)):
            setattr(limit, f"{end}_{letter}", angle * is_free)
            if is_free:
                setattr(bone, f"ik_{end}_{letter}", angle)
