"""The files that an imported model refers to: finding and packing its textures, and keeping its caches."""

import os
import shutil
from collections import defaultdict
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import bpy

from ...runtime.common import host
from ..base.find import listing
from ..looks import textures

_MAX_FOLDERS = 200


def pictures_under(folder: Path) -> list[Path]:
    found = (Path(parent, name) for parent, _, names in islice(os.walk(folder), _MAX_FOLDERS) for name in names)
    return sorted(path for path in found if path.suffix.lower() in textures.IMAGE_SUFFIXES)


def pack_images(images: list[Any], model: Path, pictures: list[Path] | None, foreign: bool) -> list[str]:
    """Pack each image, from among the pictures if it is not where the model says. Return notes on what happened.

    A foreign file must not pull the user's own pictures into the scene, so it gets only those that came with it.
    """
    images = [image for image in images if image.source in ("FILE", "TILED") and not image.library]
    if images and pictures is None:
        pictures = pictures_under(model.parent)
    by_stem = defaultdict(list)
    for picture in pictures or ():
        by_stem[picture.stem.lower()].append(picture)
    allowed = {picture.resolve() for picture in pictures or ()} if foreign else None
    lost = set()
    for image in images:
        if not image.packed_file:
            wanted = _wanted(image, model)
            found = _find(wanted, by_stem, allowed)
            if not found or not _pack_from(image, found):
                lost.add(wanted.name if wanted.suffix else image.name)
                if foreign or wanted.is_relative_to(bpy.app.tempdir):
                    image.filepath = f"//textures/{wanted.name}"
                continue
        textures.pack(image)
    if not lost:
        return []
    return [f"Lost textures: {listing(sorted(lost))}. Put them beside the model and import it again."]


def _wanted(image: Any, model: Path) -> Path:
    """Where the model says that an image is. For a tiled image, that is its first tile."""
    written = image.filepath.replace("\\", "/")
    if image.source == "TILED":
        written = written.replace("<UDIM>", str(image.tiles[0].number))
    return model.parent / bpy.path.abspath(written)


def _find(wanted: Path, by_stem: dict[str, list[Path]], allowed: set[Path] | None) -> Path | None:
    if os.path.isfile(wanted) and (allowed is None or wanted.resolve() in allowed):
        return wanted

    def likeness(picture: Path) -> int:
        """How many parts of the two paths agree, from the end. With none, the picture is in another format."""
        pairs = zip(reversed(picture.parts), reversed(wanted.parts), strict=False)
        return len(list(takewhile(lambda pair: pair[0].lower() == pair[1].lower(), pairs)))

    return max(by_stem.get(wanted.stem.lower(), ()), key=likeness, default=None)


def _pack_from(image: Any, file: Path) -> bool:
    name = file.name.replace(str(image.tiles[0].number), "<UDIM>") if image.source == "TILED" else file.name
    image.filepath = str(file.with_name(name))
    try:
        image.pack()
    except RuntimeError:
        return False
    return bool(image.packed_file)


def keep_caches(caches: list[Any]) -> list[str]:
    """Alembic and USD animation is read from its file at each frame, so a file that was sent must outlive the call."""
    for cache in caches:
        file = Path(bpy.path.abspath(cache.filepath))
        if host.is_connected() and file.is_relative_to(bpy.app.tempdir):
            sent = Path(bpy.app.tempdir, file.relative_to(bpy.app.tempdir).parts[0])
            home = host.current().state_folder() / "imported" / sent.name
            shutil.copytree(sent, home, dirs_exist_ok=True)
            cache.filepath = str(home / file.relative_to(sent))
    return [f"Its animation is read from {cache.filepath}, which cannot be packed: keep that file." for cache in caches]
