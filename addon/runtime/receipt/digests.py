"""Checksums of data too long to keep: vertices, attributes, keyframes, control points."""

import ctypes
import functools
import zlib
from array import array
from typing import Any, NamedTuple

from ..common.columns import column

# Weights and enums are only reachable one element at a time.
MAX_WEIGHED_VERTICES = 200_000
_MAX_ENUM_ELEMENTS = 5000
_SKIN_COLUMNS = (("radius", "f", 2), ("use_root", "b", 1), ("use_loose", "b", 1))
_KEYFRAME_BYTES = 72
# Where a keyframe keeps its selection, and a flag that Blender works out by itself.
_KEYFRAME_SELECTION_BYTES = (51, 52, 53, 68)
_UNSAVED_PREFIXES = ("select", "hide", "co_ui", "normal")
_COVERED_ATTRIBUTES = {"position", "material_index", "sharp_face"}


class Digest(NamedTuple):
    size: int
    checksum: int


class Geometry(NamedTuple):
    vertices: int
    faces: int
    checksum: int


class Skin(NamedTuple):
    """A Skin modifier's values for each vertex. They are kept whole, because undo misses a script's writes to them."""

    columns: tuple[bytes, ...]

    def put_back(self, mesh: Any) -> None:
        for (name, code, width), data in zip(_SKIN_COLUMNS, self.columns, strict=True):
            values = array(code, data)
            if mesh.skin_vertices and len(values) == width * len(mesh.skin_vertices[0].data):
                mesh.skin_vertices[0].data.foreach_set(name, values)


@functools.cache
def _columns(element: Any) -> tuple[list[tuple[str, str, int]], list[str]]:
    numeric, other = [], []
    for prop in element.bl_rna.properties:
        if prop.is_readonly or prop.identifier.startswith(_UNSAVED_PREFIXES):
            continue
        if prop.type == "FLOAT":
            numeric.append((prop.identifier, "f", prop.array_length or 1))
        elif prop.type in ("INT", "BOOLEAN"):
            code = "b" if prop.type == "BOOLEAN" else "I" if prop.subtype == "UNSIGNED" else "i"
            numeric.append((prop.identifier, code, prop.array_length or 1))
        elif prop.type in ("ENUM", "STRING"):
            other.append(prop.identifier)
    return numeric, other


def digest(collection: Any) -> Digest:
    size, checksum = len(collection), 0
    if size:
        numeric, other = _columns(collection[0].__class__)
        for name, code, width in numeric:
            checksum = zlib.crc32(column(collection, name, code, width), checksum)
        if other and size <= _MAX_ENUM_ELEMENTS:
            words = [getattr(element, name) for element in collection for name in other]
            checksum = zlib.crc32(repr(words).encode(), checksum)
    return Digest(size, checksum)


def keyframe_digest(keys: Any) -> Digest:
    """Read as the one block of memory that they are, which is a hundred times faster than property by property."""
    count = len(keys)
    first = keys[0].as_pointer()
    if count < 2 or keys[count - 1].as_pointer() - first != (count - 1) * _KEYFRAME_BYTES:
        return digest(keys)
    data = bytearray(ctypes.string_at(first, count * _KEYFRAME_BYTES))
    for offset in _KEYFRAME_SELECTION_BYTES:
        data[offset::_KEYFRAME_BYTES] = bytes(count)
    return Digest(count, zlib.crc32(data))


def mesh_digests(mesh: Any, weighted: bool) -> dict[str, Any]:
    vertices, faces = mesh.vertices, mesh.polygons
    shape = zlib.crc32(column(vertices, "co", "f", 3))
    shape = zlib.crc32(column(mesh.edges, "vertices", "I", 2), shape)
    shape = zlib.crc32(column(mesh.loops, "vertex_index", "I"), shape)
    parts: dict[str, Any] = {
        "geometry": Geometry(len(vertices), len(faces), shape),
        "shading": _flags(column(faces, "use_smooth", "b")),
        "face materials": _flags(column(faces, "material_index", "I")),
        "selection": _flags(column(vertices, "select", "b")),
    }
    layers = {layer.name: layer for layer in (*mesh.uv_layers, *mesh.attributes)}
    for name, layer in layers.items():
        if not name.startswith(".") and name not in _COVERED_ATTRIBUTES:
            parts[f'attributes["{name}"]'] = digest(layer.data)
    if mesh.skin_vertices:
        parts["skin"] = Skin(tuple(bytes(column(mesh.skin_vertices[0].data, *layout)) for layout in _SKIN_COLUMNS))
    if weighted and len(vertices) <= MAX_WEIGHED_VERTICES:
        weights = [(vertex.index, item.group, item.weight) for vertex in vertices for item in vertex.groups]
        parts["weights"] = Digest(len(weights), hash(tuple(weights))) if weights else None
    return parts


def _flags(values: Any) -> Digest:
    """Checksum per-element flags so that all-off and all-on read the same at any length."""
    data = bytes(values)
    distinct = data[:1] if data.count(data[:1]) == len(data) else data
    return Digest(0, zlib.crc32(distinct.rstrip(b"\0")))
