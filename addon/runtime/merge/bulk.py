"""Copying long data into a datablock that stays the same datablock."""

from typing import Any

import bmesh

from .states import has_weights

# The kinds of handle come first, since setting one moves the handle.
_KEY_PROPERTIES = (
    "handle_left_type handle_right_type interpolation easing type back amplitude period co handle_left handle_right"
).split()


def copy_mesh(source: Any, mesh: Any) -> None:
    """Shape keys and weights would not come along, so such a mesh is left for a copy to replace."""
    if source is None or source.shape_keys or mesh.shape_keys or has_weights(source) or has_weights(mesh):
        return
    scratch = bmesh.new()
    try:
        scratch.from_mesh(source)
        mesh.clear_geometry()
        scratch.to_mesh(mesh)
    finally:
        scratch.free()
    mesh.update()


def copy_keys(source: Any, curve: Any) -> None:
    keys = curve.keyframe_points
    for index in reversed(range(len(keys))):
        keys.remove(keys[index], fast=True)
    keys.add(len(source.keyframe_points))
    for original, key in zip(source.keyframe_points, keys, strict=True):
        for name in _KEY_PROPERTIES:
            setattr(key, name, getattr(original, name))
    curve.id_data.update_tag()
