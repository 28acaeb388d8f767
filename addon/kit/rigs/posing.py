"""Posing bones in the world's terms."""

import contextlib
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..animation import timing
from ..animation.channels import Channel
from ..animation.transforms import bone_turn, in_own_mode, location_for, rotation_channel
from ..animation.writing import show_present, write_keys
from ..base.bones import a_rig, some_bones
from ..placement import space
from ..placement.surfaces import centre
from .solvers import release, solver_reaching, starting_pose


def pose(
    rig: Any,
    rot: Any = None,
    frame: float | None = None,
    *,
    at: Any = None,
    aim: Any = None,
    ease: Any = "BEZIER",
    cycle: Any = False,
) -> Any:
    """Pose bones, each given as {bone: value}, and key them if there is a frame.

    `rot` turns a bone from rest, in degrees about the world's axes. `aim` points it at a point or an object, or to a
    side. `at` moves its head to a point, or through IK the end of its limb.
    """
    rig = a_rig(rig)
    steps = [
        (bone, work, value)
        for work, wanted in ((_move, at), (_turn, rot), (_aim, aim))
        for name, value in (wanted or {}).items()
        for bone in some_bones(rig, name)
    ]
    if not steps:
        raise ValueError("there is nothing to pose: give {bone: (x, y, z)} in degrees, or as at= or aim=")
    # A bone's place depends on its parents, so they come first, and on the frame.
    steps.sort(key=lambda step: len(step[0].parent_recursive))
    visits = frame is not None and bool(at or aim)
    written: list[Channel] = []
    with timing.returning() if visits else contextlib.nullcontext():
        if visits:
            timing.go_to(frame or 0)
        for bone, work, value in steps:
            for channel, setting in work(bone, value):
                if frame is None:
                    channel.write(setting)
                else:
                    write_keys(channel, {frame: setting}, ease, cycle)
                    written.append(channel)
                channel.owner.id_data.update_tag()
    for channel in written:
        show_present(channel)
    return rig


def _move(bone: Any, place: Any) -> list[tuple[Channel, Any]]:
    point = centre(place)
    solver, end = solver_reaching(bone)
    if not solver:
        return [(Channel(bone, "location"), location_for(bone, point))]
    target = solver.target.pose.bones[solver.subtarget] if solver.subtarget else solver.target
    placed = (Channel(target, "location"), location_for(target, point))
    return [placed, (Channel(solver, "influence"), 1.0), *starting_pose(end, solver)]


def _turn(bone: Any, degrees: Any) -> list[tuple[Channel, Any]]:
    if space.is_object(degrees):
        return _aim(bone, degrees)
    return [*release(bone), (rotation_channel(bone), in_own_mode(bone, bone_turn(bone, degrees)))]


def _aim(bone: Any, wanted: Any) -> list[tuple[Channel, Any]]:
    released = release(bone)
    for channel, setting in released:
        channel.write(setting)
    is_side = isinstance(wanted, str) and wanted not in bpy.data.objects
    point = None if is_side else centre(wanted)
    bpy.context.view_layer.update()
    unturned = bone.id_data.convert_space(
        pose_bone=bone, matrix=Matrix.Translation(bone.location), from_space="LOCAL", to_space="WORLD"
    )
    direction = space.direction(wanted) if point is None else point - unturned.translation
    turn = Vector((0, 1, 0)).rotation_difference(unturned.to_3x3().inverted_safe() @ direction)
    return [*released, (rotation_channel(bone), in_own_mode(bone, turn))]
