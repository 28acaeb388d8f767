"""Finding the objects that moved, also those that Blender does not evaluate and so never reports."""

from collections.abc import Iterator

import bpy

from ..common.columns import column
from ..common.datablocks import uids

_TRANSFORMS = (("location", 3), ("rotation_euler", 3), ("rotation_quaternion", 4), ("scale", 3))
_ROWS_AT_ONCE = 64


class Placements:
    def __init__(self) -> None:
        self._keys: list[int] = []
        self._columns: list[bytes] = []

    def moved(self) -> set[int]:
        """The objects that are new, or placed otherwise than at the last call."""
        objects = bpy.data.objects
        keys, columns = uids(objects), [bytes(column(objects, name, "f", width)) for name, width in _TRANSFORMS]
        moved: set[int] = set()
        for (_, width), old, new in zip(_TRANSFORMS, self._columns, columns, strict=False):
            size = 4 * width
            if keys != self._keys:
                rows = {key: old[row * size : (row + 1) * size] for row, key in enumerate(self._keys)}
                old = b"".join(rows.get(key, b"\xff" * size) for key in keys)
            moved.update(keys[row] for row in _differing_rows(old, new, size))
        self._keys, self._columns = keys, columns
        return moved


def _differing_rows(old: bytes, new: bytes, size: int) -> Iterator[int]:
    stride = size * _ROWS_AT_ONCE
    for block in range(0, len(new), stride):
        if old[block : block + stride] != new[block : block + stride]:
            for start in range(block, min(block + stride, len(new)), size):
                if old[start : start + size] != new[start : start + size]:
                    yield start // size
