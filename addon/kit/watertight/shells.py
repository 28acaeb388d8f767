"""Connected surfaces, their rims and their measures."""

from collections.abc import Iterable
from typing import Any

import bmesh
from mathutils import Vector
from mathutils.bvhtree import BVHTree

# Points that are nearer than this count as one.
TOLERANCE = 1e-5

Shell = list[Any]


def shells_of(draft: Any) -> list[Shell]:
    """The faces, in groups that hang together by edges with exactly two faces."""
    seen: set[Any] = set()
    found = []
    for first in draft.faces:
        if first in seen:
            continue
        seen.add(first)
        shell = [first]
        for face in shell:  # grows meanwhile
            for loop in face.loops:
                if loop.edge.is_manifold and (neighbour := loop.link_loop_radial_next.face) not in seen:
                    seen.add(neighbour)
                    shell.append(neighbour)
        found.append(shell)
    return found


def vertices_of(faces: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(vertex for face in faces for vertex in face.verts))


def area_of(faces: Iterable[Any]) -> float:
    return float(sum(face.calc_area() for face in faces))


def volume_of(shell: Shell) -> float:
    """What closed triangles hold. It is negative if they face inward."""
    origin = shell[0].verts[0].co
    corners = ([vertex.co - origin for vertex in face.verts] for face in shell)
    return float(sum(a.dot(b.cross(c)) for a, b, c in corners)) / 6


def tree_of(faces: list[Any]) -> Any:
    numbers = {vertex: number for number, vertex in enumerate(vertices_of(faces))}
    corners = [[numbers[vertex] for vertex in face.verts] for face in faces]
    return BVHTree.FromPolygons([vertex.co for vertex in numbers], corners)


def rims_of(faces: Iterable[Any]) -> list[list[Any]]:
    """The face corners along each hole, in order."""
    onward = {loop.vert: loop for face in faces for loop in face.loops if loop.edge.is_boundary}
    rims = []
    while onward:
        rim = [onward.popitem()[1]]
        while following := onward.pop(rim[-1].link_loop_next.vert, None):
            rim.append(following)
        rims.append(rim)
    return rims


def cap(draft: Any, rim: list[Any]) -> list[Any]:
    """Close a hole: with one face if it is flat, or else with a fan of triangles from its middle."""
    corners = [loop.vert for loop in reversed(rim)]
    if len(corners) < 3:
        return []
    middle = sum((vertex.co for vertex in corners), Vector()) / len(corners)
    sides = list(zip(corners, corners[1:] + corners[:1], strict=True))
    normal = sum(((a.co - middle).cross(b.co - middle) for a, b in sides), Vector()).normalized()
    is_flat = normal.length and all(abs(normal.dot(vertex.co - middle)) < TOLERANCE for vertex in corners)
    if is_flat and not draft.faces.get(corners):
        faces = [draft.faces.new(corners, rim[0].face)]
    else:
        hub = draft.verts.new(middle)
        faces = [draft.faces.new((a, b, hub), rim[0].face) for a, b in sides]
    for face in faces:
        face.normal_update()
    return faces


def triangulate(draft: Any) -> None:
    draft.normal_update()
    bmesh.ops.triangulate(draft, faces=[face for face in draft.faces if len(face.verts) > 3], quad_method="FIXED")


def drop_loose(draft: Any) -> None:
    bmesh.ops.delete(draft, geom=[edge for edge in draft.edges if edge.is_wire], context="EDGES")
    bmesh.ops.delete(draft, geom=[vertex for vertex in draft.verts if not vertex.link_faces], context="VERTS")


def weld_rims(draft: Any) -> None:
    """Close seams. Shells that are closed already stay apart, even where they touch."""
    on_rims = [vertex for vertex in draft.verts if vertex.is_boundary]
    bmesh.ops.remove_doubles(draft, verts=on_rims, dist=TOLERANCE)
