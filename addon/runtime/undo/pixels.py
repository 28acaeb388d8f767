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
Fingerprint = tuple[tuple[int, tuple[int, ...], int], ...]
Buffers = dict[int, Any]


def _read_tiles(image: Any, buffers: Buffers) -> Iterator[tuple[int, pixels.Record, Any]]:
    for number in pixels.tile_numbers(image):
        with pixels.showing(image, number):
            shape, values = pixels.describe(image), pixels.read(image, buffers)
        yield number, shape, values


def _fingerprint(image: Any, buffers: Buffers) -> Fingerprint:
    tiles = _read_tiles(image, buffers)
    return tuple((number, (*shape["size"], shape["float"]), zlib.crc32(values)) for number, shape, values in tiles)


class PixelStore:
    def __init__(self) -> None:
        # For each file, the copy that needs it, and its size.
        self.files: dict[str, tuple[weakref.ref[object], int]] = {}
        self._copies: weakref.WeakValueDictionary[object, UnsavedPixels] = weakref.WeakValueDictionary()

    def copy_of(self, image: Any, fingerprint: Fingerprint, buffers: Buffers) -> "UnsavedPixels":
        """All calls and steps share one copy for as long as the pixels stay the same."""
        copy = self._copies.get((uid(image), fingerprint)) or UnsavedPixels(image, self, fingerprint, buffers)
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
        image.reload()


class UnsavedPixels:
    def __init__(self, image: Any, store: PixelStore, fingerprint: Fingerprint, buffers: Buffers) -> None:
        self.fingerprint = fingerprint
        self._tiles = [
            (number, shape, store.write(self, memoryview(pixels.encode(values, shape["float"]))))
            for number, shape, values in _read_tiles(image, buffers)
        ]

    def put_back(self, image: Any) -> None:
        wanted, found = self._tiles[0][1], pixels.describe(image)
        if (found["float"], found["alpha"]) != (wanted["float"], wanted["alpha"]):  # the buffer is another file's
            image.reload()
        if not image.size[0]:  # its file has gone, and with it the buffer to write into
            image.source, image.use_generated_float = "GENERATED", wanted["float"]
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
        self._buffers: Buffers = {}
        # None where no copy could be made.
        self._before: dict[int, Pixels | None] = {}
        self.names: dict[int, str] = {}
        # Saving or packing clears Blender's own mark, but undo may take the new file or the packed data away.
        self._were_unsaved: set[int] = set()

    def note_if_unsaved(self, image: Any) -> None:
        if image.is_dirty:
            self._were_unsaved.add(uid(image))

    def needs_copy(self, image: Any) -> bool:
        return uid(image) not in self._before and image.source != "VIEWER"

    def keep(self, image: Any) -> bool:
        """Return False if the image has unsaved pixels that cannot be kept."""
        key = uid(image)
        self.names[key] = image.name
        try:
            self._before[key] = self._now(image, None, was_unsaved=False)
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
        were_unsaved = self._were_unsaved - added
        images = {uid(image): image for image in bpy.data.images if image.source != "VIEWER"}
        for key in self._before.keys() | (added & images.keys()):
            before = self._before.get(key, SavedPixels())
            try:
                after: Pixels | None = self._now(images.get(key), before, key in were_unsaved)
            except _CANNOT_COPY:
                after = None
            if not (isinstance(before, SavedPixels) and isinstance(after, SavedPixels)):
                yield key, before, after

    def _now(self, image: Any, before: Pixels | None, was_unsaved: bool) -> Pixels:
        if not image or not (image.is_dirty or (was_unsaved and image.has_data)):
            return SavedPixels()
        fingerprint = _fingerprint(image, self._buffers)
        if before and before.fingerprint == fingerprint:
            return before
        return self._store.copy_of(image, fingerprint, self._buffers)
