"""Appending a .blend file's objects as its author arranged them, without letting its Python run."""

import gzip
import zlib
from pathlib import Path
from typing import Any

import bpy

from ...runtime.common.datablocks import by_uid, remove
from .formats import unreadable
from .settings import frame_rate, layer_collections


def append(file: Path) -> float | None:
    """Bring in the file's fullest scene, or all its objects if it has none. Return that scene's frame rate."""
    if Path(bpy.data.filepath).is_file() and file.samefile(bpy.data.filepath):  # Blender would crash
        raise ValueError(f"{file.name} is the open file: copy its objects in a script, or import another file")
    if bpy.app.version < (4, 5) and _is_big_endian(file):
        raise ValueError(f"{file.name} is from a PowerPC, and could crash this Blender: open it and save it again")
    known = set(by_uid())
    libraries: Any = bpy.data.libraries
    try:
        with libraries.load(str(file)) as (source, target):
            target.objects, target.scenes = source.objects, source.scenes
    except (OSError, RuntimeError) as error:
        raise unreadable(file, error) from None
    # Nothing has been evaluated yet: the objects join the user's scene only after this.
    for block in added_since(known):
        _disarm(block)
    scenes = [scene for scene in target.scenes if scene]
    fullest = max(scenes, key=lambda scene: len(scene.objects), default=None)
    rate = frame_rate(fullest) if fullest and fullest.objects else None
    if rate:
        _link_contents(fullest)
    else:
        _link_loose([obj for obj in target.objects if obj])
    for scene in scenes:
        scene.user_remap(bpy.context.scene)  # drivers may read the scene
    remove(scenes)
    while unused := [block for block in added_since(known) if _is_unused(block)]:
        remove(unused)
    return rate


def added_since(known: set[int]) -> list[Any]:
    return [block for key, block in by_uid().items() if key not in known]


def _is_big_endian(file: Path) -> bool:
    try:
        with gzip.open(file) as unzipped:
            header = unzipped.read(9)
    except (OSError, EOFError, zlib.error):
        with file.open("rb") as plain:
            header = plain.read(9)
    return header in (b"BLENDER_V", b"BLENDER-V")


def _is_unused(block: Any) -> bool:
    return not (block.users_id if isinstance(block, bpy.types.Library) else block.users)


def _link_loose(objects: list[Any]) -> None:
    shapes = {bone.custom_shape for obj in objects if obj.pose for bone in obj.pose.bones}
    for obj in objects:
        if not obj.users_collection and obj not in shapes:
            bpy.context.collection.objects.link(obj)


def _link_contents(scene: Any) -> None:
    """What the author had hidden, such as cutters and a rig's widgets, stays hidden."""
    theirs, ours = scene.view_layers[0], bpy.context.view_layer
    hidden = [obj for obj in theirs.objects if obj and obj.hide_get(view_layer=theirs)]
    for obj in scene.collection.objects:
        bpy.context.collection.objects.link(obj)
    for collection in scene.collection.children:
        bpy.context.collection.children.link(collection)
    ours.update()
    for obj in hidden:
        obj.hide_set(True)
    entries = layer_collections(ours)
    for collection, entry in layer_collections(theirs).items():
        if collection in entries:
            entries[collection].exclude, entries[collection].hide_viewport = entry.exclude, entry.hide_viewport


def _disarm(block: Any) -> None:
    """With Auto Run on, a file's Python drivers would run now, and its registered texts at the next load."""
    if isinstance(block, bpy.types.Text):
        block.use_module = False
    for owner in (block, getattr(block, "node_tree", None)):
        if animation := getattr(owner, "animation_data", None):
            for curve in list(animation.drivers):
                if curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression:
                    animation.drivers.remove(curve)
