"""Reading an image's pixels, tile by tile, in a form that is small on disk."""

import contextlib
import functools
import importlib.util
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Record = dict[str, Any]

_LAST_TILE = 2000
_DEPTHS_WITHOUT_ALPHA = {False: (8, 24), True: (32, 96)}


@functools.cache
def _numpy() -> Any:
    """Imported late, since it is slow to load. Some distributions leave it out; bytes are then kept as floats."""
    return importlib.import_module("numpy") if importlib.util.find_spec("numpy") else None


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
    count, numpy = len(image.pixels), _numpy()
    if count not in buffers:
        buffers.clear()
        buffers[count] = numpy.empty(count, "f") if numpy else array("f", bytes(4 * count))
    image.pixels.foreach_get(buffers[count])
    return buffers[count]


def encode(values: Any, is_float: bool) -> Any:
    """A value takes four bytes, or one where that loses nothing. May overwrite the values."""
    numpy = _numpy()
    if is_float or not numpy:
        return values
    values *= 255
    return numpy.rint(values, out=values).astype("B")


def decode(path: Path, tile: Record, channels: int) -> Any:
    data, stored, numpy = path.read_bytes(), tile["channels"], _numpy()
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
