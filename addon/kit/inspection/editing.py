"""What the user has selected inside an object, in Edit Mode or Pose Mode."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import bmesh
import bpy
from mathutils import Vector

from ..base.find import listing
from ..base.measure import brief, enclose

_MOST_INDICES = 24
_QUICK_VERTICES = 150_000
_QUICK_SELECTED = 5000


def selected_elements(obj: Any, in_a_hurry: bool = False) -> Iterator[str]:
    """In a hurry, a large mesh or selection gets only the counts, which cost nothing."""
    if obj.mode == "POSE":
        bones = [bone for bone in bpy.context.selected_pose_bones or () if bone.id_data == obj]
        yield "Pose Mode: selected bones: " + (listing((bone.name for bone in bones), _MOST_INDICES) or "none")
    elif obj.mode != "EDIT":
        return
    elif obj.type == "MESH":
        yield from _mesh(obj, in_a_hurry)
    elif obj.type == "ARMATURE":
        bones = [bone for bone in obj.data.edit_bones if bone.select]
        yield "Edit Mode: selected bones: " + (listing((bone.name for bone in bones), _MOST_INDICES) or "none")
        yield from _place(obj, [end for bone in bones for end in (bone.head, bone.tail)])
    elif obj.type in ("CURVE", "SURFACE"):
        points = {
            f"splines[{number}] point {index}": point.co.xyz
            for number, spline in enumerate(obj.data.splines)
            for index, point in enumerate(spline.bezier_points or spline.points)
            if (point.select_control_point if spline.type == "BEZIER" else point.select)
        }
        yield "Edit Mode: selected: " + (listing(points) or "none")
        yield from _place(obj, list(points.values()))


def _mesh(obj: Any, in_a_hurry: bool) -> Iterator[str]:
    data = obj.data
    mesh: Any = bmesh.from_edit_mesh(data)
    counts = f"{data.total_vert_sel} vertices, {data.total_edge_sel} edges, {data.total_face_sel} faces selected"
    yield f"Edit Mode ({'+'.join(sorted(mesh.select_mode))} select): {counts}"
    if in_a_hurry and (len(mesh.verts) > _QUICK_VERTICES or data.total_vert_sel > _QUICK_SELECTED):
        yield "  get_object_info says where they are"
        return
    vertices = _selected(mesh.verts, data.total_vert_sel)
    faces = _selected(mesh.faces, data.total_face_sel)
    if faces:
        label, shown = "faces", faces
    elif data.total_edge_sel:
        label, shown = "edges", _selected(mesh.edges, data.total_edge_sel)
    else:
        label, shown = "vertices", vertices
    if not shown:
        return
    yield f"  {label} {listing(map(str, shown), _MOST_INDICES)}"
    yield from _place(obj, [vertex.co for vertex in vertices.values()])
    normals = [face.normal * face.calc_area() for face in faces.values()] or [v.normal for v in vertices.values()]
    total = sum(normals, Vector())
    if total.length > 0.1 * sum(normal.length for normal in normals):
        to_world = obj.matrix_world.to_3x3().inverted_safe().transposed()
        yield f"  world normal {brief((to_world @ total).normalized())}"
    else:
        yield "  the normals point in no common direction"


def _selected(elements: Any, count: int) -> dict[int, Any]:
    return dict(islice(((index, element) for index, element in enumerate(elements) if element.select), count))


def _place(obj: Any, local_points: list[Any]) -> Iterator[str]:
    if local_points:
        matrix = obj.matrix_world
        points = [matrix @ point for point in local_points]
        low, high = enclose(points)
        yield f"  world centre {brief(sum(points, Vector()) / len(points))}, bounds {brief(low)} to {brief(high)}"
