"""Unsaved pixels, which no .blend file holds: reading them from an image, and putting them into its copy.

Another Blender imports this too, so it uses nothing of the add-on.
"""

import contextlib
import importlib.util
import tempfile
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

# Some distributions leave it out. Bytes are then kept as floats.
numpy: Any = importlib.import_module("numpy") if importlib.util.find_spec("numpy") else None

Record = dict[str, Any]

_LAST_TILE = 2000
_DEPTHS_WITHOUT_ALPHA = {False: (8, 24), True: (32, 96)}


def unsaved_images() -> list[Any]:
    stills = (image for image in bpy.data.images if image.source in ("FILE", "GENERATED", "TILED"))
    return [image for image in stills if image.is_dirty and image.type in ("IMAGE", "UV_TEST")]


def tile_numbers(image: Any) -> list[int]:
    return [tile.number for tile in image.tiles] if image.source == "TILED" else [1001]


@contextlib.contextmanager
def showing(image: Any, number: int) -> Iterator[None]:
    """Python reaches only an image's first tile, so those before the wanted one get later numbers for a while."""
    taken = tile_numbers(image)
    free = (spare for spare in range(_LAST_TILE, number, -1) if spare not in taken)
    with contextlib.ExitStack() as stack:
        for earlier in taken[: taken.index(number)]:
            spare = next(free, None)
            if spare is None:
                raise ValueError(f"the tiles of {image.name} cannot be read: save that image first")
            _renumber(image, earlier, spare)
            stack.callback(_renumber, image, spare, earlier)
        yield


def _renumber(image: Any, old: int, new: int) -> None:
    next(tile for tile in image.tiles if tile.number == old).number = new


def describe(image: Any) -> Record:
    """The shape of the tile that is showing."""
    has_alpha = image.depth not in _DEPTHS_WITHOUT_ALPHA[image.is_float]
    return {"size": list(image.size), "channels": image.channels, "float": image.is_float, "alpha": has_alpha}


def read(image: Any, buffers: dict[int, Any]) -> Any:
    """The tile that is showing, in a buffer that the next read reuses: fresh memory costs more than the reading."""
    count = len(image.pixels)
    if count not in buffers:
        buffers.clear()
        buffers[count] = numpy.empty(count, "f") if numpy else array("f", bytes(4 * count))
    image.pixels.foreach_get(buffers[count])
    return buffers[count]


def encode(values: Any, is_float: bool) -> Any:
    """A value takes four bytes, or one where that loses nothing. May overwrite the values."""
    if is_float or not numpy:
        return values
    values *= 255
    return numpy.rint(values, out=values).astype("B")


def _decode(path: Path, tile: Record, channels: int) -> Any:
    data, stored = path.read_bytes(), tile["channels"]
    area = tile["size"][0] * tile["size"][1]
    if len(data) == area * stored:
        data = (numpy.frombuffer(data, "B") / numpy.float32(255)).tobytes() if numpy else _widen(data)
    values = array("f", data)
    if stored == channels:
        return values
    spread = array("f", [1]) * (area * channels)
    for channel in range(min(channels, 3)):
        spread[channel::channels] = values[min(channel, stored - 1) :: stored]
    return spread


def _widen(data: bytes) -> bytes:
    return array("f", (byte / 255 for byte in data)).tobytes()


def put_back(record: Record, pieces: Path) -> None:
    """Make the copy's image as the user's is, unsaved. Engines treat a packed image differently."""
    image: Any = bpy.data.images[record["name"], record["library"]]
    for tile in record["tiles"]:
        with showing(image, tile["number"]):
            fits = image.size[0] and image.is_float == tile["float"]
            if fits:
                if list(image.size) != tile["size"]:
                    image.scale(*tile["size"])
                image.pixels.foreach_set(_decode(pieces / tile["piece"], tile, image.channels))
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
            image.pixels.foreach_set(_decode(pieces / tile["piece"], tile, image.channels))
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
