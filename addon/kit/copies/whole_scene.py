"""Copying the scene whole, and leaving the user's session as it was.

`capture` is quick: it writes a bare .blend file, and keeps what that lacks as shared pieces. `complete` makes one file
of those that plain Blender opens. A render only needs `lay_caches`, and mends its copy in memory.
"""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from ...runtime.common.datablocks import by_uid
from ..base import processes
from ..base.borrow import Borrowed
from ..worker import disk_caches, mending
from . import other_blender
from .store import Store

# What a bare copy lacks: "images", "caches", and "scripts" for the user's permission.
Manifest = dict[str, Any]
Placer = Callable[[Path, Path], object]

_MEND_SECONDS = 3000


def capture(path: Path, store: Store, remap_paths: bool) -> Manifest:
    """Without remap_paths, the copy's relative paths hold only in the original's folder."""
    with Borrowed():
        manifest = describe(store)
        if bpy.app.version >= (4, 2) or bpy.app.background:
            with mending.unused_data_kept():
                bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=False, relative_remap=remap_paths)
        else:
            # In older windows Save Copy marks the file as saved, and Blender would then quit without asking.
            bpy.ops.ed.flush_edits()
            with mending.unused_data_kept():
                blocks = set(by_uid().values())
                bpy.data.libraries.write(str(path), blocks, path_remap="ABSOLUTE" if remap_paths else "NONE")
    return manifest


def describe(store: Store) -> Manifest:
    return {"images": store.keep_images(), "caches": store.keep_caches(), "scripts": other_blender.scripts_allowed()}


def pieces_of(manifest: Manifest) -> dict[str, int]:
    """The size of each piece that a copy needs."""
    tiles = [tile for image in manifest["images"] for tile in image["tiles"]]
    return {part["piece"]: part["bytes"] for part in (*tiles, *manifest["caches"]) if "piece" in part}


def complete(path: Path, manifest: Manifest, store: Store, final: Path) -> list[str]:
    """Make the bare copy at path whole, for use under its final name. Return the caches that could not be had."""
    repairs, lost = lay_caches(manifest, store, final, shutil.copy2)
    if not repairs["images"] and not repairs["caches"]:
        return lost
    with tempfile.TemporaryDirectory(dir=bpy.app.tempdir) as folder:
        options = "--factory-startup", "--disable-autoexec"
        command = other_blender.command(Path(folder), "worker.mending", repairs, path, *options)
        result = processes.run(command, _MEND_SECONDS)
    if path != final:  # opening the copy may have begun a cache under its passing name
        shutil.rmtree(disk_caches.home(path), ignore_errors=True)
    if result.returncode:
        cause = (result.stderr or result.stdout).decode("utf-8", "replace").strip()[-300:]
        raise RuntimeError(f"the unsaved images and the caches could not be put into the copy: {cause}")
    return lost


def lay_caches(manifest: Manifest, store: Store, blend: Path, place: Placer) -> tuple[dict[str, Any], list[str]]:
    """Give a copy caches of its own, beside it. Return what copy_mend must do, and the caches that are lost."""
    home, moved, lost = disk_caches.home(blend), [], []
    for number, cache in enumerate(manifest["caches"]):
        target = home
        if "setting" in cache:
            target = home / f"{cache['kind']}_{number}"
            moved.append({**cache, "moved_to": f"//{home.name}/{target.name}"})
        source = store.folder / cache["piece"] if "piece" in cache else Path(cache["folder"])
        files = disk_caches.listing(source, cache["kind"]) if cache["files"] else []
        if disk_caches.fingerprint(cache["folder"], files) != cache["fingerprint"]:
            lost.append(cache["folder"])
            continue
        for name, _, _ in files if source.resolve() != target.resolve() else ():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).unlink(missing_ok=True)  # a checkpoint may share the old file
            place(source / name, target / name)
    return {"images": manifest["images"], "caches": moved, "pieces": str(store.folder)}, lost


def share(source: Path, target: Path) -> None:
    """For a copy that is soon thrown away, and so need not hold gigabytes of its own."""
    for link in (os.link, os.symlink):
        try:
            link(source, target)
            return
        except OSError:
            continue
    shutil.copy2(source, target)
