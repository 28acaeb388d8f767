"""Copies of the scene on disk, for when Blender crashes or a turn has left the undo stack."""

import contextlib
import functools
import json
import os
import secrets
import shutil
import time
from collections import Counter
from pathlib import Path
from typing import Any

import bpy

from ...runtime.common import host
from ..base.borrow import Borrowed
from ..worker import disk_caches
from . import other_blender, whole_scene
from .store import Store

FORMAT = 2
KEPT_PER_FILE = 10
KEPT_IN_ALL = 60
KEPT_BYTES = 4 << 30
SLOW_SECONDS = 1.0
# A slow save may take this share of the time at most.
_SLOW_SHARE = 1 / 60
# A piece that no checkpoint names may belong to one that another Blender is writing.
_STRAY_SECONDS = 3600
_NOTHING_ELSE: whole_scene.Manifest = {"images": [], "caches": []}

_latest: dict[str, Any] = {}


def take(prompt: str, min_interval: float = 0.0, force: bool = False) -> bool:
    """Save a copy unless the latest is still good enough. Return whether one was saved."""
    runtime = host.current()
    if not force and _latest.get("document") == runtime.document and _path(_latest["id"]).exists():
        seconds = _latest["seconds"]
        interval = max(min_interval, seconds / _SLOW_SHARE if seconds > SLOW_SECONDS else 0)
        if _latest["mark"] == runtime.change_mark() or time.time() - _latest["time"] < interval:
            return False
    with Borrowed():  # a stop must not leave half a checkpoint
        _write(prompt)
        if not force:  # a restore must not prune what it is about to open
            _prune()
    return True


def _write(prompt: str) -> None:
    runtime, store = host.current(), _store(_folder())
    name = secrets.token_hex(8)
    path = _path(name)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    started, store.written, store.writing_seconds = time.time(), [], 0.0
    turn = runtime.calling_turn
    entry: dict[str, Any] = {"id": name, "prompt": prompt, "file": bpy.data.filepath, "document": runtime.document}
    try:
        entry.update(whole_scene.capture(path, store, remap_paths=False), turn=turn.id if turn else "")
        entry.update(format=FORMAT, time=time.time(), bytes=path.stat().st_size, scene=bpy.context.scene.name)
        runtime.write_private(path.with_suffix(".json"), entry)
    except Exception:
        path.unlink(missing_ok=True)
        for piece in store.written:
            store.remove(piece)
        raise
    if host.keeps_journal():
        runtime.note_checkpoint(path)
    # New pieces are written once, so their time says nothing about the next checkpoint's.
    _latest.update(entry, seconds=time.time() - started - store.writing_seconds, mark=runtime.change_mark())


def saved() -> list[dict[str, Any]]:
    """All checkpoints, newest first."""
    entries = []
    for path in _folder().glob("*.json"):
        with contextlib.suppress(OSError, ValueError):  # another Blender may be pruning
            entries.append({**_NOTHING_ELSE, **json.loads(path.read_bytes())})
    return sorted(entries, key=lambda entry: -entry["time"])


def restore(checkpoint: str) -> dict[str, Any]:
    """Open a checkpoint as a new file beside its original, where its relative paths still hold."""
    entry = next((entry for entry in saved() if entry["id"] == checkpoint), None)
    if entry is None:
        raise ValueError("that checkpoint has been pruned: choose another")
    if entry["format"] > FORMAT:
        raise ValueError("that checkpoint is from a newer Burin: update this one")
    take("(the state before a restore)", force=True)
    copy = _unused_name(entry)
    with Borrowed():
        try:
            shutil.copyfile(_path(checkpoint), copy)
            lost = whole_scene.complete(copy, _with_caches(entry), _store(_folder()), copy)
        except Exception:
            copy.unlink(missing_ok=True)
            shutil.rmtree(disk_caches.home(copy), ignore_errors=True)
            raise
    if host.keeps_journal():
        host.current().note_copy(copy, of=_path(checkpoint))
    # A window keeps its layout. Under -b there is none, and keeping it would keep the old undo steps too.
    bpy.ops.wm.open_mainfile(filepath=str(copy), load_ui=bpy.app.background, use_scripts=_scripts_allowed(entry))
    # A copy without a window layout does not say which scene was showing.
    if scene := bpy.data.scenes.get(entry.get("scene", "")):
        for window in bpy.context.window_manager.windows[:1]:
            if window.scene != scene:
                window.scene = scene
    return {"path": str(copy), "lost_caches": lost}


def _unused_name(entry: dict[str, Any]) -> Path:
    original = Path(entry["file"] or "untitled.blend")
    beside = entry["file"] and os.access(original.parent, os.W_OK)
    folder = original.parent if beside else host.current().state_folder() / "restored"
    folder.mkdir(exist_ok=True)
    stem = f"{original.stem.partition('.restored-')[0]}.restored-{time.strftime('%m%d-%H%M%S')}"
    while (path := folder / f"{stem}-{secrets.token_hex(2)}.blend").exists():
        pass
    return path


def _with_caches(entry: dict[str, Any]) -> whole_scene.Manifest:
    """Format 1 kept no caches, so the original's point caches are the best there is."""
    if entry["format"] > 1 or not entry["file"]:
        return entry
    folder = disk_caches.home(Path(entry["file"]))
    files = disk_caches.listing(folder, "points")
    cache = {"kind": "points", "folder": str(folder), "files": len(files)}
    return {**entry, "caches": [{**cache, "fingerprint": disk_caches.fingerprint(str(folder), files)}]}


def _scripts_allowed(entry: dict[str, Any]) -> bool:
    if "scripts" in entry:
        return bool(entry["scripts"])
    if entry["file"] and entry["file"] == bpy.data.filepath:
        return other_blender.scripts_allowed()
    return other_blender.scripts_allowed_everywhere()


@functools.cache
def _store(folder: Path) -> Store:
    return Store(folder / "pieces", cache_bytes=KEPT_BYTES // 2)


def _folder() -> Path:
    return host.current().state_folder() / "checkpoints"


def _path(name: str) -> Path:
    return _folder() / f"{name}.blend"


def _prune() -> None:
    per_file: Counter[str] = Counter()
    needed: set[str] = set()
    released: set[str] = set()
    kept = size = 0
    for entry in saved():
        owner, pieces = entry["file"] or entry["document"], whole_scene.pieces_of(entry)
        added = entry["bytes"] + sum(length for piece, length in pieces.items() if piece not in needed)
        room = per_file[owner] < KEPT_PER_FILE and kept < KEPT_IN_ALL and size + added <= KEPT_BYTES
        if room or entry["id"] == _latest["id"]:
            per_file[owner] += 1
            kept, size = kept + 1, size + added
            needed.update(pieces)
        else:
            _path(entry["id"]).with_suffix(".json").unlink(missing_ok=True)
            _path(entry["id"]).unlink(missing_ok=True)
            released.update(pieces)
    store = _store(_folder())
    for path in store.folder.glob("*"):
        with contextlib.suppress(OSError):  # another Blender may be pruning
            if path.name not in needed and (
                path.name in released or time.time() - path.stat().st_mtime > _STRAY_SECONDS
            ):
                store.remove(path.name)
