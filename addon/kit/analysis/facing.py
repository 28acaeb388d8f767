"""Which faces of the scene's own meshes should be turned, given what is around them."""

from collections.abc import Iterator
from typing import Any

from ...runtime.common.columns import column
from ..base.measure import visible_solids
from . import winding
from .contacts import Part, parts_of
from .likeness import shape
from .surroundings import is_inside_out, relate
from .topology import MAX_FACES, Topology


def flipped_faces(users: dict[Any, list[Any]]) -> dict[Any, list[int]]:
    """For the first user of each of these meshes, the faces that point the wrong way."""
    by_shape: dict[Any, tuple[winding.Flipped, Topology | None]] = {}
    judged = {}
    for mesh, (obj, *_) in users.items():
        if mesh.is_editmode:
            obj.update_from_editmode()
        key = shape(mesh), len(mesh.polygons)
        if key not in by_shape:
            wrong = winding.flipped(mesh)
            by_shape[key] = wrong, _with_open_inward_shells(mesh) if wrong.has_open_shells else None
        judged[obj] = by_shape[key]
    found = {obj: set(wrong.strays) for obj, (wrong, _) in judged.items()}
    for part in _among_neighbours({obj for obj, (wrong, opened) in judged.items() if wrong.shells or opened}):
        wrong, opened = judged[part.obj]
        if not part.is_room:
            found[part.obj].update(*wrong.shells, _open_inward_faces(part, opened) if opened else ())
    return {obj: sorted(faces) for obj, faces in found.items() if faces}


def _with_open_inward_shells(mesh: Any) -> Topology | None:
    """The mesh's topology, if an open shell of it faces inward."""
    if len(mesh.polygons) > MAX_FACES:
        return None
    mesh.calc_loop_triangles()
    topology = Topology(column(mesh.vertices, "co", "f", 3), column(mesh.loop_triangles, "vertices", "i", 3))
    return topology if any(shell.rims for shell in topology.inside_out) else None


def _among_neighbours(objects: set[Any]) -> list[Part]:
    """These objects as parts that know their surroundings."""
    if not objects:
        return []
    parts = parts_of(list({*objects, *visible_solids()}))
    relate(parts)
    return [part for part in parts if part.obj in objects]


def _open_inward_faces(part: Part, mesh: Topology) -> Iterator[int]:
    shells = [shell for shell in mesh.inside_out if shell.rims and is_inside_out(part, mesh, shell)]
    if sum(shell.area for shell in shells) > sum(shell.area for shell in mesh.shells) / 2:
        # The mesh was turned as a whole, so its hollow-looking sheets, such as eyes, were too.
        shells += [shell for shell in mesh.shells if shell.rims and shell.volume < 0 and not shell.has_flipped_faces]
    inward = set(map(id, shells))
    for face in part.obj.data.polygons if inward else ():
        vertex = face.vertices[0]
        if id(mesh.shell_at.get(mesh.welded.get(vertex, vertex))) in inward:
            yield face.index
