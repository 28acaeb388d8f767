"""Motion that stays editable as a whole: along a curve, or round a pivot."""

from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..base.find import an_object, some_objects
from ..base.measure import subjects
from ..modelling.profiles import Loop
from ..modelling.sweeps import set_handles
from ..placement import space
from ..placement.keyed import animated
from ..placement.parenting import attach
from ..placement.space import new_empty, own_space
from ..placement.surfaces import centre
from . import timing
from .channels import Channel
from .keys import fcurves, keys
from .transforms import location_for
from .writing import write_keys

_FOLLOW = "Follow Path"
_SHINING = ("CAMERA", "LIGHT")


def follow(
    obj: Any,
    path: Any,
    frames: Any = None,
    ease: Any = "linear",
    *,
    closed: bool = False,
    front: Any = "-y",
    look: Any = None,
    cycle: Any = False,
    extend: bool = False,
) -> Any:
    """Carry an object's origin along a curve, or smoothly through points, and return the curve.

    The side that now points to `front` leads; None keeps the object from turning. A closed path loops.
    """
    obj = an_object(obj)
    first, last = timing.span(frames)
    if "location" in animated(obj):
        raise ValueError(f"{obj.name} has location keys that would pull it off the path: remove them, or use a parent")
    curve = an_object(path) if space.is_object(path) else _new_path(obj, path, closed or isinstance(path, Loop))
    if curve.type != "CURVE" or not curve.data.splines:
        raise ValueError(f"{curve.name} is not a curve with points: give one that is, or a list of points")
    curve.data.use_path = True
    constraint = obj.constraints.get(_FOLLOW) or obj.constraints.new("FOLLOW_PATH")
    constraint.name, constraint.target, constraint.use_fixed_location = _FOLLOW, curve, True
    constraint.use_curve_follow = bool(front) and look is None
    # The constraint adds the object's own place and rotation to the path's.
    obj.location = location_for(obj, (0, 0, 0))
    if constraint.use_curve_follow:
        _lead_with(obj, constraint, front)
    if look is not None:
        watch(obj, look)
    if extend:
        timing.extend_scene((first, last))
    loops = curve.data.splines[0].use_cyclic_u
    # A loop is back at its start one frame after its last, so that no frame shows twice.
    write_keys(Channel(constraint, "offset_factor"), {first: 0, last + loops: 1}, ease, cycle or loops)
    return curve


def _new_path(obj: Any, points: Any, closed: bool) -> Any:
    points = [Vector(point).to_3d() for point in points]
    if len(points) > 3 and (points[0] - points[-1]).length < 1e-6:
        points, closed = points[:-1], True
    if len(points) < 2:
        raise ValueError("a path needs two points or more: give them as (x, y, z)")
    if closed:  # Blender starts a closed Bézier path at its last point
        points = [*points[1:], points[0]]
    data: Any = bpy.data.curves.new(f"{obj.name} Path", "CURVE")
    data.dimensions, data.twist_mode, data.resolution_u = "3D", "Z_UP", 32
    spline = data.splines.new("BEZIER")
    spline.bezier_points.add(len(points) - 1)
    spline.bezier_points.foreach_set("co", [value for point in points for value in point])
    spline.use_cyclic_u = closed
    set_handles(spline, "AUTO")
    curve = bpy.data.objects.new(data.name, data)
    bpy.context.collection.objects.link(curve)
    return curve


def _lead_with(obj: Any, constraint: Any, front: Any) -> None:
    if obj.type in _SHINING:
        obj.matrix_basis = Matrix.LocRotScale(obj.location, own_space(obj).to_quaternion().inverted(), obj.scale)
        constraint.forward_axis, constraint.up_axis = "TRACK_NEGATIVE_Z", "UP_Y"
        return
    direction = space.direction(front)
    axis = max(range(3), key=lambda one: abs(direction[one]))
    constraint.forward_axis = ("FORWARD_" if direction[axis] > 0 else "TRACK_NEGATIVE_") + "XYZ"[axis]
    constraint.up_axis = "UP_Y" if axis == 2 else "UP_Z"


def watch(obj: Any, target: Any) -> None:
    """Keep an object turned to a point, or to the middle of another object wherever that goes."""
    subject = an_object(target) if space.is_object(target) else None
    if subject and subject.type == "EMPTY" and not subject.instance_collection and not subject.children:
        mark = subject
    else:
        mark = new_empty(f"{obj.name} Target", centre(target))
        attach(mark, subject)
    constraint = obj.constraints.get("Track To") or obj.constraints.new("TRACK_TO")
    constraint.name, constraint.target = "Track To", mark
    shines = obj.type in _SHINING
    constraint.track_axis, constraint.up_axis = ("TRACK_NEGATIVE_Z", "UP_Y") if shines else ("TRACK_NEGATIVE_Y", "UP_Z")


def turntable(
    obj: Any, frames: Any = None, turns: float = 1, axis: Any = "z", *, around: Any = None, extend: bool = False
) -> Any:
    """Spin objects evenly about their middle, or about a point or another object, and return the empty that turns.

    A camera or a light circles what the scene shows.
    """
    objects = some_objects(obj)
    if not objects:
        raise ValueError("there is nothing to turn: give an object or several")
    first, last = timing.span(frames)
    if around is None:
        around = (all(one.type in _SHINING for one in objects) and subjects([])) or objects
    direction = space.direction(axis)
    pivot = new_empty(f"{objects[0].name} Turntable", centre(around))
    # Z turns first in this order, so it stays along the axis wherever X and Y have tilted it.
    pivot.rotation_mode = "ZYX"
    pivot.rotation_euler = Vector((0, 0, 1)).rotation_difference(direction).to_euler("ZYX")
    pivot.rotation_euler.z = 0
    roots = space.roots(objects)
    if len({(one.parent, one.parent_bone) for one in roots}) == 1:
        attach(pivot, roots[0].parent, roots[0].parent_bone if roots[0].parent_type == "BONE" else None)
    attach(roots, pivot)
    keys(pivot, rz={first: 0, last + 1: 360 * turns}, ease="linear")
    fcurves(pivot)[0].extrapolation = "LINEAR"
    if extend:
        timing.extend_scene((first, last))
    return pivot
