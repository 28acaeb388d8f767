"""From places in the world and angles in degrees to the location and rotation channels of objects and bones.

Tracks come apart by axis, as {axis: {frame: number}}.
"""

import bisect
import itertools
import math
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ...runtime.common.datablocks import action_curves, fcurves
from ..placement.space import own_space, turn, world
from .channels import Channel

Tracks = dict[int, dict[float, float]]
_ROTATION_PATHS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


def _space(owner: Any) -> Any:
    """The matrix that takes the owner's location into the world, as its parent stands now."""
    if isinstance(owner, bpy.types.Object):
        return own_space(owner) @ Matrix.Translation(owner.delta_location)
    if owner.bone.use_connect:
        raise ValueError(f"{owner.name} is joined to its parent and cannot move: turn it, or use kit.ik")
    bpy.context.view_layer.update()
    space = owner.id_data.convert_space(pose_bone=owner, matrix=Matrix(), from_space="LOCAL", to_space="WORLD")
    if not owner.bone.use_local_location:
        carrier = owner.parent.matrix @ owner.parent.bone.matrix_local.inverted() if owner.parent else Matrix()
        return Matrix.Translation(space.translation) @ (owner.id_data.matrix_world @ carrier).to_3x3().to_4x4()
    return space


def location_for(owner: Any, point: Any) -> Any:
    return _space(owner).inverted_safe() @ Vector(point)


def from_here(owner: Any, axis: int, offsets: dict[float, float]) -> dict[float, float]:
    start = (_space(owner) @ owner.location)[axis]
    return {frame: start + offset for frame, offset in offsets.items()}


def locations(owner: Any, tracks: Tracks) -> list[tuple[Channel, Any]]:
    space = _space(owner)
    here, inward = space @ owner.location, space.inverted_safe()
    found = []
    for own_axis in range(3):
        row = inward[own_axis]
        involved = {axis: track for axis, track in tracks.items() if abs(row[axis]) > 1e-5 * row.xyz.length}
        if involved:
            track = {frame: (inward @ point)[own_axis] for frame, point in _merged(involved, here).items()}
            found.append((Channel(owner, "location", own_axis), track))
    return found


def _merged(tracks: Tracks, others: Any) -> dict[float, Any]:
    """A vector for each frame that any axis has. Between its own keys, an axis changes evenly."""
    merged = {frame: Vector(others) for frame in sorted({frame for track in tracks.values() for frame in track})}
    for axis, track in tracks.items():
        frames = sorted(track)
        for frame, vector in merged.items():
            place = bisect.bisect(frames, frame)
            before, after = frames[max(place - 1, 0)], frames[min(place, len(frames) - 1)]
            share = (frame - before) / (after - before) if after != before else 0
            vector[axis] = track[before] + (track[after] - track[before]) * share
    return merged


def rotations(owner: Any, tracks: Tracks) -> list[tuple[Channel, Any]]:
    """An object's angles are its own, as in the sidebar. A bone turns from rest, about the world's axes."""
    own_axes = {axis: (axis, 1) for axis in tracks} if isinstance(owner, bpy.types.Object) else _aligned(owner, tracks)
    if own_axes and _use_euler(owner):
        return [
            (Channel(owner, "rotation_euler", own), {at: sign * math.radians(by) for at, by in tracks[axis].items()})
            for axis, (own, sign) in own_axes.items()
        ]
    is_bone = isinstance(owner, bpy.types.PoseBone)
    angles = _merged(tracks, (0, 0, 0) if is_bone else [math.degrees(one) for one in owner.matrix_basis.to_euler()])
    if any(max(map(abs, after - before)) >= 180 for before, after in itertools.pairwise(angles.values())):
        raise ValueError(f"{owner.name} would take the short way round: add keys, so that each step is under 180°")
    track: dict[float, Any] = {}
    last = None
    for frame, degrees in angles.items():
        rotation = bone_turn(owner, degrees) if is_bone else turn(degrees).to_quaternion()
        last = track[frame] = in_own_mode(owner, rotation, last)
    return [(rotation_channel(owner), track)]


def _rest_rotation(bone: Any) -> Any:
    return (world(bone.id_data) @ bone.bone.matrix_local).to_quaternion()


def bone_turn(bone: Any, degrees: Any) -> Any:
    rest = _rest_rotation(bone)
    return rest.inverted() @ turn(degrees).to_quaternion() @ rest


def _aligned(bone: Any, tracks: Tracks) -> dict[int, tuple[int, int]]:
    """For a turn about one axis that is also the bone's, that axis and its sign. Such a bone can spin like a wheel."""
    turning = [axis for axis, track in tracks.items() if any(track.values())]
    if len(turning) != 1:
        return {}
    inward = _rest_rotation(bone).to_matrix()
    pairs = [(axis, own) for axis in tracks for own in range(3) if abs(inward[axis][own]) > 0.9999]
    aligned = {axis: (own, round(inward[axis][own])) for axis, own in pairs}
    return aligned if len(aligned) == len(tracks) else {}


def _use_euler(owner: Any) -> bool:
    """Switch to Euler angles, which can count whole turns, unless that would disable keys that exist."""
    if owner.rotation_mode not in _ROTATION_PATHS:
        return True
    block, path = owner.id_data, rotation_channel(owner).path
    curves = fcurves(block)
    if isinstance(owner, bpy.types.PoseBone):  # a rig's other actions need not be assigned
        curves = [curve for action in bpy.data.actions for curve in action_curves(action)]
    if animation := block.animation_data:
        strips = [strip for track in animation.nla_tracks for strip in track.strips if strip.action]
        curves += [*animation.drivers, *(curve for strip in strips for curve in action_curves(strip.action))]
    if any(curve.data_path == path for curve in curves):
        return False
    owner.rotation_mode = "XYZ"
    return True


def rotation_channel(owner: Any) -> Channel:
    return Channel(owner, _ROTATION_PATHS.get(owner.rotation_mode, "rotation_euler"))


def in_own_mode(owner: Any, rotation: Any, near: Any = None) -> Any:
    """A quaternion as the owner's rotation mode takes it, in the form closest to another value or to the present."""
    near = near or rotation_channel(owner).read()
    if owner.rotation_mode == "QUATERNION":
        return -rotation if rotation.dot(near) < 0 else rotation
    if owner.rotation_mode == "AXIS_ANGLE":
        return (rotation.angle, *rotation.axis)
    return rotation.to_euler(owner.rotation_mode, near)
