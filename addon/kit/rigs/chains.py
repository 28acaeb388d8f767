"""Chains of bones through points, and IK for them."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy
from mathutils import Vector

from ..base.bones import a_bone, a_rig
from ..base.find import an_object, some_objects
from ..placement import space
from ..placement.parenting import attach
from ..placement.space import new_empty
from .ik import add_pole
from .rigging import editing, weigh
from .solvers import hinge_axis, is_straight, off_line, starting_pose

_FRONT, _UP = Vector((0, -1, 0)), Vector((0, 0, 1))


def bones(
    name: Any, points: Any, names: Any = None, *, skin: Any = None, parent: Any = None, count: int | None = None
) -> Any:
    """Make an armature with a bone from each point to the next, or add that chain to the armature of this name.

    `count` spreads that many bones evenly along the points. `parent` is a bone of the armature, or an object.
    """
    joints = [Vector(point) for point in points]
    if len(joints) < 2 or any((head - tail).length < 1e-5 for head, tail in itertools.pairwise(joints)):
        raise ValueError("a chain needs two points or more, each apart from the last: give the joints as (x, y, z)")
    joints = _spread(joints, count) if count else joints
    meshes = some_objects(skin)
    if unfit := [mesh.name for mesh in meshes if mesh.type != "MESH" or not mesh.visible_get()]:
        raise ValueError(f"{unfit[0]} is not a visible mesh and cannot be skinned: use kit.attach with a bone")
    rig: Any = bpy.data.objects.get(name) if isinstance(name, str) else a_rig(name)
    if rig is None or rig.type != "ARMATURE":
        rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
        rig.location, rig.show_in_front = joints[0], True
        bpy.context.collection.objects.link(rig)
        attach(rig, parent)
        parent = None
    bpy.context.view_layer.update()
    above = "" if parent is None else a_bone(rig, parent).name
    inward = rig.matrix_world.inverted_safe()
    with same_selection():
        with editing(rig) as edit_bones:
            _add_chain(edit_bones, _bone_names(names, len(joints) - 1), [inward @ joint for joint in joints], above)
        for mesh in meshes:
            weigh(mesh, rig)
    return rig


@contextlib.contextmanager
def same_selection() -> Iterator[None]:
    layer = bpy.context.view_layer
    selected, active = set(bpy.context.selected_objects), layer.objects.active
    yield
    for obj in selected ^ set(bpy.context.selected_objects):
        obj.select_set(obj in selected)
    layer.objects.active = active


def _spread(points: list[Any], count: int) -> list[Any]:
    reached = [0, *itertools.accumulate((head - tail).length for head, tail in itertools.pairwise(points))]
    joints, stretch = [], 0
    for step in range(count):
        distance = reached[-1] * step / count
        while reached[stretch + 1] < distance:
            stretch += 1
        share = (distance - reached[stretch]) / (reached[stretch + 1] - reached[stretch])
        joints.append(points[stretch].lerp(points[stretch + 1], share))
    return [*joints, points[-1]]


def _bone_names(names: Any, count: int) -> list[str]:
    """One name for several bones is numbered, ahead of a side such as ".L"."""
    given = names.replace(",", " ").split() if isinstance(names, str) else list(names or ["bone"])
    if len(given) == count and names:
        return given
    if len(given) != 1:
        raise ValueError(
            f"there are {len(given)} names for {count} bones: a chain has one point more than it has bones"
        )
    stem, side = (given[0][:-2], given[0][-2:]) if given[0].endswith((".L", ".R")) else (given[0], "")
    return [f"{stem}{number + 1}{side}" for number in range(count)]


def _add_chain(edit_bones: Any, names: list[str], joints: list[Any], parent: str) -> None:
    above = edit_bones.get(parent)
    reach = (joints[-1] - joints[0]).normalized()
    for name, (head, tail) in zip(names, itertools.pairwise(joints), strict=True):
        bone = edit_bones.new(name)
        bone.head, bone.tail, bone.parent = head, tail, above
        bone.use_connect = bool(above) and (above.tail - head).length < 1e-5
        bone.align_roll(_FRONT if abs(reach.z) > 0.7 else _UP)
        above = bone


def ik(rig: Any, bone: Any = -1, length: int | None = None, *, target: Any = None, pole: Any = None) -> Any:
    """Make a bone's tail reach for a target, and return the target: an object, or a new empty at the tail or a point.

    `length` counts the bones that bend, by default back to the last fork. The joint points to `pole`.
    A chain of hinges runs back to the first of them, and gets no pole unasked; `pole=False` gives none either.
    """
    rig = a_rig(rig)
    last = a_bone(rig, bone)
    line = [last, *last.parent_recursive]
    if not length and hinge_axis(last) and last.parent and hinge_axis(last.parent):
        length = len(list(itertools.takewhile(hinge_axis, line)))
    length = length or 1 + len(list(itertools.takewhile(lambda one: _continues(one.bone), line[:-1])))
    if not 1 <= length <= len(line):
        raise ValueError(f"{last.name} ends a chain of {len(line)} bones: give a length from 1 to that")
    bpy.context.view_layer.update()
    if any(one.type == "IK" for one in last.constraints):
        raise ValueError(f"{last.name} has IK already: move it with kit.pose(rig, at={{{last.name!r}: point}})")
    if space.is_object(target):
        target = an_object(target)
    else:
        tail = rig.matrix_world @ last.tail
        size = (tail - rig.matrix_world @ last.head).length / 4
        target = attach(new_empty(f"{rig.name} ik_{last.name}", tail if target is None else target, size), rig)
    constraint = last.constraints.new("IK")
    constraint.target, constraint.chain_count = target, length
    needs_pole = length == 2 and not hinge_axis(line[1])
    if pole is not False and length > 1 and (needs_pole or pole is not None):
        _steer(rig, line[:length], constraint, pole)
    if length > 1 and is_straight(line[:length]):
        for channel, setting in starting_pose(last, constraint):
            channel.write(setting)
    return target


def _continues(bone: Any) -> bool:
    return len(bone.parent.children) == 1 and (bone.head_local - bone.parent.tail_local).length < bone.length * 1e-3


class _Joint(NamedTuple):
    """A chain of any length, described as the lower bone of a limb of two."""

    name: str
    parent: Any
    head_local: Any
    tail_local: Any


def _steer(rig: Any, chain: list[Any], constraint: Any, pole: Any) -> None:
    """Give the chain a pole: an object, or an empty at a point, on a side, or where the joint points at rest."""
    last, first = chain[0].bone, chain[-1].bone
    reach = last.tail_local - first.head_local
    middle = first.head_local + reach / 2
    inward = rig.matrix_world.inverted_safe()
    is_side = isinstance(pole, str) and pole not in bpy.data.objects
    given = an_object(pole) if space.is_object(pole) and not is_side else None
    place = None
    if is_side:
        place = middle + (inward.to_3x3() @ space.direction(pole)).normalized() * reach.length
    elif pole is not None:
        place = inward @ (space.world(given).translation if given else Vector(pole))
    out = off_line(chain)
    if is_straight(chain):
        out = first.matrix_local.col[2].xyz if place is None else place - middle
        out -= out.project(reach)
        if out.length < 1e-6:
            raise ValueError(f"the pole lies in line with {last.name}: put it on the side where the joint should point")
    joint = _Joint(last.name, first, middle + out.normalized() * reach.length * 0.01, last.tail_local)
    marker, constraint.pole_angle = add_pole(rig, joint)
    constraint.pole_target = given or marker
    if given:
        bpy.data.objects.remove(marker)
    elif place is not None:
        marker.location = place
