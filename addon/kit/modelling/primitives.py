"""Cubes, spheres and the other simple shapes."""

import math
from typing import Any

import bmesh
from mathutils import Matrix

from ..base.find import an_object
from ..placement.space import reparent, triple, world
from .finishing import as_mesh, edited, finish, new_draft, round_edges, tilted
from .profiles import circle
from .skins import turn

_SHAPES = ("cube", "plane", "sphere", "cylinder", "cone", "torus")
_OTHER_NAMES = {"box": "cube", "ball": "sphere", "uv_sphere": "sphere", "ring": "torus"}
_SHARP_ANGLE = 0.7


def add(
    shape: str,
    name: str = "",
    at: Any = (0, 0, 0),
    size: Any = 1.0,
    rotation: Any = (0, 0, 0),
    material: Any = None,
    parent: Any = None,
    segments: int = 32,
    round: float = 0,
    rot: Any = None,
    axis: Any = None,
) -> Any:
    """Add a primitive of this full size around `at`, with scale 1. `rot` is in degrees, `rotation` in radians.

    With a parent, the place and the rotation are relative to that parent.
    """
    kind = _OTHER_NAMES.get(shape.lower(), shape.lower())
    if kind not in _SHAPES:
        raise ValueError(f"there is no shape {shape!r}: use {', '.join(_SHAPES)}")
    extent = triple(size, "size")
    if not isinstance(size, (int, float)) and len(size) == 2 and kind != "plane":
        raise ValueError(f"a {kind} has three sizes, not {size!r}: give (x, y, z) or one number")
    name = name or shape.title()
    if kind == "torus":
        thickness = extent.x / 5 if isinstance(size, (int, float)) else extent.z
        mesh = _torus(name, thickness, extent.x, extent.y, segments)
    else:
        mesh = _unit_shape(name, kind, segments)
        mesh.transform(Matrix.Diagonal((*extent, 1)))
    if round:
        with edited(mesh) as draft:
            round_edges(draft, round)
    if rot is None:
        rot = [math.degrees(angle) for angle in rotation]
    obj = finish(name, mesh, at, tilted(rot, axis), material, flats=bool(round), sharp_angle=_SHARP_ANGLE)
    if parent:
        _put_within(obj, an_object(parent))
    return obj


def _put_within(obj: Any, parent: Any) -> None:
    """Make the object's place and rotation count from a parent, and let a script read matrix_world at once."""
    location, rotation = obj.location.copy(), obj.rotation_euler.copy()
    obj.matrix_world = world(parent) @ obj.matrix_basis
    obj.parent = parent
    obj.location, obj.rotation_euler, obj.scale = location, rotation, (1, 1, 1)


def box(
    name: str,
    corner: Any,
    opposite: Any,
    round: float = 0,
    at: Any = (0, 0, 0),
    rot: Any = None,
    material: Any = None,
    parent: Any = None,
    axis: Any = None,
) -> Any:
    """A box between two opposite corners, with its origin in the middle."""
    corner, opposite = triple(corner, "a corner"), triple(opposite, "a corner")
    size = [abs(length) for length in opposite - corner]
    if not all(size):
        raise ValueError(f"the corners of {name!r} must differ in x, y and z: for a flat sheet, add a plane")
    middle = triple(at, "at") + (corner + opposite) / 2
    obj = add("cube", name, middle, size, material=material, round=round, rot=rot, axis=axis)
    if parent:
        reparent(obj, an_object(parent))
    return obj


def _unit_shape(name: str, kind: str, segments: int) -> Any:
    if kind == "sphere":  # Blender's own orders its faces anew each time, which a rebuild would take for a change
        angles = (math.pi * step / (segments // 2) for step in range(segments // 2 + 1))
        return turn(name, [(math.sin(angle) / 2, -math.cos(angle) / 2) for angle in angles], segments, closed=False)
    draft = new_draft()
    if kind == "cube":
        bmesh.ops.create_cube(draft, size=1, calc_uvs=True)
    elif kind == "plane":
        bmesh.ops.create_grid(draft, x_segments=1, y_segments=1, size=0.5, calc_uvs=True)
    else:
        top = 0.5 if kind == "cylinder" else 0
        bmesh.ops.create_cone(draft, cap_ends=True, segments=segments, radius1=0.5, radius2=top, depth=1, calc_uvs=True)
    return as_mesh(name, draft)


def _torus(name: str, thickness: float, width: float, depth: float, segments: int) -> Any:
    if not 0 < thickness < width / 2:
        raise ValueError("a torus's size is (width, width, thickness), and the thickness is under half the width")
    section = circle(thickness / 2, ((width - thickness) / 2, 0), max(12, segments // 2))
    mesh = turn(name, section, segments, closed=True)
    mesh.transform(Matrix.Diagonal((1, depth / width, 1, 1)))
    return mesh
