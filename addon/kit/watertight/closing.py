"""Making each shell a closed surface that faces outward."""

from collections import defaultdict
from typing import Any, NamedTuple

import bmesh

from ..analysis.sight import enclosed_share
from .gathering import PART
from .shells import (
    TOLERANCE,
    Shell,
    area_of,
    cap,
    drop_loose,
    rims_of,
    shells_of,
    tree_of,
    triangulate,
    vertices_of,
    volume_of,
)

# A shell is a sheet if one cap has this share of the area of all the rest. For half a sphere it is 0.5.
_SHEET_SHARE = 0.85
# A smaller share is enough if the cap runs through the shell, as it does through a terrain or a folded cloth.
_CROSSED_SHEET_SHARE = 0.4


class Closed(NamedTuple):
    """The numbers of the parts that were changed, and whether any is hollow by design."""

    capped: set[int]
    thickened: set[int]
    is_hollow: bool


def close(draft: Any, thickness: float) -> Closed:
    part = draft.faces.layers.int[PART]
    _drop_inner_walls(draft)
    bmesh.ops.split_edges(draft, edges=[edge for edge in draft.edges if not edge.is_manifold])
    drop_loose(draft)
    shells = shells_of(draft)
    cavities = _cavities(shells, part)
    bmesh.ops.recalc_face_normals(draft, faces=draft.faces)
    # Only a surface with one side, such as a Moebius strip, still has faces that disagree.
    bmesh.ops.split_edges(draft, edges=[edge for edge in draft.edges if not edge.is_contiguous])
    draft.normal_update()
    capped, thickened = set(), set()
    for shell in shells:
        if not (rims := rims_of(shell)):
            continue
        caps = [cap(draft, rim) for rim in rims]
        if _is_sheet(shell, caps):
            for face in (face for faces in caps for face in faces):
                draft.faces.remove(face)
            _thicken(draft, shell, thickness)
            thickened.add(shell[0][part])
        else:
            capped.add(shell[0][part])
    drop_loose(draft)
    triangulate(draft)
    wrong = [shell for shell in shells_of(draft) if (volume_of(shell) < 0) != (shell[0] in cavities)]
    bmesh.ops.reverse_faces(draft, faces=[face for shell in wrong for face in shell])
    draft.normal_update()
    return Closed(capped, thickened, bool(cavities))


def _drop_inner_walls(draft: Any) -> None:
    """Remove the faces between rooms of one mesh, which leave three or more faces on an edge."""
    branching = {face for edge in draft.edges if len(edge.link_faces) > 2 for face in edge.link_faces}
    if not branching:
        return
    draft.normal_update()
    tree = tree_of(list(draft.faces))

    def is_inner(face: Any) -> bool:
        sides = (face.calc_center_median() + face.normal * step for step in (10 * TOLERANCE, -10 * TOLERANCE))
        return all(enclosed_share(tree, side) == 1 for side in sides)

    walls = [
        shell
        for shell in shells_of(draft)
        if not branching.isdisjoint(shell) and all(map(is_inner, shell[:: 1 + len(shell) // 16]))
    ]
    bmesh.ops.delete(draft, geom=[face for shell in walls for face in shell], context="FACES")


def _cavities(shells: list[Shell], part: Any) -> set[Any]:
    """The faces of closed shells that face inward within their own part, as the inside of a hollow body does."""
    inward = []
    outward: dict[int, Shell] = defaultdict(list)
    for shell in shells:
        if all(edge.is_contiguous for face in shell for edge in face.edges) and volume_of(shell) < 0:
            inward.append(shell)
        else:
            outward[shell[0][part]] += shell
    trees = {number: tree_of(outward[number]) for number in {shell[0][part] for shell in inward} & set(outward)}
    found = set()
    for shell in inward:
        tree, samples = trees.get(shell[0][part]), shell[:: 1 + len(shell) // 16]
        if tree and all(enclosed_share(tree, face.verts[0].co) == 1 for face in samples):
            found.update(shell)
    return found


def _is_sheet(shell: Shell, caps: list[list[Any]]) -> bool:
    *others, largest = sorted(caps, key=area_of)
    rest = area_of(shell) + sum(map(area_of, others))
    if area_of(largest) >= _SHEET_SHARE * rest:
        return True
    if area_of(largest) < _CROSSED_SHEET_SHARE * rest:
        return False
    on_rim = set(vertices_of(largest))
    inner = [face for face in shell if on_rim.isdisjoint(face.verts)]
    return bool(inner and tree_of(inner).overlap(tree_of(largest)))


def _thicken(draft: Any, sheet: Shell, thickness: float) -> None:
    """Grow to both sides, so that the sheet still meets whatever it touched."""
    rim = [loop for face in sheet for loop in face.loops if loop.edge.is_boundary]
    back = {}
    for vertex in vertices_of(sheet):
        step = vertex.normal * thickness / 2
        back[vertex] = draft.verts.new(vertex.co - step)
        vertex.co += step
    for face in sheet:
        draft.faces.new([back[vertex] for vertex in reversed(face.verts)], face)
    for loop in rim:
        start, end = loop.vert, loop.link_loop_next.vert
        draft.faces.new((end, start, back[start], back[end]), loop.face)
