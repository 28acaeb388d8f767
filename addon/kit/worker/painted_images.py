"""Unsaved pixels, which no .blend file holds: putting them into an image's copy."""

import tempfile
from pathlib import Path
from typing import Any

import bpy

from ...runtime.common.pixels import Record, decode, showing, tile_numbers


def unsaved_images() -> list[Any]:
    stills = (image for image in bpy.data.images if image.source in ("FILE", "GENERATED", "TILED"))
    return [image for image in stills if image.is_dirty and image.type in ("IMAGE", "UV_TEST")]


def put_back(record: Record, pieces: Path) -> None:
    """Make the copy's image as the user's is, unsaved. Engines treat a packed image differently."""
    image: Any = bpy.data.images[record["name"], record["library"]]
    for tile in record["tiles"]:
        with showing(image, tile["number"]):
            fits = image.size[0] and image.is_float == tile["float"]
            if fits:
                if list(image.size) != tile["size"]:
                    image.scale(*tile["size"])
                image.pixels.foreach_set(decode(pieces / tile["piece"], tile, image.channels))
        if not fits:
            pack(record, pieces)
            return


def pack(record: Record, pieces: Path) -> None:
    """Store the pixels inside the .blend file. The image's own file is neither read nor written."""
    image: Any = bpy.data.images[record["name"], record["library"]]
    if image.library:
        image = image.make_local()
    was_tiled, path, space = image.source == "TILED", image.filepath_raw, image.colorspace_settings.name
    if any(tile["float"] for tile in record["tiles"]) and not image.colorspace_settings.is_data:
        # Floats are linear and premultiplied in memory, and are packed as they are.
        space = _linear_space()
        image.alpha_mode = "PREMUL" if image.alpha_mode == "STRAIGHT" else image.alpha_mode
    # Only a tile can be given a new buffer of any size and depth.
    image.source = "TILED"
    image.colorspace_settings.name = space
    for tile in record["tiles"]:
        image.tiles.active_index = tile_numbers(image).index(tile["number"]) if was_tiled else 0
        with bpy.context.temp_override(edit_image=image):
            width, height = tile["size"]
            bpy.ops.image.tile_fill(width=width, height=height, float=tile["float"], alpha=tile["alpha"])
        with showing(image, image.tiles.active.number):
            image.pixels.foreach_set(decode(pieces / tile["piece"], tile, image.channels))
    image.pack()
    if was_tiled and not hasattr(image.tiles[0], "is_generated_tile"):
        # Old versions would generate the packed tiles afresh, unless they have once been saved.
        with tempfile.TemporaryDirectory(dir=bpy.app.tempdir) as folder:
            image.save_render(str(Path(folder, "tile.<UDIM>.png")))
    if not was_tiled:
        image.source, image.packed_files[0].filepath = "FILE", path
    image.filepath_raw = path
    if image.colorspace_settings.name != space:
        image.colorspace_settings.name = space


def _linear_space() -> str:
    sample: Any = bpy.data.images.new("burin", 1, 1, float_buffer=True)
    name = str(sample.colorspace_settings.name)
    bpy.data.images.remove(sample)
    return name
