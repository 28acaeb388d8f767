"""Rendering a copy of the scene in another Blender, so that the window stays usable."""

import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from ..burin import lifecycle
from . import transfer
from .checkpoints import write_copy

_ORPHAN_SECONDS = 5.0
_workers: dict[str, subprocess.Popen[bytes]] = {}


def start(worker: str, **options: Any) -> str:
    """Worker is the script that the other Blender runs."""
    scene = bpy.context.scene
    if not scene.camera:
        raise ValueError("the scene has no camera: add one, for example with light_scene and camera=true")
    folder = Path(transfer.new_folder())
    write_copy(folder / "scene.blend", absolute_paths=True)
    job = {"scene": scene.name, **options}
    (folder / "job.json").write_text(json.dumps(job), "utf-8")
    (folder / "worker.py").write_text(worker, "utf-8")
    command = [bpy.app.binary_path, "-b", *["--disable-autoexec"] * bpy.app.autoexec_fail, str(folder / "scene.blend")]
    with (folder / "log").open("wb") as log:
        process = _workers[str(folder)] = subprocess.Popen(
            [*command, "--python-exit-code", "1", "--python", str(folder / "worker.py")],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
        )
    service = lifecycle.service()
    service.chores.append(_watcher(process, service.calling_turn))
    return str(folder)


def _watcher(process: subprocess.Popen[bytes], turn: Any) -> Callable[[], bool]:
    """End the render with its turn, also if the client dies."""
    seen = time.monotonic()

    def watch() -> bool:
        nonlocal seen
        seen = time.monotonic() if turn.client else seen
        if turn.ended or time.monotonic() - seen > _ORPHAN_SECONDS:
            process.kill()
        return process.poll() is None

    return watch


def poll(folder: str, skip: int) -> dict[str, Any]:
    """Report the finished files after the first few, and how far the present one is."""
    code = _workers[folder].poll()
    files = Path(folder, "done").read_text("utf-8").split("\n")[skip:-1] if Path(folder, "done").exists() else []
    progress = Path(folder, "progress").read_text("utf-8", "replace") if Path(folder, "progress").exists() else ""
    log = Path(folder, "log").read_text("utf-8", "replace")[-2000:] if code else ""
    return {"files": files, "progress": progress, "exited": code is not None, "failed": bool(code), "log": log}


def finish(folder: str) -> None:
    process = _workers.pop(folder)
    process.kill()
    process.communicate()
    transfer.discard(folder)
