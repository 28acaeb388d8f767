"""Running a module of the kit in a Blender of its own, with no more permission for scripts than the user gave."""

import ctypes
import json
import sys
from pathlib import Path
from typing import Any

import bpy

_WORKER_MODULES = ("disk_caches", "driver_functions", "jobs", "mending", "painted_images", "render")
_MODULES = ("runtime.common.pixels", *(f"kit.worker.{name}" for name in _WORKER_MODULES))
# The scripts that Blender runs before and after it opens the file.
_PREPARE = """
import importlib, pathlib, sys, bpy
folder = pathlib.Path(__file__).parent
sys.path.insert(0, str(folder))
module = importlib.import_module("burin_worker.kit." + sys.argv[-1])
if hasattr(module, "before_evaluation"):
    bpy.app.handlers.load_post.append(bpy.app.handlers.persistent(lambda *_: module.before_evaluation(folder)))
"""
_START = """
import pathlib, sys
sys.modules["burin_worker.kit." + sys.argv[-1]].main(pathlib.Path(__file__).parent)
"""
# Bits of Blender's global flags.
_SCRIPTS_ALLOWED, _SCRIPTS_FAILED = 1 << 13, 1 << 15


def command(folder: Path, module: str, job: dict[str, Any], blend: Path, *options: str) -> list[str]:
    """Lay the job in the folder. The command opens the file and calls the module's main with that folder.

    A module may also have before_evaluation, which is called once the file is read and before its scene is evaluated.
    """
    loader: Any = sys.modules[__name__].__loader__
    build = __name__.rsplit(".", 3)[0]
    for name in _MODULES if module.startswith("worker.") else _whole_kit(loader, build):
        path = folder / "burin_worker" / f"{name.replace('.', '/')}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(loader.get_source(f"{build}.{name}"), "utf-8")
    (folder / "job.json").write_text(json.dumps(job), "utf-8")
    (folder / "start.py").write_text(_START, "utf-8")
    (folder / "prepare.py").write_text(_PREPARE, "utf-8")
    steps = ["--python", str(folder / "prepare.py"), str(blend), "--python", str(folder / "start.py")]
    return [bpy.app.binary_path, "-b", *options, "--python-exit-code", "1", *steps, "--", module]


def _whole_kit(loader: Any, build: str) -> list[str]:
    """Without the packages' own files, so that the other Blender imports only what its job needs."""
    modules = loader._sources.keys() - loader._packages  # installed add-ons have no other way to list them
    names = (module.removeprefix(f"{build}.") for module in modules)
    return [name for name in names if name.startswith(("kit.", "runtime.common."))]


class _GetSet(ctypes.Structure):
    """CPython's PyGetSetDef."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("get", ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.c_void_p)),
        ("set", ctypes.c_void_p),
        ("doc", ctypes.c_char_p),
        ("closure", ctypes.c_void_p),
    )


def scripts_allowed() -> bool:
    """Whether the open file may run its own Python.

    Blender tells only whether a script has been refused so far. The getter behind that reads any bit that it is given.
    """
    descriptor = vars(type(bpy.app))["autoexec_fail"]
    definition = id(descriptor) + object.__basicsize__ + 3 * ctypes.sizeof(ctypes.c_void_p)
    getset = ctypes.POINTER(_GetSet).from_address(definition).contents
    if getset.closure != _SCRIPTS_FAILED:  # a Blender that has moved its flags
        return scripts_allowed_everywhere() and not bpy.app.autoexec_fail
    return bool(getset.get(bpy.app, _SCRIPTS_ALLOWED))


def scripts_allowed_everywhere() -> bool:
    preferences = bpy.context.preferences
    return bool(preferences.filepaths.use_scripts_auto_execute and not preferences.autoexec_paths)
