"""Bringing files into the scene: models, texture sets and HDRIs, each with its credit."""

import contextlib
import io
from pathlib import Path
from typing import Any

import bpy

from ...runtime.common import unkeyed
from ...runtime.common.datablocks import by_uid
from ..looks import textures
from ..looks.lighting import new_world
from ..looks.materials import material
from ..trees.nodes import connect, node
from . import collada, dressing, formats, linked_files, placing, settings, speed, wavefront
from .appending import added_since, append

CREDIT_KEYS = ("source", "author", "licence", "url")


def bring(
    path: str,
    name: str = "",
    objects: Any = None,
    size: float | None = None,
    location: Any = None,
    credit: dict[str, str] | None = None,
    pictures: list[str] | None = None,
    came_in: str = "",
) -> str:
    """Import a model, put an HDRI in the world, or put a folder of maps or an image on objects.

    Lost textures are looked for among the pictures, given from the model's folder, or else in all of that folder.
    If the model came in a "folder" or an "archive" and has no textures, the pictures are its texture set.
    """
    file = Path(bpy.path.abspath(path)).expanduser().absolute()
    if not file.exists():
        raise ValueError(f"there is no file {file}: check the path")
    suffix, name = file.suffix.lower(), name or file.stem
    notes: list[str] = []
    with contextlib.redirect_stdout(io.StringIO()) as printed:  # which map went to which socket
        if suffix in (".hdr", ".exr"):
            world, background = new_world(name)
            connect(background, {0: node(world, "ShaderNodeTexEnvironment", image=textures.load(file))})
            made = [world]
        elif file.is_dir() or suffix in textures.IMAGE_SUFFIXES:
            made = [material(image=str(file), objects=objects, name=name)]
        else:
            with unkeyed.kept():
                new, notes = _read_model(file)
            parts, images = _of_type(new, bpy.types.Object), _of_type(new, bpy.types.Image)
            nearby = None if pictures is None else [file.parent / picture for picture in pictures]
            notes += linked_files.keep_caches(_of_type(new, bpy.types.CacheFile))
            notes += linked_files.pack_images(images, file, nearby, foreign=bool(credit) or came_in == "archive")
            if came_in and nearby and not any(image.packed_file for image in images):
                notes += dressing.dress(parts, nearby, name)
            root = placing.arrange(parts, name, size, location)
            made = [root, *(obj for obj in parts if obj != root)]
    for block in made:
        for key, value in (credit or {}).items():
            block[f"asset_{key}"] = value
    return "\n".join([f"Imported as {made[0].name}.", *notes, *printed.getvalue().splitlines()])


def credit_of(block: Any) -> str:
    source, author, licence, url = (block.get(f"asset_{key}") for key in CREDIT_KEYS)
    return f"from {source}, by {author}, {licence}" + f", {url}" * bool(url) if source else ""


def credits() -> str:
    users: dict[str, str] = {}
    for block in by_uid().values():
        if credit := credit_of(block):
            users.setdefault(credit, block.get("asset_title") or block.name)
    return "\n".join(f"{name}: {credit}" for credit, name in users.items()) or "This file has no imported assets."


def _read_model(file: Path) -> tuple[list[Any], list[str]]:
    """Return the new datablocks, and notes for the user."""
    known, suffix, scene = set(by_uid()), file.suffix.lower(), bpy.context.scene
    own_rate = settings.frame_rate(scene)
    notes: list[str] = []
    file_rate = None
    with settings.kept():
        if suffix == ".blend":
            file_rate = append(file)
        elif suffix == ".obj":
            with wavefront.cleaned(file, notes) as clean:
                formats.run_importer(clean)
        elif suffix == ".dae" and suffix in formats.readable():
            collada.import_apart(file)
        else:
            formats.run_importer(file)
            # An importer either converts to the scene's rate, or gives the scene the rate of its file.
            file_rate = speed.usd_rate(file) if suffix.startswith(".usd") else settings.frame_rate(scene)
    new = added_since(known)
    if all(map(_is_blank, _of_type(new, bpy.types.Object))):
        raise ValueError(f"Blender found no objects in {file.name}: check that it is a whole {suffix} model")
    if file_rate and speed.retime(new, own_rate / file_rate, start=0 if suffix.startswith(".usd") else 1):
        notes.append(f"Its animation was made at {file_rate:.5g} fps, and keeps its speed at {own_rate:.5g} fps.")
    if _of_type(new, bpy.types.Action):
        # The model is measured in the pose that it has at this frame.
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    return new, notes


def _is_blank(obj: Any) -> bool:
    """Some importers answer a file that they cannot read with an empty mesh."""
    return bool(obj.type == "MESH" and not obj.data.vertices and not obj.modifiers)


def _of_type(blocks: list[Any], kind: type) -> list[Any]:
    return [block for block in blocks if isinstance(block, kind)]
