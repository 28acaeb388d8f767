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
from ..base.cameras import Eye

# Takes a point of view, or None for the scene's camera, and returns a PNG file.
Draw = Callable[[Eye | None], bytes]


def shade(borrowed: Borrowed, settings: Any, shading: str) -> None:
    borrowed.set(settings, light="STUDIO", color_type="TEXTURE", show_xray=shading == "xray", show_object_outline=True)


def drawer(borrowed: Borrowed, size: tuple[int, int], shading: str, view: str) -> Draw:
    """Draw as the 3D view would, but offscreen, so it does not matter what covers the window."""
    import gpu

    place, (width, height) = view3d(), size
    space = place["area"].spaces.active
    borrowed.set(space.shading, type="SOLID")
    shade(borrowed, space.shading, shading)
    borrowed.set(space.overlay, show_overlays=view == "viewport", show_outline_selected=False)
    offscreen: Any = gpu.types.GPUOffScreen(width, height)  # type: ignore[call-arg]
    borrowed.callback(offscreen.free)

    def draw(eye: Eye | None) -> bytes:
        scene, depsgraph = bpy.context.scene, bpy.context.evaluated_depsgraph_get()
        if eye:
            matrix, projection = eye.matrix, eye.projection(width, height)
        else:
            camera = scene.camera.evaluated_get(depsgraph)
            matrix, projection = camera.matrix_world, camera.calc_matrix_camera(depsgraph, x=width, y=height)
        viewing = matrix.normalized().inverted()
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
