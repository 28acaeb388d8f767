"""The keys on an object's own transform, and how they follow a change of that transform."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import bpy

from ...runtime.common.datablocks import action_curves, fcurves
from .space import CHANNELS, refresh

# A property and one of its components, such as ("location", 2).
Component = tuple[str, int]
Pose = dict[Component, float]

_PATHS = (*CHANNELS, "delta_location", "delta_scale", "delta_rotation_euler", "delta_rotation_quaternion")
_MAX_TESTED_KEYS = 24
# An uneven share, so that a test between two keys does not land on a whole turn.
_BETWEEN = 0.37


def _component(curve: Any) -> Component:
    return curve.data_path, curve.array_index


def _locked(obj: Any) -> set[Component]:
    """What drivers, NLA strips or curves without keys set. Changing the object's keys would not change these."""
    if not (animation := obj.animation_data):
        return set()
    actions = [strip.action for track in animation.nla_tracks for strip in track.strips if strip.action]
    curves = [*animation.drivers, *(curve for action in actions for curve in action_curves(action))]
    curves += [curve for curve in fcurves(obj) if not curve.keyframe_points]
    return {_component(curve) for curve in curves if curve.data_path in _PATHS}


def _keyed(obj: Any) -> dict[Component, Any]:
    locked = _locked(obj)
    return {_component(one): one for one in fcurves(obj) if one.data_path in _PATHS and _component(one) not in locked}


def animated(obj: Any) -> set[str]:
    """The properties of the object's transform that a change of frame sets."""
    return {path for path, _ in (*_keyed(obj), *_locked(obj))} if obj.animation_data else set()


def unshare_action(block: Any) -> None:
    """A copy of an object shares its action, so keys on one would move both."""
    animation = block.animation_data
    if not animation or not animation.action or animation.action.users - animation.action.use_fake_user < 2:
        return
    slot = getattr(animation, "action_slot", None)
    if slot is None or len(slot.users()) > 1:
        animation.action = animation.action.copy()


def show_keyed(obj: Any) -> None:
    """Put the object where its keys have it now. After keyframe_insert, it still stands at the last key set."""
    if obj.animation_data:
        frame = bpy.context.scene.frame_current_final
        _write(obj, {part: curve.evaluate(frame) for part, curve in _keyed(obj).items() if not curve.mute})


def edit_with_keys(obj: Any, edit: Callable[[], None], wanted: Callable[[Any], Any] | None = None) -> bool:
    """Edit the transform, and change its keys by as much. If they cannot follow, change nothing and return False.

    `wanted` says what matrix_basis must be at any frame, given what it was. Without it, any shift of keys will do.
    """
    if not animated(obj):
        edit()
        return True
    curves, locked, before = _keyed(obj), _locked(obj), _read(obj)
    edit()
    after = _read(obj)
    changed = {part for part in before if abs(after[part] - before[part]) > 1e-6 * max(1, abs(before[part]))}

    def adapted(part: Component, value: float) -> float:
        if part not in changed or part in locked:
            return value
        if part[0] == "scale" and before[part]:
            return value * after[part] / before[part]
        return value + after[part] - before[part]

    def holds(pose: Pose) -> bool:
        old = _basis(obj, before | pose)
        new = _basis(obj, after | {part: adapted(part, value) for part, value in pose.items()})
        return wanted is None or _are_close(new, wanted(old))

    can_follow = not changed & locked and (wanted is None or all(map(holds, _test_poses(curves, locked, before))))
    _write(obj, after if can_follow else before)
    if can_follow and changed & set(curves):
        unshare_action(obj)
        for part, curve in _keyed(obj).items():
            for key in curve.keyframe_points if part in changed else ():
                for point in (key.co, key.handle_left, key.handle_right):
                    point.y = adapted(part, point.y)
            curve.update()
    return can_follow


def _test_poses(curves: dict[Component, Any], locked: set[Component], present: Pose) -> list[Pose]:
    """Poses from all over the motion. What is locked might take any value, so one more pose changes all of that."""
    frames = sorted({key.co.x for curve in curves.values() for key in curve.keyframe_points})
    frames = frames[:: 1 + len(frames) // _MAX_TESTED_KEYS] + frames[-1:]
    frames += [a + (b - a) * _BETWEEN for a, b in pairwise(frames)]
    poses = [{part: curve.evaluate(frame) for part, curve in curves.items()} for frame in frames]
    return [*poses, {part: present[part] + _BETWEEN * (1 + part[1]) for part in locked}]


def _are_close(first: Any, second: Any) -> bool:
    return all((a - b).length <= 1e-4 * b.length + 1e-6 for a, b in zip(first.col, second.col, strict=True))


def _read(obj: Any) -> Pose:
    return {(path, index): value for path in _PATHS for index, value in enumerate(getattr(obj, path))}


def _basis(obj: Any, pose: Pose) -> Any:
    for (path, index), value in pose.items():
        if getattr(obj, path)[index] != value:
            getattr(obj, path)[index] = value
    return obj.matrix_basis.copy()


def _write(obj: Any, pose: Pose) -> None:
    _basis(obj, pose)
    refresh(obj)
