"""A mesh from points and faces, for shapes that no other maker gives."""

from typing import Any

import bmesh

from ..placement.space import triple
from .finishing import finish, new_draft, project_uvs, tilted
from .grids import check_size


def mesh(
    name: str,
    points: Any,
    faces: Any,
    at: Any = None,
    rot: Any = None,
    material: Any = None,
    parent: Any = None,
    axis: Any = None,
) -> Any:
    """Each face lists the numbers of its points. A closed mesh is turned outward, and an open one stays as given."""
    points, faces = list(points), list(faces)
    check_size(len(points))
    if not faces:
        raise ValueError("a mesh needs faces: give lists of point numbers, such as [(0, 1, 2)]")
    draft = new_draft()
    vertices = [draft.verts.new(triple(point, "a point")) for point in points]
    for face in faces:
        try:
            draft.faces.new([vertices[number] for number in face])
        except (IndexError, TypeError, ValueError):
            raise ValueError(
                f"{face!r:.60} is no new face: give each once, as 3 or more different numbers from 0 to "
                f"{len(points) - 1}"
            ) from None
    if all(edge.is_manifold for edge in draft.edges):
        bmesh.ops.recalc_face_normals(draft, faces=draft.faces[:])
    if not any(face.calc_area() for face in draft.faces):
        raise ValueError("these faces have no area: give points that do not lie on one line")
    project_uvs(draft)
    return finish(name, draft, at, tilted(rot, axis), material, parent)
