"""How each job in a background Blender begins."""

import json
import os
import sys
import threading
from pathlib import Path
from typing import Any

import bpy

from . import driver_functions
from .mending import mend


def read(folder: Path) -> dict[str, Any]:
    job: dict[str, Any] = json.loads((folder / "job.json").read_bytes())
    return job


def begin(folder: Path) -> dict[str, Any]:
    """Give the bare copy of the scene what it lacks, and return the job's options."""
    # On Windows the parent uses a job object: a thread that waits on standard input could hang the loading of a DLL.
    if sys.platform != "win32":
        threading.Thread(target=_exit_with_parent, daemon=True).start()
    job = read(folder)
    mend(job["repairs"], pack=False)
    driver_functions.install(job["drivers"])
    return job


def simulate_until(scene: Any, frame: int) -> None:
    """What a simulation zone has played but not baked is in no file, so it is played again."""
    trees: Any = bpy.data.node_groups
    if any(node.type == "SIMULATION_OUTPUT" for tree in trees if tree.users for node in tree.nodes):
        for earlier in range(scene.frame_start, frame + 1):
            scene.frame_set(earlier)


def _exit_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)
