"""Parts gathered under one handle."""

from typing import Any

import bpy
from mathutils import Vector

from ..base import measure
from ..base.find import an_object
from .space import family, move, objects, reparent, roots, set_world, triple, turn, world
from .surfaces import extent, solids


def bounds(*objs: Any) -> measure.Box:
    """The lowest and highest corner in world space. An empty that holds a group stands for its parts."""
    return measure.bounds([part for obj in objects(*objs) for part in ([obj] if obj.data else solids(family(obj)))])


def group(name: str, *objs: Any, at: Any = None, rot: Any = None, parent: Any = None) -> Any:
    """Parent the objects to a new empty at the middle of their underside, which `at` and `rot` then move."""
    if not isinstance(name, str) or not (parts := roots(objs)):
        raise ValueError('give a name and then the parts, as in kit.group("Table", top, legs)')
    low, high = extent(family(parts))
    handle: Any = bpy.data.objects.new(name, None)
    handle.empty_display_size = max(high - low) / 4 or 1
    (parts[0].users_collection or [bpy.context.collection])[0].objects.link(handle)
    move(handle, Vector((*((low + high) / 2).xy, low.z)))
    if parent is None and all(part.parent == parts[0].parent for part in parts):
        parent = parts[0].parent
    for part in parts:
        reparent(part, handle)
    matrix = world(handle) @ turn(rot)
    if at is not None:
        matrix.translation = triple(at, "at")
    set_world(handle, matrix)
    if parent is not None:
        reparent(handle, an_object(parent))
    return handle
