"""Pictures as the window would draw them."""

import struct
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from ...runtime.common.view import view3d
from ..base.borrow import Borrowed
from ..base.cameras import Eye, view_matrices

# Takes a point of view, or None for the scene's camera, and returns a PNG file.
Draw = Callable[[Eye | None], bytes]

# Shadows are drawn as a volume for each face, which takes seconds without a graphics card.
_MAX_SHADOW_FACES = 200_000


def shade(borrowed: Borrowed, settings: Any, shading: str) -> None:
    borrowed.set(settings, light="STUDIO", color_type="TEXTURE", show_xray=shading == "xray", show_object_outline=True)
    borrowed.set(settings, show_backface_culling=False, show_cavity=shading == "solid")
    borrowed.set(settings, show_shadows=shading == "solid" and _face_count() <= _MAX_SHADOW_FACES)
    if shading == "solid":
        borrowed.set(settings, shadow_intensity=0.4, cavity_type="BOTH")
        borrowed.set(settings, cavity_ridge_factor=0.5, cavity_valley_factor=1.5)
        borrowed.set(settings, curvature_ridge_factor=0.5, curvature_valley_factor=1.5)


def _face_count() -> int:
    objects: Any = bpy.context.evaluated_depsgraph_get().objects
    return sum(len(obj.data.polygons) for obj in objects if obj.type == "MESH")


def _draws_in_software() -> bool:
    import gpu

    return "llvmpipe" in gpu.platform.renderer_get()


def _smooth_edges_in_one_pass(borrowed: Borrowed) -> None:
    """By default Blender draws each picture eight times over, which without a graphics card takes a second."""
    preferences = bpy.context.preferences
    borrowed.callback(setattr, preferences, "is_dirty", preferences.is_dirty)
    borrowed.set(preferences.system, viewport_aa="FXAA")


def users_shading() -> str:
    """How to draw what the user sees. Cycles cannot draw offscreen, and without a graphics card EEVEE takes 20 s."""
    kind, engine = view3d()["area"].spaces.active.shading.type, bpy.context.scene.render.engine
    in_software = _draws_in_software()
    if kind == "RENDERED" and (in_software or not engine.startswith("BLENDER_")) and engine != "BLENDER_WORKBENCH":
        return "rendered"
    return "material" if kind == "MATERIAL" and in_software else "user"


def drawer(borrowed: Borrowed, size: tuple[int, int], shading: str, overlays: bool) -> Draw:
    """Draw as the 3D view would, but offscreen, so it does not matter what covers the window."""
    import gpu

    place, (width, height) = view3d(), size
    space = place["area"].spaces.active
    if shading != "user":
        borrowed.set(space.shading, type="SOLID")
        shade(borrowed, space.shading, shading)
    if _draws_in_software():
        _smooth_edges_in_one_pass(borrowed)
    if not overlays:
        borrowed.set(space.overlay, show_overlays=False)
    offscreen: Any = gpu.types.GPUOffScreen(width, height)  # type: ignore[call-arg]
    borrowed.callback(offscreen.free)

    def draw(eye: Eye | None) -> bytes:
        scene = bpy.context.scene
        viewing, projection = view_matrices(eye, size)
        offscreen.draw_view3d(
            scene, bpy.context.view_layer, space, place["region"], viewing, projection, do_color_management=True
        )
        pixels = offscreen.texture_color.read()
        pixels.dimensions = width * height * 4
        return _png(bytearray(pixels), width, height)

    return draw


def _png(pixels: bytearray, width: int, height: int) -> bytes:
    """From OpenGL's RGBA, bottom row first. Blender itself writes files only from an image in the user's data."""
    del pixels[3::4]
    row = 3 * width
    upright = b"".join(b"\0" + pixels[start : start + row] for start in range(len(pixels) - row, -1, -row))
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(upright, 1),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


def whole_window() -> bytes:
    if bpy.app.background:
        raise ValueError("this Blender has no window: use another view")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "window.png")
        bpy.ops.screen.screenshot(filepath=str(path))
        return path.read_bytes()
