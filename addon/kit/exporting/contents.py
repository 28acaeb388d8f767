"""What some objects hold. It is taken of the source and of the file, and the client compares the two."""

import json
from pathlib import Path
from typing import Any

import bpy

from ..base.measure import bounds
from .formats import actions_of


def describe(objects: list[Any], metres_per_unit: float) -> dict[str, Any]:
    meshes = [obj for obj in objects if obj.type == "MESH"]
    if not meshes:
        raise ValueError("no faces came through: give curves a bevel, and check that the objects have faces")
    low, high = bounds(*meshes)
    materials = materials_of(meshes)
    return {
        "size": list((high - low) * metres_per_unit),
        "meshes": len(meshes),
        "triangles": triangles_of(meshes),
        "materials": [material.name for material in materials],
        "textures": [{"name": image.name, "size": image.size[:]} for image in images_of(materials) if image.size[0]],
        **motion_of(objects),
    }


def motion_of(objects: list[Any]) -> dict[str, Any]:
    shapes = [obj.data.shape_keys for obj in objects if obj.type == "MESH" and obj.data.shape_keys]
    return {
        "bones": sum(len(obj.data.bones) for obj in set(objects) if obj.type == "ARMATURE"),
        "shapes": sorted({block.name for keys in shapes for block in keys.key_blocks[1:]}),
        "clips": sorted({action.name for block in (*objects, *shapes) for action in actions_of(block)}),
    }


def clips_in(path: Path) -> list[str]:
    """The clips of a file that was just imported. Importers rename and split them, so glTF's own list is read."""
    if path.suffix.lower() not in (".glb", ".gltf"):
        names = {action.name.rpartition("|")[2] for action in bpy.data.actions}
        return sorted(names or (cache.name for cache in bpy.data.cache_files))
    with path.open("rb") as file:
        length = int.from_bytes(file.read(20)[12:16], "little") if path.suffix.lower() == ".glb" else -1
        return [clip.get("name", "") for clip in json.loads(file.read(length)).get("animations", ())]


def triangles_of(meshes: list[Any]) -> int:
    return sum(len(obj.data.loops) - 2 * len(obj.data.polygons) for obj in meshes)


def materials_of(objects: list[Any]) -> list[Any]:
    return list(dict.fromkeys(slot.material for obj in objects for slot in obj.material_slots if slot.material))


def images_of(materials: list[Any]) -> list[Any]:
    trees = [material.node_tree for material in materials if material.node_tree]
    images: dict[Any, None] = {}
    for tree in trees:  # the list grows with the groups that are met
        for node in tree.nodes:
            if node.type == "TEX_IMAGE" and node.image and any(output.is_linked for output in node.outputs):
                images[node.image] = None
            elif node.type == "GROUP" and node.node_tree and node.node_tree not in trees:
                trees.append(node.node_tree)
    return list(images)
