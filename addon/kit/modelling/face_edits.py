"""Inset, extrude and bevel on a BMesh, keeping UVs and the selection."""

import contextlib
import math
from collections.abc import Iterator
from typing import Any

import bmesh
from mathutils import Vector

from . import normals
from .bevelling import bevel_edges
from .drafts import mark_sharp

_CREASE_ANGLE = math.radians(25)
_CHOSEN, _SELECTED = 1, 2


def inset(draft: Any, chosen: list[Any], thickness: float, each: bool) -> list[Any]:
    options = {"faces": chosen, "thickness": thickness, "use_even_offset": True, "use_interpolate": thickness != 0}
    operator: Any = bmesh.ops.inset_individual if each else bmesh.ops.inset_region
    rim: list[Any] = operator(draft, **options, **({} if each else {"use_boundary": True}))["faces"]
    if thickness and not rim:
        raise ValueError("these faces close on themselves and have no border to inset: use each=True")
    return rim


@contextlib.contextmanager
def selection_kept(draft: Any) -> Iterator[None]:
    """New faces take on the selection of those they came from, which would grow what the user selected."""
    selected = {face for face in draft.faces if face.select}
    old = set(draft.faces) if 0 < len(selected) < len(draft.faces) else None
    yield
    if old:
        new = [face for face in draft.faces if face not in old]
        _select_only(draft, {face for face in selected if face.is_valid}, new)


def _select_only(draft: Any, selected: set[Any], new: list[Any]) -> None:
    strays = [face for face in draft.faces if face.select and face not in selected]
    for face in strays + new if selected else ():
        for element in (face, *face.edges, *face.verts):
            element.select = False
    for face in selected:
        face.select = False  # or else selecting it would pass over its edges and vertices
    for face in selected:
        face.select = True


def extrude(draft: Any, chosen: list[Any], offset: Any, scale: float, each: bool) -> None:
    regions = [[face] for face in chosen] if each else [chosen]
    are_sheets = [_is_sheet(region) for region in regions]
    inset(draft, chosen, 0, each=each or len(chosen) == 1)  # once for all, since an operator visits the whole mesh
    for region, is_sheet in zip(regions, are_sheets, strict=True):
        if len(region) == 1 and not is_sheet:
            _lift_face(draft, region[0], offset, scale)
        else:
            _lift(draft, region, is_sheet, offset, scale)


def _is_sheet(region: list[Any]) -> bool:
    inside = set(region)
    return all(other in inside for face in region for edge in face.edges for other in edge.link_faces)


def _neighbours(region: list[Any]) -> list[Any]:
    inside = set(region)
    touching = (other for face in region for edge in face.edges for other in edge.link_faces)
    return list(dict.fromkeys(other for other in touching if other not in inside))


def _lift_face(draft: Any, face: Any, offset: Any, scale: float) -> None:
    """What _lift does, but a single face need not search for its walls, which counts when there are thousands."""
    move = offset if isinstance(offset, Vector) else face.normal * offset
    middle = face.calc_center_median()
    for vertex in face.verts:
        vertex.co = vertex.co + move if scale == 1 else middle + (vertex.co - middle) * scale + move
    tops = [loop.link_loop_radial_next for loop in face.loops]
    _finish_walls(draft, [top.face for top in tops], tops)


def _lift(draft: Any, region: list[Any], is_sheet: bool, offset: Any, scale: float) -> None:
    """Move faces that have a rim of flat walls around them."""
    inside, walls = set(region), _neighbours(region)
    if is_sheet and walls:
        walls += _close_underside(draft, region, walls)
    vertices = list(dict.fromkeys(vertex for face in region for vertex in face.verts))
    moves = [offset if isinstance(offset, Vector) else _shell_normal(vertex, inside) * offset for vertex in vertices]
    middle = sum((vertex.co for vertex in vertices), Vector()) / len(vertices)
    for vertex, move in zip(vertices, moves, strict=True):
        vertex.co = middle + (vertex.co - middle) * scale + move
    for face in region:
        face.normal_update()
    if is_sheet and walls and moves[0].dot(_shell_normal(vertices[0], inside)) < 0:
        bmesh.ops.reverse_faces(draft, faces=[*walls, *region])
    tops = (next((loop for loop in wall.loops if loop.link_loop_radial_next.face in inside), None) for wall in walls)
    _finish_walls(draft, walls, [top for top in tops if top])


def _finish_walls(draft: Any, walls: list[Any], tops: list[Any]) -> None:
    """`tops` are the walls' corners whose edges meet the lifted faces."""
    for wall in walls:
        wall.normal_update()
    mark_sharp({edge for wall in walls for edge in wall.edges})
    normals.release(draft, walls)
    for layer in draft.loops.layers.uv.values():
        for top in tops:
            _unfold(top, layer)


def _close_underside(draft: Any, region: list[Any], walls: list[Any]) -> list[Any]:
    """A lone sheet becomes a slab."""
    copied = bmesh.ops.duplicate(draft, geom=region)["geom"]
    underside = [face for face in copied if isinstance(face, bmesh.types.BMFace)]
    bmesh.ops.reverse_faces(draft, faces=underside)
    feet = {vertex.co[:]: vertex for wall in walls for edge in wall.edges if edge.is_boundary for vertex in edge.verts}
    pairs = {vertex: feet[vertex.co[:]] for face in underside for vertex in face.verts if vertex.co[:] in feet}
    before = set(draft.faces) - set(underside)
    bmesh.ops.weld_verts(draft, targetmap=pairs)
    return [face for face in draft.faces if face not in before]


def _shell_normal(vertex: Any, inside: set[Any]) -> Any:
    """The move that lifts each of the chosen faces at a vertex by one unit."""
    loops = [loop for loop in vertex.link_loops if loop.face in inside]
    normal = sum((loop.face.normal * loop.calc_angle() for loop in loops), Vector()).normalized()
    return normal / max(0.3, sum(normal.dot(loop.face.normal) for loop in loops) / len(loops))


def _unfold(top: Any, layer: Any) -> None:
    """A new wall has no area in the UV map. Fold it out from its top edge, at that edge's density."""
    after, beside = top.link_loop_next, top.link_loop_radial_next
    left, right = top.vert.co, after.vert.co
    if not (width := (right - left).length):
        return
    top[layer].uv = start = beside.link_loop_next[layer].uv
    after[layer].uv = end = beside[layer].uv
    across = (end - start).orthogonal() / width
    left_foot, right_foot = top.link_loop_prev, after.link_loop_next
    left_foot[layer].uv = start + across * (left_foot.vert.co - left).length
    right_foot[layer].uv = end + across * (right_foot.vert.co - right).length


def bevel(draft: Any, indices: list[int], width: float, segments: int) -> list[Any]:
    """Bevel rebuilds the faces that it touches, so a layer carries which were chosen and selected."""
    marks, chosen = draft.faces.layers.int.new("burin_marks"), set(indices)
    for face in draft.faces:
        face[marks] = _CHOSEN * (face.index in chosen) + _SELECTED * face.select
    edges = dict.fromkeys(edge for face in draft.faces if face[marks] & _CHOSEN for edge in face.edges)
    if not (creases := [edge for edge in edges if edge.calc_face_angle(0) > _CREASE_ANGLE]):
        raise ValueError("these faces have no crease to bevel: extrude them first")
    options: Any = {"segments": segments, "clamp_overlap": True, "loop_slide": True, "material": -1}
    strips = set(bevel_edges(draft, creases, offset=width, **options)["faces"])
    draft.normal_update()
    normals.release(draft, strips)
    for face in strips:
        face.smooth = face.smooth or segments > 1
        for edge in face.edges:
            edge.smooth = segments > 1 and edge.calc_face_angle(0) < 2 * _CREASE_ANGLE
    kept = [face for face in draft.faces if face not in strips]
    _select_only(draft, {face for face in kept if face[marks] & _SELECTED}, list(strips))
    draft.faces.index_update()
    indices = [face.index for face in kept if face[marks] & _CHOSEN]
    draft.faces.layers.int.remove(marks)
    draft.faces.ensure_lookup_table()
    return [draft.faces[index] for index in indices]
