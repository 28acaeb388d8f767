"""Putting the texture sets that came with an untextured model on it."""

import re
from pathlib import Path
from typing import Any

import bpy

from ..base.find import listing
from ..looks import textures
from ..looks.texture_sets import TextureSet, best_match, sort_into_sets
from ..trees.nodes import arrange


def dress(objects: list[Any], pictures: list[Path], name: str) -> list[str]:
    """Each material gets the set that its name or its object's points to. If none does, the model's set goes on all."""
    sets, _ = sort_into_sets(pictures)
    meshes = [obj for obj in objects if obj.type == "MESH"]
    if not sets or not meshes:
        return []
    places = [(obj, slot) for obj in meshes for slot in range(len(obj.material_slots) or 1)]
    chosen = [_set_for(obj, slot, sets) for obj, slot in places]
    if not any(chosen):
        chosen = [best_match(sets, name) or sets[0]] * len(places)
    old = {slot.material for obj in meshes for slot in obj.material_slots if slot.material}
    made: dict[tuple[str, bool], Any] = {}
    for (obj, slot), maps in zip(places, chosen, strict=True):
        if maps:
            has_uv = bool(obj.data.uv_layers)
            if (maps.name, has_uv) not in made:
                made[maps.name, has_uv] = _material(maps.name or name, maps, has_uv)
            if not obj.material_slots:
                obj.data.materials.append(None)
            obj.material_slots[slot].material = made[maps.name, has_uv]
    bpy.data.batch_remove([material for material in old if not material.users])
    notes = [f"It had no textures, so those that came with it make {listing(one.name for one in made.values())}."]
    if unused := [one.name for one in sets if one not in chosen]:
        notes.append(f"Texture sets not used: {listing(unused)}.")
    return notes


def _set_for(obj: Any, slot: int, sets: list[TextureSet]) -> TextureSet | None:
    material = obj.material_slots[slot].material if obj.material_slots else None
    # Blender numbers a name that the scene already has.
    names = [re.sub(r"\.\d{3}$", "", block.name) for block in (material, obj) if block]
    return next(filter(None, (best_match(sets, name) for name in names)), None)


def _material(name: str, maps: TextureSet, has_uv: bool) -> Any:
    material = bpy.data.materials.new(name)
    textures.from_maps(material, maps, 1, has_uv)
    arrange(material.node_tree)
    return material
