"""Run under -b by `burin install`. The client supplies `job`, and is told which Blender and which folder."""

import importlib
import shutil
import sys
from pathlib import Path
from typing import Any

import addon_utils
import bpy


def _places() -> list[tuple[str, Path]]:
    """Each module name that the add-on can have, with its folder. The one to use comes last."""
    places = [("burin", Path(bpy.utils.user_resource("SCRIPTS", path="addons", create=True), "burin"))]
    if bpy.app.version >= (4, 2):
        repos = [repo for repo in bpy.context.preferences.extensions.repos if repo.enabled and not repo.use_remote_url]
        places += [(f"bl_ext.{r.module}.burin", Path(r.directory, "burin")) for r in repos if r.source == "USER"][:1]
    return places


def main(job: dict[str, Any]) -> str:
    if bpy.app.version < (3, 4):
        raise SystemExit("Burin needs Blender 3.4 or later")
    enabled = bpy.context.preferences.addons
    before = set(enabled.keys())
    places = _places()
    module, folder = places[-1]
    for name, old in places:
        if name in enabled and (name != module or not job["files"]):
            addon_utils.disable(name, default_set=True)
        if old.is_symlink():
            old.unlink()
        shutil.rmtree(old, ignore_errors=True)
    if job["files"]:
        folder.mkdir(parents=True)
        for name, source in job["files"].items():
            (folder / name).write_text(source, "utf-8")
        if module == "burin":  # the folder may be new since Blender started
            sys.path.append(str(folder.parent))
        importlib.invalidate_caches()
        if module not in enabled:
            addon_utils.enable(module, default_set=True)
        if module not in enabled:
            raise SystemExit("the add-on could not be enabled")
    if set(enabled.keys()) != before:
        bpy.ops.wm.save_userpref()
    return f"Blender {bpy.app.version_string}, {folder}"
