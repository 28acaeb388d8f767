"""Meshes of quads in rows. They are written as whole arrays, which is ten times faster than face by face."""

import struct
from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, pairwise
from typing import Any

import bmesh
import bpy
from mathutils import Vector

from .finishing import edited, new_mesh
from .profiles import Point

_MAX_VERTICES = 1_000_000


def check_size(vertices: int) -> None:
    if vertices > _MAX_VERTICES:
        raise ValueError(f"this would take {vertices:,} vertices, and the limit is {_MAX_VERTICES:,}: use fewer points")


def spread(lengths: Iterable[float]) -> list[float]:
    """From 0 to 1, in steps that are in proportion to these lengths."""
    ends = list(accumulate(lengths, initial=0))
    return [end / (ends[-1] or 1) for end in ends]


def flat(points: Iterable[Any]) -> list[float]:
    return list(chain.from_iterable(points))


def carried(section: list[Point], centres: list[Any], sides: list[Any], ups: list[Any]) -> list[Any]:
    """For each (x, y) of a section, the flat coordinates of its line: centre + x * side + y * up at every ring."""
    check_size(len(section) * len(centres))
    # A Vector can have any length, so one sum moves a point through all rings.
    centre, side, up = (Vector(flat(points)) for points in (centres, sides, ups))
    return [(centre + side * x + up * y)[:] for x, y in section]


def grid(name: str, lines: Sequence[Sequence[float]], us: list[float], vs: list[float], caps: bool) -> Any:
    """A mesh over lines of flat coordinates. Their first points make the first ring, and so on.

    Each line has its u, and each ring its v. One u more joins the last line to the first, and one v more the rings.
    """
    rings, steps = len(lines[0]) // 3, len(vs) - 1
    positions, lower, upper, across = array("f"), array("i"), array("i"), array("f")
    for line in lines:
        positions += _packed("f", line)
    for index, u in enumerate(us):
        first = index % len(lines) * rings
        vertices = _packed("i", range(first, first + rings))
        vertices.append(first)
        lower += vertices[:steps]
        upper += vertices[1 : steps + 1]
        across += array("f", [u]) * steps
    left, right = slice(-steps), slice(steps, None)
    low, high = (array("f", values) * (len(us) - 1) for values in (vs[:-1], vs[1:]))
    corners = _interleaved(lower[left], lower[right], upper[right], upper[left])
    uvs = _interleaved(across[left], low, across[right], low, across[right], high, across[left], high)
    starts = _packed("i", range(0, len(corners), 4))
    if caps and len(us) > len(lines) and steps < rings:
        for cap in (lower[:-steps:steps][::-1], upper[steps - 1 : -steps : steps]):
            starts.append(len(corners))
            corners += cap
            uvs.extend(_cap_uvs([Vector(positions[3 * vertex : 3 * vertex + 3]) for vertex in cap]))
    return _mesh(name, positions, corners, starts, uvs)


def _packed(code: str, values: Sequence[float]) -> Any:
    """Three times faster than array(code, values)."""
    return array(code, struct.pack(f"{len(values)}{code}", *values))


def _interleaved(*columns: Any) -> Any:
    merged = columns[0] * len(columns)
    for place, values in enumerate(columns):
        merged[place :: len(columns)] = values
    return merged


def _cap_uvs(points: list[Any]) -> list[float]:
    middle = sum(points, Vector()) / len(points)
    spokes = [point - middle for point in points]
    normal = sum((spokes[i - 1].cross(spoke) for i, spoke in enumerate(spokes)), Vector())
    flatten = normal.normalized().rotation_difference((0, 0, 1)).to_matrix()
    width = 2 * max(spoke.length for spoke in spokes) or 1
    return [value / width + 0.5 for spoke in spokes for value in (flatten @ spoke)[:2]]


def _mesh(name: str, positions: Any, corners: Any, starts: Any, uvs: Any) -> Any:
    mesh = new_mesh(name)
    mesh.vertices.add(len(positions) // 3)
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(starts))
    mesh.polygons.foreach_set("loop_start", starts)
    if bpy.app.version < (4, 0):
        sizes = [end - start for start, end in pairwise([*starts, len(corners)])]
        mesh.polygons.foreach_set("loop_total", sizes)
        mesh.vertices.foreach_set("co", positions)
        mesh.loops.foreach_set("vertex_index", corners)
        mesh.uv_layers.new(name="UVMap", do_init=False).data.foreach_set("uv", uvs)
    else:  # only attributes are copied in one piece
        mesh.attributes["position"].data.foreach_set("vector", positions)
        mesh.attributes[".corner_vert"].data.foreach_set("value", corners)
        mesh.uv_layers.new(name="UVMap", do_init=False).uv.foreach_set("vector", uvs)
    mesh.update(calc_edges=True)
    _deselect(mesh)
    return mesh


def _deselect(mesh: Any) -> None:
    """Blender selects what is added, and that would pass for the user's selection."""
    for elements, name in ((mesh.vertices, "vert"), (mesh.edges, "edge"), (mesh.polygons, "poly")):
        if bpy.app.version < (4, 0):
            elements.foreach_set("select", [False] * len(elements))
        elif selection := mesh.attributes.get(f".select_{name}"):
            mesh.attributes.remove(selection)


def tips(rings: Iterable[int], ring_count: int, line_count: int) -> dict[int, int]:
    """For weld: the vertices of rings that have shrunk to a point."""
    return {line * ring_count + ring: ring for ring in rings for line in range(1, line_count)}


def weld(mesh: Any, targets: dict[int, int]) -> None:
    """Merge vertices into others, and drop what then belongs to no face."""
    if not targets:
        return
    with edited(mesh) as draft:
        vertices = draft.verts[:]
        bmesh.ops.weld_verts(draft, targetmap={vertices[old]: vertices[new] for old, new in targets.items()})
        kept = [vertices[index] for index in set(targets.values())]
        for edge in {edge for vertex in kept for edge in vertex.link_edges if edge.is_wire}:
            draft.edges.remove(edge)
        for vertex in kept:
            if not vertex.link_faces:
                draft.verts.remove(vertex)
    if not mesh.polygons:
        bpy.data.meshes.remove(mesh)
        raise ValueError("these points span no surface: give sections that differ, with a size above 0")
