"""Placing objects in relation to others."""

import math
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..base.find import an_object
from .carrying import carry, get_ready, turn_on_the_spot
from .contact import reach, to_touch, without
from .keyed import show_keyed
from .space import UP, about, direction, family, is_direction, objects, roots, world
from .surfaces import centre, extent

_FRONT = Vector((0, -1, 0)).freeze()


def aim(obj: Any, target: Any) -> Any:
    """Turn an object's -Z, along which cameras and lights shine, to a point or to another object's centre."""
    obj = an_object(obj)
    show_keyed(obj)
    turn_on_the_spot(obj, (centre(target) - world(obj).translation).to_track_quat("-Z", "Y"))
    return obj


def rest(obj: Any, on: Any = 0.0) -> Any:
    """Move an object up or down until it stands on another, or at a height."""
    _drop(_movers(obj), on)
    return an_object(obj)


def place(
    obj: Any,
    on: Any = None,
    against: Any = None,
    beside: Any = None,
    inside: Any = None,
    facing: Any = None,
    side: Any = None,
    gap: float = 0.0,
    at: Any = None,
) -> Any:
    """Move an object with its children. The relations combine, as in on=floor, against=wall, facing=table.

    `at` is where the middle of its underside goes first. With `on`, a height in `at` picks the shelf below it.
    """
    if all(given is None for given in (on, against, beside, inside, facing, at)):
        raise ValueError("say where to place it: give on, against, beside, inside, facing or at")
    if side is not None and against is None and beside is None:
        raise ValueError("side goes with against or beside: to choose a spot on top, give at=(x, y)")
    members = _movers(obj)
    if at is not None:
        low, high = extent(members)
        spot = Vector((*at, low.z)[:3])
        _shift(members, spot - Vector((*((low + high) / 2).xy, low.z)))
    has_spot = any(given is not None for given in (at, against, beside, inside))
    if on is not None and not isinstance(on, (int, float)) and not has_spot:
        _bring_over(members, without(on, members))
    # A turn changes the bounds and a move changes the way to face, so a second pass settles both.
    for _ in range(1 if facing is None else 2):
        if facing is not None:
            _face(members, facing)
        if beside is not None:
            _put_beside(members, without(beside, members), direction("right" if side is None else side), gap)
        if inside is not None:
            _put_inside(members, without(inside, members), centred=at is None)
        if against is not None:
            _push_against(members, without(against, members), side, gap)
    if on is not None:
        _drop(members, on, start=at[2] + 1e-4 if at is not None and len(at) > 2 else None)
    if against is None and beside is None:
        _shift(members, UP * gap)
    return an_object(obj)


def around(objs: Any, target: Any, radius: float | None = None, gap: float = 0.1, angle: float = 0.0) -> list[Any]:
    """Space objects evenly around a target, facing it. The first is in front of it, or `angle` further on."""
    ring = roots(objs)
    families = [_movers(obj) for obj in ring]
    is_point = not isinstance(target, str) and not hasattr(target, "matrix_world")
    if is_point and radius is None:
        raise ValueError("a point has no size to keep clear of: give radius")
    fixed = [] if is_point else without(objects(target), [obj for members in families for obj in members])
    middle = centre(target) if is_point else _middle(fixed)
    for index, members in enumerate(families):
        outward = Matrix.Rotation(math.radians(angle) + math.tau * index / len(ring), 3, "Z") @ _FRONT
        _turn_front(members, -outward)
        _shift(members, (middle - _middle(members)).xy.to_3d())
        distance = reach(fixed, outward) + reach(members, -outward) + gap if radius is None else radius
        _shift(members, outward * distance)
        if members[0].type in ("CAMERA", "LIGHT"):
            aim(members[0], middle)
    return ring


def _movers(given: Any) -> list[Any]:
    get_ready(roots(given))
    return family(given)


def _middle(members: list[Any]) -> Any:
    low, high = extent(members)
    return (low + high) / 2


def _shift(members: list[Any], offset: Any) -> None:
    for obj in roots(members) if offset.length > 1e-7 else ():
        carry(obj, world(obj), Matrix.Translation(offset))


def _drop(members: list[Any], on: Any, start: float | None = None) -> None:
    if isinstance(on, (int, float)):
        _shift(members, UP * (on - extent(members)[0].z))
    else:
        _shift(members, UP * to_touch(members, without(on, members), UP, start))


def _bring_over(members: list[Any], support: list[Any]) -> None:
    middle, (low, high) = _middle(members), extent(support)
    if not all(low[axis] <= middle[axis] <= high[axis] for axis in range(2)):
        _shift(members, ((low + high) / 2 - middle).xy.to_3d())


def _put_beside(members: list[Any], fixed: list[Any], side: Any, gap: float) -> None:
    offset = _middle(fixed) - _middle(members)
    offset.z = extent(fixed)[0].z - extent(members)[0].z
    _shift(members, offset + side * (reach(fixed, side) + reach(members, -side) + gap - offset.dot(side)))


def _put_inside(members: list[Any], container: list[Any], centred: bool) -> None:
    middle = _middle(container)
    if centred:
        _shift(members, (middle - _middle(members)).xy.to_3d())
    _shift(members, UP * to_touch(members, container, UP, start=middle.z))


def _push_against(members: list[Any], fixed: list[Any], side: Any, gap: float) -> None:
    heading = _nearest_side(members, fixed) if side is None else direction(side)
    _shift(members, heading * (to_touch(members, fixed, heading) + gap))


def _nearest_side(members: list[Any], fixed: list[Any]) -> Any:
    """Of the fixed object's own upright sides, the one that the others lie furthest outside of."""
    axes = [axis.xy.to_3d() for axis in world(fixed[0]).to_3x3().normalized().col]
    sides = [axis.normalized() * sign for axis in reversed(axes) if axis.length > 0.5 for sign in (-1, 1)]
    middle = _middle(members)
    return max(sides, key=lambda side: middle.dot(side) - reach(fixed, side))


def _face(members: list[Any], target: Any) -> None:
    is_heading = isinstance(target, str) and is_direction(target) and target not in bpy.data.objects
    if members[0].type in ("CAMERA", "LIGHT"):
        aim(members[0], world(members[0]).translation + direction(target) if is_heading else target)
    else:
        _turn_front(members, direction(target) if is_heading else centre(target) - _middle(members))


def _turn_front(members: list[Any], heading: Any) -> None:
    """Turn about the vertical. An object that was tipped onto its back keeps its X to the right."""
    matrix = world(members[0])
    front = (matrix.to_3x3().normalized() @ _FRONT).xy
    if front.length < 0.1:
        front = matrix.col[0].xyz.cross(UP).xy
    angle = heading.xy.angle_signed(front, 0.0)
    turned = about(_middle(members), Matrix.Rotation(angle, 4, "Z"))
    for obj in roots(members):
        carry(obj, world(obj), turned)
