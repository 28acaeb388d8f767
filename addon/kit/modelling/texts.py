"""Lettering and logos: free-standing, raised from a surface or cut into it."""

import math
from typing import Any

import bmesh
from mathutils import Matrix, Vector

from ..base.find import an_object
from ..placement.space import direction, triple, turned
from . import artwork
from .booleans import cut
from .finishing import finish, new_object, project_uvs
from .solids import filled, merge_faces, thickened
from .wrapping import Sticker, upright

# In heights of the text: how far it reaches past a surface, whose facets would otherwise show through.
_OVERLAP = 0.02


def text(
    name: str,
    words: Any,
    size: float = 1,
    depth: float | None = None,
    on: Any = None,
    side: Any = None,
    font: str | None = None,
    at: Any = None,
    rot: Any = None,
    material: Any = None,
    parent: Any = None,
    axis: Any = None,
) -> Any:
    """Words or an SVG file, `size` high, centred on `at` and read from `side`.

    With `on` they follow that object's surface. A negative depth cuts them into it, and returns that object.
    """
    words = str(words)
    depth = size / 20 if depth is None else depth
    if size <= 0 or (depth < 0 and on is None):
        raise ValueError("text needs a size above 0, and a negative depth needs an object to cut as on=")
    side = axis if side is None else side  # its Z points at the reader
    facing = None if side is None else direction(side)
    at = None if at is None else triple(at, "at")
    if on is not None:
        target = an_object(on)
        art = artwork.read(words, size, font)
        sticker = Sticker(target, at, facing, turned(rot).z, art.extent)
        draft = _wrapped(art, sticker, depth, size * _OVERLAP)
        if depth < 0:
            return cut(target, finish(name, draft, material=material))
        return finish(name, draft, material=material, parent=parent or target)

    # Text that is turned by hand starts out lying flat, as it does in Blender.
    if facing is None:
        facing = Vector((0, 0, 1) if turned(rot).x else (0, -1, 0))
    axes: Any = (*upright(facing), facing)
    rotation = turned(rot).to_matrix() @ Matrix(axes).transposed()
    rot = [math.degrees(angle) for angle in rotation.to_euler()]
    at = Vector() if at is None else at
    if artwork.is_svg(words):
        art = artwork.read(words, size, font)
        sheet = filled(art.lines, art.is_solid)
        merge_faces(sheet)
        draft = thickened(sheet, lambda *point: point, -depth / 2, depth / 2)
        project_uvs(draft)
        return finish(name, draft, at, rot, material, parent)
    data = artwork.lettering(name, words, size, font)
    data.extrude = depth / 2
    return new_object(name, data, at, rot, material, parent)


def _wrapped(art: artwork.Artwork, sticker: Sticker, depth: float, overlap: float) -> Any:
    if sticker.is_flat:
        sheet = filled(art.lines, art.is_solid)
        merge_faces(sheet)
    else:
        sheet = filled(art.lines + sticker.grid_lines(), art.is_solid)
        bmesh.ops.join_triangles(sheet, faces=sheet.faces[:], angle_face_threshold=1, angle_shape_threshold=1)
    near, far = (depth, overlap) if depth < 0 else (-overlap, depth or overlap / 2)
    draft = thickened(sheet, sticker.place, near, far)
    project_uvs(draft)
    return draft
