"""The last step of every maker: from a draft to an object that is fit to hand to an artist."""

import math
from typing import Any

import bmesh
import bpy
from mathutils import Matrix

from ..base.find import an_object
from ..base.measure import enclose
from ..looks import materials
from ..placement.space import triple, turned, world

# Just over the 30° between the sides of a tube with twelve.
SHARP_ANGLE = math.radians(32)


def new_draft() -> Any:
    draft = bmesh.new()
    draft.loops.layers.uv.new("UVMap")
    return draft


def finish(
    name: str,
    draft: Any,
    at: Any = None,
    rot: Any = None,
    material: Any = None,
    parent: Any = None,
    *,
    flats: bool = False,
    sharp_angle: float = SHARP_ANGLE,
) -> Any:
    """Make an object of a draft whose points are relative to `at`. Without `at` it stays put, around its origin.

    With `flats`, large faces shade flat beside the small ones that round them off.
    """
    if not isinstance(name, str):
        raise ValueError(f"the first argument is the new object's name, not {name!r:.60}")
    if at is None:
        low, high = enclose(vertex.co for vertex in draft.verts)
        at = (low + high) / 2
        draft.transform(Matrix.Translation(-at))
    draft.normal_update()
    for face in draft.faces:
        face.smooth = True
    for edge in draft.edges:
        edge.smooth = edge.calc_face_angle(0) < sharp_angle
    if not any(edge.smooth and edge.is_manifold for edge in draft.edges):  # as in a cube, which is plainly flat
        for face in draft.faces:
            face.smooth = False
        for edge in draft.edges:
            edge.smooth = True
    mesh: Any = bpy.data.meshes.new(name)
    draft.to_mesh(mesh)
    draft.free()
    if bpy.app.version < (4, 1):
        mesh.use_auto_smooth, mesh.auto_smooth_angle = True, sharp_angle
    obj = new_object(name, mesh, at, rot, material, parent)
    if flats:
        obj.modifiers.new("Weighted Normal", "WEIGHTED_NORMAL").keep_sharp = True
    return obj


def new_object(name: str, data: Any, at: Any, rot: Any, material: Any, parent: Any) -> Any:
    """Put new data into the scene at a place in the world, whatever its parent. It updates nothing else."""
    location, rotation = triple(at, "at"), turned(rot)
    if material:
        data.materials.append(materials.wanted(material))
    obj: Any = bpy.data.objects.new(name, data)
    obj.matrix_world = Matrix.LocRotScale(location, rotation, None)  # or it would be stale until the next update
    obj.location, obj.rotation_euler, obj.scale = location, rotation, (1, 1, 1)
    if parent:
        obj.parent = an_object(parent)
        obj.matrix_parent_inverse = world(obj.parent).inverted_safe()
    bpy.context.collection.objects.link(obj)
    return obj


def round_edges(draft: Any, radius: float, segments: int = 6, clamp: bool = True) -> None:
    """Round the sharp edges in the mesh itself. A Bevel modifier would shrink to nothing at the first fine cut."""
    if radius < 0:
        raise ValueError(f"edges cannot be rounded by {radius}: give a radius of 0 or more")
    draft.normal_update()
    edges = [edge for edge in draft.edges if edge.calc_face_angle(0) > SHARP_ANGLE]
    if radius and edges:
        options: Any = {"profile": 0.5, "affect": "EDGES", "clamp_overlap": clamp}
        bmesh.ops.bevel(draft, geom=edges, offset=radius, segments=segments, **options)
        bmesh.ops.remove_doubles(draft, verts=draft.verts[:], dist=radius * 1e-4)


def face_outward(draft: Any) -> None:
    """Turn a draft whose faces agree with each other the right side out."""
    if draft.calc_volume(signed=True) < 0:
        bmesh.ops.reverse_faces(draft, faces=draft.faces[:])


def project_uvs(draft: Any) -> None:
    """Map each face from the side that it looks to. The six sides lie beside each other, at one scale."""
    draft.normal_update()
    layer = draft.loops.layers.uv.verify()
    low, high = enclose(vertex.co for vertex in draft.verts)
    scale = 0.33 / max(high - low)
    for face in draft.faces:
        leanings = [abs(value) for value in face.normal]
        axis = leanings.index(max(leanings))
        across, up = ((1, 2), (0, 2), (0, 1))[axis]
        from_behind = (face.normal[axis] < 0) != (axis == 1)
        for loop in face.loops:
            point = loop.vert.co
            u = high[across] - point[across] if from_behind else point[across] - low[across]
            loop[layer].uv = (axis / 3 + u * scale, from_behind / 2 + (point[up] - low[up]) * scale)
