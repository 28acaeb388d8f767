"""The parts of a scene that lie outside its .blend file, kept as pieces that copies share."""

import contextlib
import hashlib
import os
import secrets
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ...runtime.common import pixels
from ..worker import disk_caches, painted_images

Record = dict[str, Any]

# A larger cache is linked. A copy is safer, since Blender writes over some files in place.
_COPIED_BYTES = 256 << 20


class Store:
    def __init__(self, folder: Path, cache_bytes: int = 0) -> None:
        """Caches beyond cache_bytes in one copy are only described, and stay where they are."""
        self.folder = folder
        self.cache_bytes = cache_bytes
        self.written: list[str] = []
        self.writing_seconds = 0.0
        self._tile_pieces: dict[object, tuple[int, str]] = {}
        self._cache_pieces: dict[str, str] = {}

    def keep_images(self) -> list[Record]:
        buffers: dict[int, Any] = {}
        records = []
        for image in painted_images.unsaved_images():
            tiles = []
            for number in pixels.tile_numbers(image):
                with pixels.showing(image, number):
                    if image.size[0]:  # else the tile's file is missing
                        tiles.append(self._keep_tile(image, number, buffers))
            records.append({"name": image.name, "library": image.library and image.library.filepath, "tiles": tiles})
        return records

    def _keep_tile(self, image: Any, number: int, buffers: dict[int, Any]) -> Record:
        shape, values = pixels.describe(image), pixels.read(image, buffers)
        key, checksum = (image.name_full, number, str(shape)), zlib.crc32(values)
        known, piece = self._tile_pieces.get(key, (None, ""))
        if checksum != known or not (self.folder / piece).exists():
            with self._timed():
                data = pixels.encode(values, shape["float"])
                piece = hashlib.sha256(data).hexdigest()[:32]
                self._add(piece, lambda draft: draft.write_bytes(data))
            self._tile_pieces[key] = checksum, piece
        return {**shape, "number": number, "piece": piece, "bytes": (self.folder / piece).stat().st_size}

    def keep_caches(self) -> list[Record]:
        room, records = self.cache_bytes, []
        for cache in disk_caches.find():
            files = disk_caches.listing(Path(cache["folder"]), cache["kind"])
            size = sum(size for _, size, _ in files)
            cache["fingerprint"] = disk_caches.fingerprint(cache["folder"], files)
            if 0 < size <= room:
                room -= size
                cache.update(piece=cache["fingerprint"], bytes=size)
                with self._timed():
                    self._keep_cache(cache, files)
                # This disk may keep coarser times than the cache's own.
                kept = disk_caches.listing(self.folder / cache["piece"], cache["kind"])
                cache["fingerprint"] = disk_caches.fingerprint(cache["folder"], kept)
            if files or "setting" in cache:
                records.append({**cache, "files": len(files)})
        return records

    def _keep_cache(self, cache: Record, files: disk_caches.Listing) -> None:
        def write(draft: Path) -> None:
            earlier = self.folder / self._cache_pieces.get(cache["folder"], "none")
            unchanged = set(disk_caches.listing(earlier, cache["kind"]))
            for file in files:
                name = file[0]
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                if file in unchanged:
                    _link_or_copy(earlier / name, draft / name)
                elif cache["bytes"] > _COPIED_BYTES:
                    _link_or_copy(Path(cache["folder"], name), draft / name)
                else:
                    shutil.copy2(Path(cache["folder"], name), draft / name)

        self._add(cache["piece"], write)
        self._cache_pieces[cache["folder"]] = cache["piece"]

    def _add(self, piece: str, write: Callable[[Path], object]) -> None:
        if (self.folder / piece).exists():
            return
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = f"draft-{secrets.token_hex(8)}"
        try:
            write(self.folder / draft)
            (self.folder / draft).replace(self.folder / piece)
            self.written.append(piece)
        finally:
            self.remove(draft)

    def remove(self, piece: str) -> None:
        path = self.folder / piece
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)

    @contextlib.contextmanager
    def _timed(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        self.writing_seconds += time.monotonic() - started


def _link_or_copy(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # another disk, or one without links
        shutil.copy2(source, target)
