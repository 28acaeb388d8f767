"""Giving meshes a UV map in which no faces overlap."""

from typing import Any

import bpy

from ..base.find import some_objects
from ..base.measure import SOLID_TYPES
from ..modelling.drafts import editable, make_mesh, object_mode
from .portability import reads_uvs

_MAX_UV_MAPS = 8


def unwrap(objs: Any, only_if_needed: bool = False) -> list[Any]:
    """Make a new active UV map, or only where it is missing or overlaps. Return the objects that got one.

    A map that a texture reads stays as it is, and the new one is added beside it.
    """
    from . import uv_layout  # numpy is slow to load

    done = []
    with object_mode():
        found = surfaces(objs)
        for obj in found:
            make_mesh(obj)
        for mesh, obj in {obj.data: obj for obj in reversed(found) if obj.data.polygons}.items():
            if not (only_if_needed and uv_layout.is_fit(mesh, mesh.uv_layers.active)):
                lay_out(obj)
                done.append(mesh)
    return [obj for obj in found if obj.data in done]


def surfaces(objs: Any) -> list[Any]:
    """The objects, with the parts of an empty or an armature in its place."""
    found = []
    for obj in some_objects(objs):
        parts = [] if obj.type in SOLID_TYPES else [one for one in obj.children_recursive if one.type in SOLID_TYPES]
        found += [editable(one) for one in parts or [obj]]
    return list(dict.fromkeys(found))


def wearers(mesh: Any) -> list[Any]:
    return [obj for obj in bpy.data.objects if obj.data == mesh]


def rendered_map(mesh: Any) -> Any:
    """The map of textures that name none."""
    return next((layer for layer in mesh.uv_layers if layer.active_render), mesh.uv_layers.active)


def lay_out(obj: Any, slots: set[int] | None = None) -> None:
    """Unwrap the faces of these slots, or all, into the map that is then active."""
    from . import uv_layout

    mesh, layers = obj.data, obj.data.uv_layers
    is_in_use = any(map(_uses_uvs, wearers(mesh) if mesh.users > 1 else [obj]))
    if is_in_use and len(layers) >= _MAX_UV_MAPS:
        raise ValueError(f"{obj.name} has {len(layers)} UV maps, and Blender allows no more: remove one")
    points = uv_layout.project(obj, slots)
    if not layers or is_in_use:
        layers.active = layers.new(name="Unwrapped" if layers else "UVMap")
    layers.active.data.foreach_set("uv", points.ravel())
    mesh.update()


def _uses_uvs(obj: Any) -> bool:
    return any(reads_uvs(slot.material) for slot in obj.material_slots) or any(
        getattr(modifier, "texture_coords", "") == "UV" for modifier in obj.modifiers
    )
