"""Points of view, as plain values that both the viewport and a render can use."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import bpy
from mathutils import Matrix, Vector

from ...runtime.common.view import view3d
from .measure import Box

THREE_QUARTER = Vector((0.6, -0.75, 0.42))
_SENSOR = 36.0
_MARGIN = 1.12


class Eye(NamedTuple):
    """Sizes refer to the picture's longer side."""

    matrix: Any
    lens: float = 50.0
    ortho_scale: float = 0.0
    near: float = 0.01
    far: float = 1000.0

    def projection(self, width: int, height: int) -> Any:
        x, y = max(width, height) / width, max(width, height) / height
        depth, total = self.far - self.near, self.far + self.near
        if self.ortho_scale:
            k = 2 / self.ortho_scale
            return Matrix([(k * x, 0, 0, 0), (0, k * y, 0, 0), (0, 0, -2 / depth, -total / depth), (0, 0, 0, 1)])
        k, shift = 2 * self.lens / _SENSOR, -2 * self.far * self.near / depth
        return Matrix([(k * x, 0, 0, 0), (0, k * y, 0, 0), (0, 0, -total / depth, shift), (0, 0, -1, 0)])

    def apply(self, camera: Any) -> None:
        camera.matrix_world = self.matrix
        data = camera.data
        data.type = "ORTHO" if self.ortho_scale else "PERSP"
        data.lens, data.ortho_scale, data.clip_start, data.clip_end = self.lens, self.ortho_scale, self.near, self.far


def corners(box: Box) -> list[Any]:
    low, high = box
    return [Vector((x, y, z)) for x in (low.x, high.x) for y in (low.y, high.y) for z in (low.z, high.z)]


def framing(
    box: Box, direction: Any, aspect: float, orthographic: bool = False, lens: float = 50.0, distance: float = 0.0
) -> Eye:
    """Look at the box from this direction, and from this distance or else just far enough to see it whole."""
    centre, radius = (box[0] + box[1]) / 2, max((box[1] - box[0]).length / 2, 1e-4)
    turn = _looking_from(Vector(direction).normalized())
    points = [turn.transposed() @ (corner - centre) for corner in corners(box)]
    reaches = [_MARGIN * max(abs(p.x) / min(1, aspect), abs(p.y) * max(1, aspect), 1e-4) for p in points]
    width = 0.0
    if orthographic:
        width = distance * _SENSOR / lens or 2 * max(reaches)  # as wide as the lens would see from that distance
        distance = 1.5 * radius
    elif not distance:
        distance = max(p.z + reach * 2 * lens / _SENSOR for p, reach in zip(points, reaches, strict=True))
    matrix = Matrix.Translation(centre + turn.col[2] * distance) @ turn.to_4x4()
    return Eye(matrix, lens, width, distance / 100, max(distance, radius) * 100)


def _looking_from(direction: Any) -> Any:
    """The rotation that keeps Z up. From straight above or below, X points right, as in Blender's own views."""
    right: Any = Vector((0, 0, 1)).cross(direction)
    right = right.normalized() if right.length > 1e-4 else Vector((1, 0, 0))
    return Matrix([right, direction.cross(right), direction]).transposed()


def view_matrices(eye: Eye | None, size: tuple[int, int]) -> tuple[Any, Any]:
    """From the world to the view, and from there to the picture. Without an eye, those of the scene's camera."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    if eye:
        return eye.matrix.normalized().inverted(), eye.projection(*size)
    camera = bpy.context.scene.camera.evaluated_get(depsgraph)
    projection = camera.calc_matrix_camera(depsgraph, x=size[0], y=size[1])
    return camera.matrix_world.normalized().inverted_safe(), projection


def users_eye() -> Eye | None:
    """The user's own view. None if they look through the camera."""
    space = view3d()["area"].spaces.active
    view = space.region_3d
    if view.view_perspective == "CAMERA" and bpy.context.scene.camera:
        return None
    matrix = view.view_matrix.inverted()
    lens = space.lens / 2  # the viewport's sensor is twice a camera's
    if view.view_perspective == "ORTHO":
        scale = view.view_distance * _SENSOR / lens
        matrix = matrix @ Matrix.Translation((0, 0, math.sqrt(space.clip_end) * 10))
        return Eye(matrix, lens, scale, space.clip_start, space.clip_end)
    return Eye(matrix, lens, 0.0, space.clip_start, space.clip_end)


def in_frame() -> Callable[[Any], tuple[float, float, float]]:
    """A function that gives a point's place in the camera's frame, from 0 to 1 across and up, and its depth."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    camera = bpy.context.scene.camera.evaluated_get(depsgraph)
    viewing = camera.matrix_world.normalized().inverted_safe()
    projection = camera.calc_matrix_camera(depsgraph, x=1, y=1, scale_x=frame_aspect())

    def place(point: Any) -> tuple[float, float, float]:
        local = viewing @ point
        x, y, _, w = projection @ local.to_4d()
        return (0.5 + x / w / 2, 0.5 + y / w / 2, -local.z) if w else (0.5, 0.5, 0.0)

    return place


def frame_aspect() -> float:
    render = bpy.context.scene.render
    return float(render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y))
