"""The view in which a stroke was drawn. A stroke floats on a plane that faces it, and means nothing without it."""

from typing import Any

import bpy
from mathutils import Vector

from ..common.link import Message

# How far a stroke may leave a plane, as a share of its size, and still count as drawn on it.
_FLAT = 0.002


def viewpoint(points: list[Any]) -> Message | None:
    """The eye, the direction and the kind of projection. None if Blender has no 3D view."""
    offsets = [point - points[0] for point in points]
    longest = max(offsets, key=lambda offset: offset.length)
    tolerance = _FLAT * longest.length + 1e-5

    def is_flat(normal: Any, some: list[Any]) -> bool:
        return all(abs(offset.dot(normal)) <= tolerance for offset in some)

    views = _views()
    for space, region in views:
        eye, forward = _eye(space, region)
        if is_flat(forward, offsets):
            return _describe(space, region, eye, forward)
    if not views:
        return None
    space, region = views[0]
    eye, forward = _eye(space, region)
    across = max((longest.cross(offset) for offset in offsets), key=lambda product: product.length)
    normal = across.normalized()
    is_line = across.length <= 10 * tolerance * longest.length
    if not is_line and is_flat(normal, [*offsets, bpy.context.scene.cursor.location - points[0]]):
        # The user orbited before the stroke was noticed. Its plane still tells from where it was drawn.
        forward = normal if normal.dot(forward) > 0 else -normal
        eye = region.view_location - forward * region.view_distance
    return _describe(space, region, eye, forward)


def _views() -> list[tuple[Any, Any]]:
    """Every 3D view, the largest first."""
    windows = bpy.context.window_manager.windows
    areas = [area for window in windows for area in window.screen.areas if area.type == "VIEW_3D"]
    spaces: list[Any] = [area.spaces.active for area in sorted(areas, key=lambda area: -area.width * area.height)]
    return [(space, region) for space in spaces for region in space.region_quadviews or [space.region_3d]]


def _eye(space: Any, region: Any) -> tuple[Any, Any]:
    """The view's own matrix is up to date only once the view has been drawn."""
    if camera := _camera(space, region):
        return camera.matrix_world.translation, camera.matrix_world.to_quaternion() @ Vector((0, 0, -1))
    forward = region.view_rotation.normalized() @ Vector((0, 0, -1))
    return region.view_location - forward * region.view_distance, forward


def _camera(space: Any, region: Any) -> Any:
    own = space.camera if space.use_local_camera else None
    return (own or bpy.context.scene.camera) if region.view_perspective == "CAMERA" else None


def _describe(space: Any, region: Any, eye: Any, forward: Any) -> Message:
    camera = _camera(space, region)
    projection = getattr(camera.data, "type", "PERSP") if camera else region.view_perspective
    if region.view_perspective == "ORTHO":
        eye = eye - forward * space.clip_end / 2  # such a view also shows what is behind its eye
    return {"eye": eye[:], "forward": forward[:], "perspective": projection != "ORTHO"}
