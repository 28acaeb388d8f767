"""What operations share: getting at an object's mesh, and putting the result back."""

import contextlib
import math
from collections.abc import Iterable, Iterator
from typing import Any

import bmesh
import bpy

from ..base.find import an_object
from ..base.measure import SOLID_TYPES
from ..placement.carrying import detach
from ..placement.surfaces import shown_mesh
from .bevelling import settle_uvs, uvs_copied

SHARP_ANGLE = 0.7


def editable(given: Any) -> Any:
    """The object, if it has a shape of its own that may be changed."""
    obj = an_object(given)
    if getattr(obj, "type", None) not in SOLID_TYPES:
        parts = [child.name for child in getattr(obj, "children", ())]
        remedy = f"name one of its parts, such as {parts[0]}" if parts else "give one mesh, curve or text"
        raise ValueError(f"{getattr(obj, 'name', obj)} has no surface of its own: {remedy}")
    if obj.library or obj.data.library:
        raise ValueError(f"{obj.name} is linked from another file: make it local first")
    return obj


@contextlib.contextmanager
def object_mode() -> Iterator[None]:
    """Edit Mode holds its own copy of a mesh, which would overwrite any change."""
    mode = getattr(bpy.context.view_layer.objects.active, "mode", "OBJECT")
    if mode not in ("EDIT", "SCULPT"):
        yield
        return
    bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        if bpy.context.view_layer.objects.active:
            bpy.ops.object.mode_set(mode=mode)  # type: ignore[arg-type,unused-ignore]


def own_data(obj: Any) -> Any:
    """The object's data, copied first if others share it."""
    if obj.data.users - obj.data.use_fake_user > 1:
        obj.data = obj.data.copy()
    return obj.data


def shown_draft(obj: Any) -> Any:
    """A BMesh of what the object shows, in its own space."""
    draft: Any = bmesh.new()
    with uvs_copied(obj), shown_mesh(obj) as mesh:
        if mesh:
            draft.from_mesh(mesh)
    settle_uvs(draft, draft.verts)
    if obj.type != "MESH":  # the caps of curves and text come apart from their sides
        bmesh.ops.remove_doubles(draft, verts=draft.verts, dist=1e-6)
        mark_sharp(draft.edges)
    return draft


def make_mesh(obj: Any) -> None:
    """Turn a curve or a text into a mesh. Only the operator does so and leaves it the same object."""
    if obj.type == "MESH":
        return
    draft, old = shown_draft(obj), own_data(obj)
    layer = bpy.context.view_layer.objects
    selected, active, hidden = list(layer.selected), layer.active, obj.hide_get()
    try:
        for other in selected:
            other.select_set(False)
        obj.hide_set(False)
        obj.select_set(True)
        layer.active = obj
        bpy.ops.object.convert(target="MESH")
    finally:
        obj.select_set(False)
        obj.hide_set(hidden)
        for other in selected:
            other.select_set(True)
        layer.active = active
    if obj.type != "MESH":
        raise ValueError(f"{obj.name} cannot become a mesh while it is disabled or unselectable: enable it first")
    write(obj, draft)
    with contextlib.suppress(ReferenceError):
        if not old.users:
            bpy.data.batch_remove([old])


def mark_sharp(edges: Iterable[Any]) -> None:
    for edge in edges:
        if edge.calc_face_angle(0) > SHARP_ANGLE:
            edge.smooth = False


def write(obj: Any, draft: Any) -> None:
    """Make the draft the object's mesh, and free it."""
    mesh = own_data(obj)
    if bpy.app.version < (4, 1) and not mesh.use_auto_smooth and not all(edge.smooth for edge in draft.edges):
        mesh.use_auto_smooth, mesh.auto_smooth_angle = True, math.pi  # or else sharp edges do not show
    draft.to_mesh(mesh)
    draft.free()
    mesh.update()


def discard(objs: list[Any]) -> None:
    """Remove objects and the data that only they used. Their other children stay where they are."""
    doomed = set(objs)
    for child in [obj for obj in bpy.data.objects if obj.parent in doomed and obj not in doomed]:
        detach(child)
    data = {obj.data for obj in objs if obj.data}
    bpy.data.batch_remove(objs)
    bpy.data.batch_remove([block for block in data if not block.users])
