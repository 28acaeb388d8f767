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

from .datablocks import uid

MAX_KEPT_BYTES = 8 << 30


class PixelStore:
    def __init__(self) -> None:
        # For each file, the copy that needs it, and its size.
        self._files: dict[str, tuple[weakref.ref[object], int]] = {}

    def write(self, copy: object, data: Any) -> str:
        self.sweep()
        if sum(size for _, size in self._files.values()) + data.nbytes > MAX_KEPT_BYTES:
            raise OSError("the copies of pixels are at their limit")
        handle, path = tempfile.mkstemp(prefix="burin-pixels-", dir=bpy.app.tempdir)
        self._files[path] = weakref.ref(copy), data.nbytes
        with open(handle, "wb") as file:
            file.write(data)
        return path

    def sweep(self) -> None:
        """Remove the files of copies to which no call and no undo step refers any more."""
        for path in [path for path, (copy, _) in self._files.items() if copy() is None]:
            del self._files[path]
            Path(path).unlink(missing_ok=True)


class SavedPixels:
    """The pixels that an image's file, packed data or generator gives."""

    fingerprint = None

    def put_back(self, image: Any) -> None:
        if image.is_dirty:
            image.reload()


class UnsavedPixels:
    def __init__(self, image: Any) -> None:
        import numpy

        if image.source == "TILED" and len(image.tiles) > 1:
            raise ValueError("Python can read only the first tile")
        self._size, self._is_float = tuple(image.size), image.is_float
        values: Any = numpy.empty(len(image.pixels), numpy.float32)
        image.pixels.foreach_get(values)
        if not self._is_float:  # a quarter of the size, and nothing is lost
            values *= 255
            values = numpy.rint(values, out=values).astype(numpy.uint8)
        self._values: Any = values
        self._path = ""
        self.fingerprint = self._size, zlib.crc32(values.data)

    def store_in(self, store: PixelStore) -> "UnsavedPixels":
        values, self._values = self._values, None
        self._path = store.write(self, values.data)
        return self

    def put_back(self, image: Any) -> None:
        import numpy

        values: Any = numpy.fromfile(self._path, numpy.float32 if self._is_float else numpy.uint8)
        if image.is_float != self._is_float:
            image.reload()
        if not image.size[0]:  # its file has gone, and with it the buffer to write into
            image.source, image.use_generated_float = "GENERATED", self._is_float
        if tuple(image.size) != self._size:
            image.scale(*self._size)
        image.pixels.foreach_set(values if self._is_float else values / numpy.float32(255))
        image.update()


Pixels = SavedPixels | UnsavedPixels
_CANNOT_COPY = (ImportError, MemoryError, OSError, ValueError)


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
            self._before[key] = UnsavedPixels(image).store_in(self._store) if image.is_dirty else SavedPixels()
        except _CANNOT_COPY:
            self._before[key] = None
        return self._before[key] is not None

    def changes(self, added: set[int]) -> Iterator[tuple[int, Pixels | None, Pixels | None]]:
        """Yield the uid and the pixels before and after, of each image whose pixels may differ."""
        if not self._before and not added:
            return
        images = {uid(image): image for image in bpy.data.images if image.source != "VIEWER"}
        for key in self._before.keys() | (added & images.keys()):
            before, image = self._before.get(key, SavedPixels()), images.get(key)
            after: Pixels | None = SavedPixels()
            try:
                if image and (image.is_dirty or (isinstance(before, UnsavedPixels) and image.has_data)):
                    unsaved = UnsavedPixels(image)
                    if before and unsaved.fingerprint == before.fingerprint:
                        continue
                    after = unsaved.store_in(self._store) if image.is_dirty else after
            except _CANNOT_COPY:
                after = None
            if not (isinstance(before, SavedPixels) and isinstance(after, SavedPixels)):
                yield key, before, after
