"""The IK constraints that rule a bone."""

import math
from typing import Any

from mathutils import Quaternion, Vector

from ...runtime.common.datablocks import fcurves
from ..animation.channels import Channel
from ..animation.transforms import in_own_mode, rotation_channel

_FIRST_BEND = 0.2


def _own_solvers(bone: Any) -> list[Any]:
    return [one for one in bone.constraints if one.type == "IK" and one.target and not one.mute]


def _chain(end: Any, solver: Any) -> list[Any]:
    return [end, *end.parent_recursive][: solver.chain_count or None]


def solvers_over(bone: Any) -> list[tuple[Any, Any, list[Any]]]:
    """Each IK that bends this bone: the bone that holds it, the constraint and its chain."""
    found = ((end, solver, _chain(end, solver)) for end in bone.id_data.pose.bones for solver in _own_solvers(end))
    return [(end, solver, chain) for end, solver, chain in found if bone in chain]


def hinge_axis(bone: Any) -> str:
    """The bone's own axis about which alone IK may turn it, or ""."""
    free = [letter for letter in "xyz" if not getattr(bone, f"lock_ik_{letter}")]
    return free[0] if len(free) == 1 else ""


def solver_reaching(bone: Any) -> tuple[Any, Any]:
    """The IK that places this bone's tail, or the head of a hand or foot that hangs from there, and its bone."""
    holders = [bone, bone.parent] if bone.bone.use_connect else [bone]
    return next(((solver, holder) for holder in holders for solver in _own_solvers(holder)), (None, None))


def release(bone: Any) -> list[tuple[Channel, float]]:
    """The settings that switch off the IK above a bone, which would undo any turn that the bone is given."""
    found = []
    for end, solver, _ in solvers_over(bone):
        influence = Channel(solver, "influence")
        is_switched = any(curve.data_path == influence.path for curve in fcurves(bone.id_data))
        if solver.influence and not is_switched and _has_moving_target(solver):
            raise ValueError(
                f"{bone.name} follows an animated IK target: pose it with at={{{end.name!r}: point}}, "
                "or key the constraint's influence first"
            )
        found.append((influence, 0.0))
    return found


def _has_moving_target(solver: Any) -> bool:
    start = solver.target.pose.bones[solver.subtarget].path_from_id() if solver.subtarget else ""
    return any(curve.data_path.startswith(start) for curve in fcurves(solver.target))


def off_line(chain: list[Any]) -> Any:
    """How far, and which way, the joints lie from the straight line between the ends, as a share of its length."""
    start = chain[-1].bone.head_local
    reach = chain[0].bone.tail_local - start
    offsets = [(bone.bone.head_local - start) / reach.length for bone in chain[:-1]]
    return max((offset - offset.project(reach) for offset in offsets), key=lambda offset: offset.length)


def is_straight(chain: list[Any]) -> bool:
    return bool(off_line(chain).length <= 1e-3)


def starting_pose(end: Any, solver: Any) -> list[tuple[Channel, Any]]:
    """The solver starts from the pose and cannot fold a straight one, so this is the rest pose, bent if need be."""
    chain = _chain(end, solver)
    turns = {bone: Quaternion() for bone in chain}
    if len(chain) > 1 and is_straight(chain):
        angle = solver.pole_angle if solver.pole_target else math.pi / 2
        out = chain[-1].bone.matrix_local.to_3x3() @ Vector((math.cos(angle), 0, math.sin(angle)))
        for bone in chain[:-1]:
            hinge = (bone.bone.matrix_local.to_3x3().inverted() @ out).cross(Vector((0, 1, 0)))
            if hinge_axis(bone):
                hinge = _roomier_way(bone)
            turns[bone] = Quaternion(hinge, _FIRST_BEND / (len(chain) - 1))
    return [(rotation_channel(bone), in_own_mode(bone, turn)) for bone, turn in turns.items()]


def _roomier_way(bone: Any) -> Any:
    """A hinge's axis, pointing so that a turn about it goes to the wider side of its limits."""
    letter = hinge_axis(bone)
    is_backward = getattr(bone, f"ik_min_{letter}") + getattr(bone, f"ik_max_{letter}") < 0
    return Vector([float(letter == one) for one in "xyz"]) * (-1 if is_backward else 1)
