"""Importers set the frame rate, the range and more from their file. This puts the user's values back."""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy

_PARTS = ("render", "unit_settings", "display_settings", "view_settings", "eevee", "cursor")


@contextlib.contextmanager
def kept() -> Iterator[None]:
    scene, layer = bpy.context.scene, bpy.context.view_layer
    owners = [scene, *(getattr(scene, part) for part in _PARTS if hasattr(scene, part))]
    values = [(owner, name, _read(owner, name)) for owner in owners for name in _settings_of(owner)]
    custom, active_collection = set(scene.keys()), layer.active_layer_collection.collection
    try:
        yield
    finally:
        # Twice, since some settings limit others, as the range's end does its start.
        for owner, name, value in values * 2:
            if _read(owner, name) != value:
                setattr(owner, name, value)
        for key in set(scene.keys()) - custom - set(scene.bl_rna.properties.keys()):
            del scene[key]
        if layer.active_layer_collection.collection != active_collection:
            layer.active_layer_collection = layer_collections(layer)[active_collection]
        layer.update()


def frame_rate(scene: Any) -> float:
    return float(scene.render.fps / scene.render.fps_base)


def layer_collections(layer: Any) -> dict[Any, Any]:
    """Each collection's entry in a view layer, parents first."""
    entries = [layer.layer_collection]
    for entry in entries:
        entries.extend(entry.children)
    return {entry.collection: entry for entry in entries}


def _settings_of(owner: Any) -> list[str]:
    return [
        prop.identifier
        for prop in owner.bl_rna.properties
        if not prop.is_readonly and prop.type != "COLLECTION" and prop.identifier not in ("matrix", "use_nodes")
    ]


def _read(owner: Any, name: str) -> Any:
    value = getattr(owner, name)
    return value if isinstance(value, (str, int, float, set, type(None), bpy.types.bpy_struct)) else tuple(value)
