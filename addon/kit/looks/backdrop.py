"""A photographer's seamless backdrop: a floor that curves up into a wall."""

import math
from typing import Any

import bpy
from mathutils import Matrix

from ..base.measure import BACKDROP, Box
from ..trees.nodes import connect, principled
from .presets import colour

_GREY = (0.45, 0.45, 0.46)
_CURVE_STEPS = 16
# In radii of the subject. The wall stands behind the lamps.
_FLOOR_BEHIND, _CURVE_RADIUS = 2.5, 3.5


def existing() -> list[Any]:
    return [obj for obj in bpy.context.scene.objects if obj.get(BACKDROP)]


def remove() -> None:
    old = existing()
    bpy.data.batch_remove(old + [obj.data for obj in old if obj.data.users == 1])


def build(box: Box, towards: Any, tint: Any) -> Any:
    """Under and behind the box, for a camera that is this far from its centre. It replaces the previous one."""
    paper = next((obj.active_material for obj in existing()), None)
    remove()
    centre, radius = (box[0] + box[1]) / 2, max((box[1] - box[0]).length / 2, 1e-3)
    start, curve = _FLOOR_BEHIND * radius, _CURVE_RADIUS * radius
    reach = 1.5 * (towards.length + start + curve)
    angles = (math.pi / 2 * step / _CURVE_STEPS for step in range(_CURVE_STEPS + 1))
    bend = [(start + curve * math.sin(angle), curve * (1 - math.cos(angle))) for angle in angles]
    # The points next to the bend keep smooth shading from bending the floor and the wall.
    profile = [(-reach, 0), (start * 0.9, 0), *bend, (start + curve, curve * 1.1), (start + curve, reach)]
    mesh = bpy.data.meshes.new("Backdrop")
    quads = [(2 * row, 2 * row + 1, 2 * row + 3, 2 * row + 2) for row in range(len(profile) - 1)]
    mesh.from_pydata([(x, y, z) for y, z in profile for x in (-reach, reach)], [], quads)
    mesh.polygons.foreach_set("use_smooth", [True] * len(quads))
    mesh.materials.append(paper if paper and tint is None else _paper(_GREY if tint is None else colour(tint)))
    obj = bpy.data.objects.new("Backdrop", mesh)
    obj[BACKDROP] = True
    turn = Matrix.Rotation(math.atan2(towards.y, towards.x) + math.pi / 2, 4, "Z")
    obj.matrix_world = Matrix.Translation((centre.x, centre.y, box[0].z - radius * 1e-4)) @ turn
    return obj


def _paper(shade: tuple[float, ...]) -> Any:
    paper: Any = bpy.data.materials.new("Backdrop")
    connect(principled(paper), {"Base Color": shade, "Roughness": 0.9, "Specular": 0.1})
    paper.diffuse_color = (*shade, 1)
    return paper
