"""Words and SVG files as flat areas, centred on the origin."""

import os
from typing import Any, NamedTuple

import addon_utils
import bmesh
import bpy
from mathutils import Matrix
from mathutils.bvhtree import BVHTree

from ..base.borrow import Borrowed
from ..base.measure import enclose
from .solids import Line

_CURVE_STEPS = 6


class Artwork(NamedTuple):
    lines: list[Line]
    layers: list[tuple[Any, bool]]  # from the top down: a tree of triangles, and whether they are ink or paper
    extent: Any

    def is_solid(self, x: float, y: float) -> bool:
        return next((ink for tree, ink in self.layers if tree.ray_cast((x, y, 1), (0, 0, -1))[0] is not None), False)


def is_svg(words: str) -> bool:
    return words.lower().endswith(".svg")


def lettering(name: str, words: str, size: float, font: str | None) -> Any:
    """Text data whose capitals are this high. Its lines are centred on each other."""
    if not words.strip():
        raise ValueError("there is nothing to write: give some words, or the path of an SVG file")
    data: Any = bpy.data.curves.new(name, "FONT")
    if font:
        data.font = bpy.data.fonts.get(font) or bpy.data.fonts.load(_existing(font), check_existing=True)
    data.body, data.align_x, data.resolution_u = "H", "CENTER", _CURVE_STEPS
    data.size = size / _box([_flattened(data)])[1].y
    data.body = words
    low, high = _box([_flattened(data)])
    data.offset_x, data.offset_y = -(low + high).xy / 2
    return data


def read(words: str, size: float, font: str | None) -> Artwork:
    with Borrowed() as borrowed:
        if is_svg(words):
            sheets, inks = _drawing(_existing(words), borrowed)
        else:
            sheets, inks = [_flattened(borrowed.add(bpy.data.curves, lettering("Text", words, 1, font)))], [True]
    low, high = _box([sheet for sheet, ink in zip(sheets, inks, strict=True) if ink])
    scale = size / (high - low).y if is_svg(words) else size
    lines, layers = [], []
    for sheet, ink in zip(sheets, inks, strict=True):
        sheet.transform(Matrix.Scale(scale, 4) @ Matrix.Translation(-(low + high) / 2))
        lines += [(edge.verts[0].co.xy[:], edge.verts[1].co.xy[:]) for edge in sheet.edges if edge.is_boundary]
        layers.append((BVHTree.FromBMesh(sheet), ink))
    return Artwork(lines, layers[::-1], (high - low) * scale)


def _existing(path: str) -> str:
    whole = os.path.abspath(bpy.path.abspath(os.path.expanduser(path)))
    if not os.path.isfile(whole):
        raise ValueError(f"there is no file {whole!r}: give the full path on the computer that Blender runs on")
    return str(whole)


def _box(sheets: list[Any]) -> tuple[Any, Any]:
    points = [vertex.co for sheet in sheets for vertex in sheet.verts if vertex.link_faces]
    if not points:
        raise ValueError("this has no filled shapes: turn an SVG's strokes and text into paths, or use another font")
    return enclose(points)


def _flattened(data: Any) -> Any:
    """The filled area of a curve, with no update of the scene."""
    holder = bpy.data.objects.new("Outline", data)
    sheet = bmesh.new()
    try:
        if mesh := holder.to_mesh():
            sheet.from_mesh(mesh)
    finally:
        bpy.data.objects.remove(holder)
    return sheet


def _drawing(path: str, borrowed: Borrowed) -> tuple[list[Any], list[bool]]:
    """The shapes of an SVG from the bottom up. White ones are paper, unless all are white."""
    if not addon_utils.check("io_curve_svg")[1]:
        addon_utils.enable("io_curve_svg")
    kinds: Any = (bpy.data.objects, bpy.data.curves, bpy.data.materials, bpy.data.collections)
    before = {block for kind in kinds for block in kind}

    def imported() -> list[Any]:
        return [block for kind in kinds for block in kind if block not in before]

    borrowed.callback(lambda: bpy.data.batch_remove(imported()))
    operators: Any = bpy.ops
    operators.import_curve.svg(filepath=path)
    sheets, inks = [], []
    for obj in (obj for block in imported() if isinstance(block, bpy.types.Collection) for obj in block.objects):
        data: Any = obj.data
        data.dimensions, data.fill_mode = "2D", "BOTH"
        for spline in data.splines:
            spline.use_cyclic_u, spline.resolution_u = True, 2 * _CURVE_STEPS
        sheets.append(_flattened(data))
        sheets[-1].transform(obj.matrix_basis)
        inks.append(not any(paint and min(paint.diffuse_color[:3]) > 0.9 for paint in data.materials))
    return sheets, inks if any(inks) else [True] * len(inks)
