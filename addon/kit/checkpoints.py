"""Copies of the scene on disk, for when Blender crashes or a turn has left the undo stack."""

import contextlib
import json
import secrets
import shutil
import time
from collections import Counter
from pathlib import Path
from typing import Any

import bpy

from ..burin import lifecycle
from ..burin.datablocks import by_uid
from ..burin.discovery import state_folder, write_private

KEPT_PER_FILE = 10
KEPT_IN_ALL = 60
KEPT_BYTES = 4 << 30
SLOW_SECONDS = 1.0
# A slow save may take this share of the time at most.
_SLOW_SHARE = 1 / 60

_latest: dict[str, Any] = {}


def take(prompt: str, min_interval: float = 0.0, force: bool = False) -> bool:
    """Save a copy unless the latest is still good enough. Return whether one was saved."""
    service = lifecycle.service()
    if not force and _latest.get("document") == service.document and _path(_latest["id"]).exists():
        seconds = _latest["seconds"]
        interval = max(min_interval, seconds / _SLOW_SHARE if seconds > SLOW_SECONDS else 0)
        if _latest["mark"] == _mark() or time.time() - _latest["time"] < interval:
            return False
    name = secrets.token_hex(8)
    path = _path(name)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    started = time.time()
    write_copy(path)
    entry = {"id": name, "time": time.time(), "prompt": prompt, "file": bpy.data.filepath, "document": service.document}
    write_private(path.with_suffix(".json"), {**entry, "bytes": path.stat().st_size})
    _latest.update(entry, seconds=time.time() - started, mark=_mark())
    if not force:  # a restore must not prune what it is about to open
        _prune()
    return True


def write_copy(path: Path, absolute_paths: bool = False) -> None:
    """Write the whole file elsewhere, leaving its path and its dirty flag alone."""
    if bpy.app.version >= (4, 2) or bpy.app.background:
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=False, relative_remap=absolute_paths)
        return
    # In older windows Save Copy marks the file as saved, and Blender would then quit without asking.
    bpy.ops.ed.flush_edits()
    bpy.data.libraries.write(str(path), set(by_uid().values()), path_remap="ABSOLUTE" if absolute_paths else "NONE")


def saved() -> list[dict[str, Any]]:
    """All checkpoints, newest first."""
    entries = []
    for path in _folder().glob("*.json"):
        with contextlib.suppress(OSError, ValueError):  # another Blender may be pruning
            entries.append(json.loads(path.read_bytes()))
    return sorted(entries, key=lambda entry: -entry["time"])


def restore(checkpoint: str) -> str:
    """Open a checkpoint as a new file beside its original, where its relative paths still hold."""
    entry = next((entry for entry in saved() if entry["id"] == checkpoint), None)
    if entry is None:
        raise ValueError("that checkpoint has been pruned: choose another")
    take("(the state before a restore)", force=True)
    original = Path(entry["file"] or "untitled.blend")
    folder = original.parent if entry["file"] and original.parent.is_dir() else state_folder() / "restored"
    folder.mkdir(exist_ok=True)
    copy = (
        folder
        / f"{original.stem.partition('.restored-')[0]}.restored-{time.strftime('%m%d-%H%M%S')}-{checkpoint[:3]}.blend"
    )
    with _path(checkpoint).open("rb") as source, copy.open("xb") as target:
        shutil.copyfileobj(source, target)
    bpy.ops.wm.open_mainfile(filepath=str(copy), load_ui=False)
    return str(copy)


def _mark() -> object:
    service = lifecycle.service()
    return service.revision, service.editor.steps.read()


def _folder() -> Path:
    return state_folder() / "checkpoints"


def _path(name: str) -> Path:
    return _folder() / f"{name}.blend"


def _prune() -> None:
    per_file: Counter[str] = Counter()
    kept = size = 0
    for entry in saved():
        owner = entry["file"] or entry["document"]
        room = per_file[owner] < KEPT_PER_FILE and kept < KEPT_IN_ALL and size + entry["bytes"] <= KEPT_BYTES
        if room or entry["id"] == _latest["id"]:
            per_file[owner] += 1
            kept, size = kept + 1, size + entry["bytes"]
        else:
            _path(entry["id"]).with_suffix(".json").unlink(missing_ok=True)
            _path(entry["id"]).unlink(missing_ok=True)
