"""A single light, placed by hand."""

import math
from typing import Any

import bpy
from mathutils import Vector

from ..base.find import an_object
from ..placement.space import reparent, triple
from ..placement.surfaces import centre
from . import presets

_KINDS = ("area", "point", "spot", "sun")
# What arrives at the aim if no power is given, as a sun's strength.
_IRRADIANCE = 3.0
_POWER_WITHOUT_AIM = 100.0


def lamp(
    name: str,
    kind: str = "area",
    at: Any = (0, 0, 0),
    aim: Any = None,
    power: float | None = None,
    size: Any = None,
    color: Any = None,
    angle: float | None = None,
    parent: Any = None,
) -> Any:
    """Add a light that shines at a point or an object, or else down. Without `power`, it exposes its aim well.

    `size` is its width, or a pair for an area. `angle` is a spot's cone, an area's spread or the sun's disc.
    """
    kind = str(kind).lower()
    if kind not in _KINDS:
        raise ValueError(f"there is no kind of lamp {kind!r}: use {', '.join(_KINDS)}")
    if kind == "point" and angle is not None:
        raise ValueError('a point lamp shines all round: leave out angle, or use "spot"')
    if size is not None and kind != "area" and (kind == "sun" or not isinstance(size, (int, float))):
        raise ValueError(f"a {kind} lamp cannot have the size {size!r}: give one width, or for a sun an angle")
    place = triple(at, "at")
    way = Vector((0, 0, -1)) if aim is None else centre(aim) - place
    if way.length < 1e-6:
        raise ValueError(f"{name} stands at what it aims at: give another `at`")
    data: Any = bpy.data.lights.new(name, kind.upper())  # type: ignore[arg-type,unused-ignore]
    if kind == "area":
        _shape_area(data, way.length / 2 if size is None else size)
    elif size is not None:
        data.shadow_soft_size = size / 2
    if angle is not None:
        setattr(data, {"area": "spread", "spot": "spot_size", "sun": "angle"}[kind], math.radians(angle))
    if color is not None:
        data.color = presets.colour(color)
    data.energy = _fitting_power(data, None if aim is None else way.length) if power is None else power
    obj = bpy.data.objects.new(name, data)
    matrix = way.to_track_quat("-Z", "Y").to_matrix().to_4x4()
    matrix.translation = place
    obj.matrix_world = matrix
    bpy.context.collection.objects.link(obj)
    if parent:
        reparent(obj, an_object(parent))
    return obj


def _shape_area(data: Any, size: Any) -> None:
    if isinstance(size, (int, float)):
        data.size = data.size_y = size
    else:
        data.shape = "RECTANGLE"
        data.size, data.size_y = size


def _fitting_power(data: Any, distance: float | None) -> float:
    if data.type == "SUN":
        return _IRRADIANCE
    if distance is None:
        return _POWER_WITHOUT_AIM
    if data.type == "AREA":
        return float(_IRRADIANCE * (math.pi * distance**2 + data.size * data.size_y))
    return _IRRADIANCE * 4 * math.pi**2 * distance**2
