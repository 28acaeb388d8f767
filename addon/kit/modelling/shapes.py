"""Making, placing and animating objects: what scripts write at length and get wrong between versions."""

from collections.abc import Sequence
from typing import Any

import bmesh
import bpy
from mathutils import Matrix, Vector

from ..base.find import an_object
from ..base.measure import bounds, subjects

Triple = Sequence[float]

_SHAPES: dict[str, Any] = {
    "cube": lambda mesh, _: bmesh.ops.create_cube(mesh, size=1, calc_uvs=True),
    "plane": lambda mesh, _: bmesh.ops.create_grid(mesh, x_segments=1, y_segments=1, size=0.5, calc_uvs=True),
    "sphere": lambda mesh, n: bmesh.ops.create_uvsphere(
        mesh, u_segments=n, v_segments=n // 2, radius=0.5, calc_uvs=True
    ),
    "cylinder": lambda mesh, n: _cone(mesh, n, 0.5),
    "cone": lambda mesh, n: _cone(mesh, n, 0),
}
_SHARP_ANGLE = 0.7


def _cone(mesh: Any, segments: int, top: float) -> None:
    bmesh.ops.create_cone(mesh, cap_ends=True, segments=segments, radius1=0.5, radius2=top, depth=1, calc_uvs=True)


def add(
    shape: str,
    name: str = "",
    at: Triple = (0, 0, 0),
    size: float | Triple = 1.0,
    rotation: Triple = (0, 0, 0),
    material: Any = None,
    parent: Any = None,
    segments: int = 32,
) -> Any:
    """Add a primitive of this full size around `at`, with scale 1. Unlike an operator, it updates nothing else."""
    if shape.lower() not in _SHAPES:
        raise ValueError(f"there is no shape {shape!r}: use {', '.join(_SHAPES)}")
    draft: Any = bmesh.new()
    draft.loops.layers.uv.new("UVMap")
    _SHAPES[shape.lower()](draft, segments)
    if shape.lower() not in ("cube", "plane"):
        for face in draft.faces:
            face.smooth = len(face.verts) <= 4
        for edge in draft.edges:
            edge.smooth = edge.calc_face_angle(0) < _SHARP_ANGLE
    draft.transform(Matrix.Diagonal((*([size] * 3 if isinstance(size, (int, float)) else size), 1)))
    mesh: Any = bpy.data.meshes.new(name or shape.title())
    draft.to_mesh(mesh)
    draft.free()
    if bpy.app.version < (4, 1):
        mesh.use_auto_smooth, mesh.auto_smooth_angle = True, _SHARP_ANGLE
    if material:
        mesh.materials.append(bpy.data.materials[material] if isinstance(material, str) else material)
    obj: Any = bpy.data.objects.new(name or shape.title(), mesh)
    obj.location, obj.rotation_euler, obj.parent = at, rotation, parent and an_object(parent)
    bpy.context.collection.objects.link(obj)
    return obj


def aim(obj: Any, target: Any) -> None:
    """Turn an object's -Z, along which cameras and lights shine, to a point or to another object's centre."""
    obj = an_object(obj)
    if isinstance(target, (str, bpy.types.Object)):
        low, high = bounds(*subjects([an_object(target)]))
        target = (low + high) / 2
    bpy.context.view_layer.update()
    position, _, scale = obj.matrix_world.decompose()
    turned = Matrix.LocRotScale(position, (Vector(target) - position).to_track_quat("-Z", "Y"), scale)
    _place(obj, turned, keep=("location", "scale"))


def rest(obj: Any, on: Any = 0.0) -> None:
    """Move an object up or down until it stands on another, or at a height."""
    obj = an_object(obj)
    low, high = bounds(*subjects([obj]))
    level = on if isinstance(on, (int, float)) else _surface_under(an_object(on), low, high)
    moved = Matrix.Translation((0, 0, level - low.z)) @ obj.matrix_world
    _place(obj, moved, keep=("rotation_euler", "rotation_quaternion", "scale"))


def _place(obj: Any, matrix: Any, keep: tuple[str, ...]) -> None:
    """Setting a matrix rewrites the whole transform: it rounds the scale, and turns 360° into 0°."""
    kept = {name: getattr(obj, name)[:] for name in keep}
    obj.matrix_world = matrix
    for name, value in kept.items():
        setattr(obj, name, value)


def _surface_under(support: Any, low: Any, high: Any) -> float:
    """The highest point of the support within a footprint, or its top if it lies elsewhere."""
    top = bounds(support)[1].z
    inward = support.matrix_world.inverted_safe()
    heights = []
    for u in range(9) if support.type == "MESH" else ():
        for v in range(9):
            start = Vector((low.x + (high.x - low.x) * u / 8, low.y + (high.y - low.y) * v / 8, top + 1))
            hit, where, _, _ = support.ray_cast(inward @ start, inward.to_3x3() @ Vector((0, 0, -1)))
            heights += [(support.matrix_world @ where).z] * hit
    return float(max(heights, default=top))
