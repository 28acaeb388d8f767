"""Working on a copy of the scene in another Blender, so that the window stays usable."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from ...runtime.common import host
from ...runtime.common.remedies import fault
from ..base import processes
from ..base.borrow import Borrowed
from ..files import transfer
from ..worker import driver_functions
from . import other_blender, whole_scene
from .store import Store

_ORPHAN_SECONDS = 5.0
_workers: dict[str, subprocess.Popen[bytes]] = {}


def start_render(**options: Any) -> str:
    if not bpy.context.scene.camera:
        raise fault(
            "the scene has no camera",
            for_model="add one, for example with light_scene and camera=true",
            for_person="add one, or let /light studio camera do it",
        )
    return start("worker.render", options)


def start(module: str, options: dict[str, Any]) -> str:
    """Have a module of the kit do the job. Return the folder in which it leaves its progress and its files."""
    with Borrowed() as borrowed:
        folder = Path(transfer.new_folder())
        try:
            command = _prepare(folder, module, options)
            borrowed.stop_point()
        except BaseException:
            transfer.discard(str(folder))
            raise
        with (folder / "log").open("wb") as log:
            process = _workers[str(folder)] = processes.start(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
        host.current().add_chore(_watcher(process, host.current().calling_turn))
    return str(folder)


def _prepare(folder: Path, module: str, options: dict[str, Any]) -> list[str]:
    blend, store = folder / "scene.blend", Store(folder / "pieces")
    with Borrowed() as borrowed:
        # Once saving has remapped an image's path, Blender 5's next undo drops that image's unsaved pixels.
        for image in bpy.data.images:
            if not image.library:
                borrowed.set(image, filepath_raw=bpy.path.abspath(image.filepath_raw))
        manifest = whole_scene.capture(blend, store, remap_paths=True)
    repairs, lost = whole_scene.lay_caches(manifest, store, blend, whole_scene.share)
    if lost:
        raise RuntimeError(f"the cache in {lost[0]} is being written: let its bake finish, and try again")
    job = {"scene": bpy.context.scene.name, "repairs": repairs, "drivers": driver_functions.export(), **options}
    permission = "--enable-autoexec" if manifest["scripts"] else "--disable-autoexec"
    return other_blender.command(folder, module, job, blend, permission)


def _watcher(process: subprocess.Popen[bytes], turn: Any) -> Callable[[], bool]:
    """End the job with its turn, also if the client dies."""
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
    with Borrowed():
        process = _workers.pop(folder)
        process.kill()
        process.communicate()
        transfer.discard(folder)
