"""An object's surface as it is drawn: evaluated, in world space, and with split vertices joined again."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bmesh
import bpy

# Vertices closer than this share of the mesh's size are one vertex.
WELD_SHARE = 1e-6


@contextmanager
def welded(obj: Any) -> Iterator[Any]:
    """A temporary BMesh. Formats such as glTF split vertices at every seam, which is no hole."""
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh = bmesh.new()
    try:
        if data := evaluated.to_mesh():
            mesh.from_mesh(data)
        evaluated.to_mesh_clear()
        rims = [vertex for vertex in mesh.verts if vertex.is_boundary]
        size = max((vertex.co.length for vertex in rims), default=0)
        bmesh.ops.remove_doubles(mesh, verts=rims, dist=size * WELD_SHARE)
        mesh.transform(evaluated.matrix_world)
        if evaluated.matrix_world.is_negative:
            bmesh.ops.reverse_faces(mesh, faces=list(mesh.faces))
        mesh.normal_update()
        yield mesh
    finally:
        mesh.free()
