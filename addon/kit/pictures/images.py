"""An image of the file, or one on Blender's disk, as a PNG file."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
import imbuf

from ..base.borrow import Borrowed
from ..base.find import near
from ..worker.render import set_format


def as_png(borrowed: Borrowed, name: str, max_size: int) -> bytes:
    """With its unsaved paint. Blender saves a copy, so the image keeps its path and stays unsaved."""
    image = _find(borrowed, name)
    scene = bpy.context.scene
    settings: Any = borrowed.add(bpy.data.scenes, bpy.data.scenes.new("burin"))
    rendered = image.type in ("RENDER_RESULT", "COMPOSITING")
    settings.view_settings.view_transform = scene.view_settings.view_transform if rendered else "Standard"
    set_format(settings.render, "PNG")
    settings.render.image_settings.color_mode, settings.render.image_settings.compression = "RGBA", 0
    path = Path(borrowed.enter_context(tempfile.TemporaryDirectory()), "image.png")
    try:
        image.save_render(str(path), scene=settings)
    except RuntimeError:
        raise ValueError(f"the image {name!r} has no pixels: check its file, or render first") from None
    pixels: Any = imbuf.load(str(path))
    borrowed.callback(pixels.free)
    if (shrink := max_size / max(pixels.size)) < 1:
        pixels.resize(tuple(max(1, round(side * shrink)) for side in pixels.size), method="BILINEAR")
        imbuf.write(pixels, filepath=str(path))
    return path.read_bytes()


def _find(borrowed: Borrowed, name: str) -> Any:
    images = bpy.data.images
    if image := images.get(name) or images.get(name.removeprefix("image:")):
        return image
    path = Path(bpy.path.abspath(name)).expanduser()
    if not path.is_file():
        raise ValueError(f"there is no image or file {name!r} ({near(name, images.keys())}): check the name")
    return borrowed.add(images, images.load(str(path)))
