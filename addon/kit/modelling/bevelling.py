"""A bevel that gives the very same UVs each time, so that a rebuild sees no edit where there is none.

Blender averages the UVs that meet at a new vertex in the order of their addresses, which changes their last digit.
It leaves other layers alone, so a copy of the UVs goes through the bevel too, and is averaged here.
"""

import contextlib
import math
from collections.abc import Iterable, Iterator
from typing import Any

import bmesh

_COPY = "burin_uv_{}"
_SAME_UV = 1e-5


def bevel_edges(draft: Any, edges: list[Any], **options: Any) -> Any:
    layers = draft.loops.layers
    for index in range(len(layers.uv)):
        layers.float_vector.new(_COPY.format(index))
    faces = {face for edge in edges for vertex in edge.verts for face in vertex.link_faces}
    for uvs, copy in _pairs(draft):
        for face in faces:
            for loop in face.loops:
                loop[copy] = loop[uvs].uv.to_3d()
    made = bmesh.ops.bevel(draft, geom=edges, affect="EDGES", profile=0.5, **options)
    settle_uvs(draft, made["verts"])
    return made


@contextlib.contextmanager
def uvs_copied(obj: Any) -> Iterator[None]:
    """The same for a Bevel modifier: call settle_uvs on a draft of what the object shows meanwhile."""
    is_bevelled = any(one.type == "BEVEL" and one.show_viewport for one in obj.modifiers)
    mesh = obj.data
    count = len(mesh.uv_layers) if is_bevelled and obj.type == "MESH" and not (mesh.library or mesh.is_editmode) else 0
    with contextlib.ExitStack() as undo:
        for index in range(count):
            flat, copied = [0.0] * (2 * len(mesh.loops)), [0.0] * (3 * len(mesh.loops))
            mesh.uv_layers[index].data.foreach_get("uv", flat)
            copied[0::3], copied[1::3] = flat[0::2], flat[1::2]
            name = _COPY.format(index)
            mesh.attributes.new(name, "FLOAT_VECTOR", "CORNER").data.foreach_set("vector", copied)
            undo.callback(lambda name=name: mesh.attributes.remove(mesh.attributes[name]))  # type: ignore[misc]
            mesh.update()
        yield


def settle_uvs(draft: Any, vertices: Iterable[Any]) -> None:
    """Average the copies at these vertices, and remove the copies."""
    pairs = _pairs(draft)
    for uvs, copy in pairs:
        for vertex in vertices:
            loops = vertex.link_loops[:]
            copies = [loop[copy][:2] for loop in loops]
            if len(set(copies)) > 1:  # equal numbers have the same sum in any order
                _average([loop[uvs] for loop in loops], copies)
    layers = draft.loops.layers.float_vector
    for name in [copy.name for _, copy in pairs]:
        layers.remove(layers[name])


def _average(corners: list[Any], copies: list[Any]) -> None:
    """The corners to which Blender gave one UV get the exact mean of their copies. Those across a seam stay apart."""
    merged = [corner.uv[:] for corner in corners]
    for uv in set(merged):
        meeting = [index for index, other in enumerate(merged) if math.dist(other, uv) < _SAME_UV]
        mean = [math.fsum(axis) / len(meeting) for axis in zip(*[copies[index] for index in meeting], strict=True)]
        if meeting and math.dist(mean, uv) < _SAME_UV:  # or else another modifier has moved them
            for index in meeting:
                corners[index].uv = mean


def _pairs(draft: Any) -> list[tuple[Any, Any]]:
    layers = draft.loops.layers
    found = ((uvs, layers.float_vector.get(_COPY.format(index))) for index, uvs in enumerate(layers.uv.values()))
    return [(uvs, copy) for uvs, copy in found if copy]
