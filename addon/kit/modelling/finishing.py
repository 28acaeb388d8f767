"""The last step of every maker: from a draft to an object that is fit to hand to an artist."""

import contextlib
import math
from collections.abc import Iterator
from typing import Any

import bmesh
import bpy
from mathutils import Matrix

from ..base.find import an_object
from ..base.measure import enclose
from ..looks import materials
from ..placement.space import UP, direction, triple, turned, world
from ..placement.surfaces import own_box
from .bevelling import bevel_edges

# Just over the 30° between the sides of a tube with twelve.
SHARP_ANGLE = math.radians(32)


def new_draft() -> Any:
    draft = bmesh.new()
    draft.loops.layers.uv.new("UVMap")
    return draft


@contextlib.contextmanager
def edited(mesh: Any) -> Iterator[Any]:
    """A draft of a new mesh, which is written back to it."""
    draft: Any = bmesh.new()
    draft.from_mesh(mesh)
    yield draft
    draft.to_mesh(mesh)
    draft.free()


def new_mesh(name: str) -> Any:
    if not isinstance(name, str):
        raise ValueError(f"the first argument is the new object's name, not {name!r:.60}")
    return bpy.data.meshes.new(name)


def as_mesh(name: str, draft: Any) -> Any:
    mesh = new_mesh(name)
    draft.to_mesh(mesh)
    draft.free()
    return mesh


def finish(
    name: str,
    shape: Any,
    at: Any = None,
    rot: Any = None,
    material: Any = None,
    parent: Any = None,
    *,
    flats: bool = False,
    sharp_angle: float = SHARP_ANGLE,
) -> Any:
    """Make an object of a draft or a new mesh, whose points are relative to `at`. Without `at` it stays put.

    With `flats`, large faces shade flat beside the small ones that round them off.
    """
    mesh = shape if isinstance(shape, bpy.types.Mesh) else as_mesh(name, shape)
    _shade(mesh, sharp_angle)
    obj = new_object(name, mesh, at, rot, material, parent)
    if flats:
        obj.modifiers.new("Weighted Normal", "WEIGHTED_NORMAL").keep_sharp = True
    return obj


def _shade(mesh: Any, sharp_angle: float) -> None:
    """Smooth with sharp edges. If all edges between faces are sharp, as in a cube, it is plainly flat."""
    if bpy.app.version < (4, 1):
        _shade_edge_by_edge(mesh, sharp_angle)
        return
    mesh.shade_smooth()
    mesh.set_sharp_from_angle(angle=sharp_angle)
    if not (marks := mesh.attributes.get("sharp_edge")):
        return
    are_sharp = bytearray(len(mesh.edges))
    marks.data.foreach_get("value", memoryview(are_sharp).cast("?"))
    is_flat = are_sharp.count(1) >= len(mesh.loops) - len(mesh.edges)  # which is the number of edges with two faces
    if is_flat or 1 not in are_sharp:  # Blender would drop empty marks later, and a rebuild take that for an edit
        mesh.attributes.remove(marks)
    if is_flat:
        mesh.shade_flat()


def _shade_edge_by_edge(mesh: Any, sharp_angle: float) -> None:
    mesh.use_auto_smooth, mesh.auto_smooth_angle = True, sharp_angle
    with edited(mesh) as draft:
        draft.normal_update()
        sharp = [edge for edge in draft.edges if edge.calc_face_angle(0) >= sharp_angle]
        is_smooth = len(sharp) < sum(edge.is_manifold for edge in draft.edges)
        for edge in sharp if is_smooth else ():
            edge.smooth = False
    mesh.polygons.foreach_set("use_smooth", [is_smooth] * len(mesh.polygons))


def tilted(rot: Any, axis: Any) -> Any:
    """The angles that turn by `rot`, and then take Z to a direction by the shortest way."""
    if axis is None:
        return rot
    rotation = UP.rotation_difference(direction(axis)) @ turned(rot).to_quaternion()
    return [math.degrees(angle) for angle in rotation.to_euler()]


def new_object(name: str, data: Any, at: Any, rot: Any, material: Any, parent: Any) -> Any:
    """Put new data into the scene at a place in the world, whatever its parent. It updates nothing else.

    Without a place, a mesh stays where it is, with the origin in its middle.
    """
    location, rotation = None if at is None else triple(at, "at"), turned(rot)
    if material:
        data.materials.append(materials.wanted(material))
    obj: Any = bpy.data.objects.new(name, data)
    if location is None:
        location = _middle(obj)
        data.transform(Matrix.Translation(-location))
    obj.matrix_world = Matrix.LocRotScale(location, rotation, None)  # or it would be stale until the next update
    obj.location, obj.rotation_euler, obj.scale = location, rotation, (1, 1, 1)
    if parent:
        obj.parent = an_object(parent)
        obj.matrix_parent_inverse = world(obj.parent).inverted_safe()
    bpy.context.collection.objects.link(obj)
    return obj


def _middle(obj: Any) -> Any:
    """Blender measures faster, but older versions would keep the box after the mesh has moved."""
    low, high = enclose(obj.bound_box) if bpy.app.version >= (4, 2) else own_box(obj.data)
    return (low + high) / 2


def round_edges(draft: Any, radius: float, segments: int = 6, clamp: bool = True) -> None:
    """Round the sharp edges in the mesh itself. A Bevel modifier would shrink to nothing at the first fine cut."""
    if radius < 0:
        raise ValueError(f"edges cannot be rounded by {radius}: give a radius of 0 or more")
    draft.normal_update()
    edges = [edge for edge in draft.edges if edge.calc_face_angle(0) > SHARP_ANGLE]
    if radius and edges:
        bevel_edges(draft, edges, offset=radius, segments=segments, clamp_overlap=clamp)
        bmesh.ops.remove_doubles(draft, verts=draft.verts[:], dist=radius * 1e-4)


def face_outward(draft: Any) -> None:
    """Turn a draft whose faces agree with each other the right side out."""
    if draft.calc_volume(signed=True) < 0:
        bmesh.ops.reverse_faces(draft, faces=draft.faces[:])


def project_uvs(draft: Any) -> None:
    """Map each face from the side that it looks to. The six sides lie beside each other, at one scale."""
    draft.normal_update()
    layer = draft.loops.layers.uv.verify()
    low, high = enclose(vertex.co[:] for vertex in draft.verts)
    views = {(axis, is_back): _view(low, high, axis, is_back) for axis in range(3) for is_back in (False, True)}
    for face in draft.faces:
        x, y, z = normal = face.normal[:]
        axis = 0 if abs(x) >= abs(y) and abs(x) >= abs(z) else 1 if abs(y) >= abs(z) else 2
        view = views[axis, (normal[axis] < 0) != (axis == 1)]
        for loop in face.loops:
            loop[layer].uv = (view @ loop.vert.co).to_2d()


def _view(low: Any, high: Any, axis: int, is_back: bool) -> Any:
    """The matrix that takes one side of a box to its place in the UV map."""
    scale = 0.33 / max(high - low)
    across, up = ((1, 2), (0, 2), (0, 1))[axis]
    view: Any = Matrix.Diagonal((0, 0, 0, 1))
    view[0][across], view[1][up] = -scale if is_back else scale, scale
    view[0][3] = axis / 3 + scale * (high[across] if is_back else -low[across])
    view[1][3] = is_back / 2 - scale * low[up]
    return view
