"""Keeping unsaved pixels, which Blender's undo does not hold, so that rollback, undo and redo can put them back.

Copies lie in Blender's temporary folder, so memory holds one image at a time. A saved image needs none.
"""

import tempfile
import weakref
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ..common import pixels
from ..common.datablocks import uid

MAX_KEPT_BYTES = 8 << 30
# The number, shape and checksum of each tile.
Fingerprint = tuple[tuple[int, str, int], ...]


def _read_tiles(image: Any) -> Iterator[tuple[int, pixels.Record, Any]]:
    for number in pixels.tile_numbers(image):
        with pixels.showing(image, number):
            shape, data = pixels.describe(image), pixels.encode(pixels.read(image, {}), image.is_float)
        yield number, shape, data


def _fingerprint(image: Any) -> Fingerprint:
    return tuple(
        (number, f"{shape['size']} {shape['float']}", zlib.crc32(data)) for number, shape, data in _read_tiles(image)
    )


class PixelStore:
    def __init__(self) -> None:
        # For each file, the copy that needs it, and its size.
        self.files: dict[str, tuple[weakref.ref[object], int]] = {}
        self._copies: weakref.WeakValueDictionary[object, UnsavedPixels] = weakref.WeakValueDictionary()

    def copy_of(self, image: Any, fingerprint: Fingerprint) -> "UnsavedPixels":
        """All calls and steps share one copy for as long as the pixels stay the same."""
        copy = self._copies.get((uid(image), fingerprint)) or UnsavedPixels(image, self, fingerprint)
        self._copies[uid(image), fingerprint] = copy
        return copy

    def write(self, copy: object, data: Any) -> str:
        self.sweep()
        if sum(size for _, size in self.files.values()) + data.nbytes > MAX_KEPT_BYTES:
            raise OSError("the copies of pixels are at their limit")
        handle, path = tempfile.mkstemp(prefix="burin-pixels-", dir=bpy.app.tempdir)
        self.files[path] = weakref.ref(copy), data.nbytes
        with open(handle, "wb") as file:
            file.write(data)
        return path

    def sweep(self) -> None:
        """Remove the files of copies to which no call and no undo step refers any more."""
        for path in [path for path, (copy, _) in self.files.items() if copy() is None]:
            del self.files[path]
            Path(path).unlink(missing_ok=True)


class SavedPixels:
    """The pixels that an image's file, packed data or generator gives."""

    fingerprint = None

    def put_back(self, image: Any) -> None:
        if image.is_dirty:
            image.reload()


class UnsavedPixels:
    def __init__(self, image: Any, store: PixelStore, fingerprint: Fingerprint) -> None:
        self.fingerprint = fingerprint
        self._tiles = [
            (number, shape, store.write(self, memoryview(data))) for number, shape, data in _read_tiles(image)
        ]

    def put_back(self, image: Any) -> None:
        if image.is_float != self._tiles[0][1]["float"]:
            image.reload()
        if not image.size[0]:  # its file has gone, and with it the buffer to write into
            image.source, image.use_generated_float = "GENERATED", self._tiles[0][1]["float"]
        for number, shape, path in self._tiles:
            if number in pixels.tile_numbers(image):
                with pixels.showing(image, number):
                    if list(image.size) != shape["size"]:
                        image.scale(*shape["size"])
                    image.pixels.foreach_set(pixels.decode(Path(path), shape, image.channels))
        image.update()


Pixels = SavedPixels | UnsavedPixels
_CANNOT_COPY = (MemoryError, OSError, ValueError)


class PixelCopies:
    """The pixels from before one call, of the images that it may change."""

    def __init__(self, store: PixelStore) -> None:
        self._store = store
        # None where no copy could be made.
        self._before: dict[int, Pixels | None] = {}
        self.names: dict[int, str] = {}

    def needs_copy(self, image: Any) -> bool:
        return uid(image) not in self._before and image.source != "VIEWER"

    def keep(self, image: Any) -> bool:
        """Return False if the image has unsaved pixels that cannot be kept."""
        key = uid(image)
        self.names[key] = image.name
        try:
            self._before[key] = self._store.copy_of(image, _fingerprint(image)) if image.is_dirty else SavedPixels()
        except _CANNOT_COPY:
            self._before[key] = None
        return self._before[key] is not None

    def changes(self, added: set[int]) -> Iterator[tuple[int, Pixels | None, Pixels | None]]:
        """Yield the uid and the pixels before and after, of each image that has or had unsaved ones.

        Where they are the same, so is the copy. It is still needed: Blender's undo drops the pixels of an image whose
        path was remapped, and leaves an image that was packed or saved elsewhere marked as saved.
        """
        if not self._before and not added:
            return
        images = {uid(image): image for image in bpy.data.images if image.source != "VIEWER"}
        for key in self._before.keys() | (added & images.keys()):
            before = self._before.get(key, SavedPixels())
            try:
                after: Pixels | None = self._now(images.get(key), before)
            except _CANNOT_COPY:
                after = None
            if not (isinstance(before, SavedPixels) and isinstance(after, SavedPixels)):
                yield key, before, after

    def _now(self, image: Any, before: Pixels | None) -> Pixels:
        if not image or not (image.is_dirty or (isinstance(before, UnsavedPixels) and image.has_data)):
            return SavedPixels()
        fingerprint = _fingerprint(image)
        if before and before.fingerprint == fingerprint:
            return before
        return self._store.copy_of(image, fingerprint) if image.is_dirty else SavedPixels()
