"""Turning a bare copy into a whole file."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from . import disk_caches, painted_images


def datablocks() -> Iterator[Any]:
    properties: Any = bpy.data.bl_rna.properties
    for prop in properties:
        if prop.type == "COLLECTION" and prop.identifier != "all_ids":
            yield from getattr(bpy.data, prop.identifier)


@contextlib.contextmanager
def unused_data_kept() -> Iterator[None]:
    """Blender saves only what has a user. An extra user, unlike a fake one, is not itself saved."""
    unused = [block for block in datablocks() if not block.users and not block.library]
    try:
        for block in unused:
            block.use_extra_user = True
        yield
    finally:
        for block in unused:
            block.use_extra_user = False


def save_again() -> None:
    """Save over a file that was only just written, so without a backup of it."""
    paths = bpy.context.preferences.filepaths
    backups, paths.save_version = paths.save_version, 0
    try:
        with unused_data_kept():
            bpy.ops.wm.save_as_mainfile(filepath=bpy.data.filepath, relative_remap=False)
    finally:
        paths.save_version = backups


def mend(repairs: dict[str, Any], pack: bool) -> None:
    for cache in repairs["caches"]:
        disk_caches.point_at(cache)
    for image in repairs["images"]:
        (painted_images.pack if pack else painted_images.put_back)(image, Path(repairs["pieces"]))


def main(folder: Path) -> None:
    mend(json.loads((folder / "job.json").read_bytes()), pack=True)
    save_again()
