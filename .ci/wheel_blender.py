"""Blender's command line for the bpy wheel, which is a Python module and has none. It never opens a window."""

import atexit
import os
import shutil
import sys
import traceback
from pathlib import Path

import bpy

# Options that change nothing without a window, and how many values follow each.
IGNORED = {"-b": 0, "--background": 0, "--factory-startup": 0, "-noaudio": 0, "--window-geometry": 4}
AUTOEXEC = {"-y": True, "--enable-autoexec": True, "-Y": False, "--disable-autoexec": False}


def run_python(source: str | bytes, filename: str, exit_code: int) -> None:
    """Blender goes on after a script has failed, unless it was given an exit code for that."""
    try:
        exec(compile(source, filename, "exec"), {"__name__": "__main__", "__file__": filename})
    except Exception:
        traceback.print_exc()
        if exit_code:
            sys.exit(exit_code)


def open_file(path: str, permission: dict[str, bool]) -> None:
    try:
        bpy.ops.wm.open_mainfile(filepath=os.path.abspath(path), **permission)
    except RuntimeError as error:
        sys.exit(str(error))


def main(options: list[str]) -> None:
    if {"-b", "--background", "-v", "--version"}.isdisjoint(options):
        sys.exit("the bpy wheel has no window: give --background, or use another Blender")
    if "--factory-startup" not in options and Path(bpy.utils.user_resource("CONFIG"), "userpref.blend").exists():
        bpy.ops.wm.read_userpref()  # the module always starts with the factory's
    # The permission holds wherever it stands. All other options take effect in their order.
    choices = [AUTOEXEC[option] for option in options if option in AUTOEXEC]
    permission = {"use_scripts": choices[-1]} if choices else {}
    exit_code = 0
    remaining = iter(option for option in options if option not in AUTOEXEC)
    for option in remaining:
        if option in IGNORED:
            for _ in range(IGNORED[option]):
                next(remaining)
        elif option in ("-v", "--version"):
            print("Blender", bpy.app.version_string)
            return
        elif option == "--python-exit-code":
            exit_code = int(next(remaining))
        elif option == "--python-expr":
            run_python(next(remaining), "<string>", exit_code)
        elif option in ("-P", "--python"):
            script = Path(next(remaining)).absolute()
            run_python(script.read_bytes(), str(script), exit_code)
        elif option.startswith("-"):
            sys.exit(f"{option} is not among the options that {__file__} knows: add it there")
        else:
            open_file(option, permission)


def leave(status: int | str | None) -> None:
    """After a render the module can hang while Python unloads it, so the process ends before that."""
    if isinstance(status, str):
        print(status, file=sys.stderr)
        status = 1
    scratch = Path(bpy.app.tempdir)
    atexit._run_exitfuncs()
    if scratch.name.startswith("blender_"):  # if Blender could not make a folder of its own, it uses the system's
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(status or 0)


sys.argv[0] = bpy.app.binary_path = str(Path(__file__).with_name("blender"))
try:
    main(sys.argv[1 : sys.argv.index("--") if "--" in sys.argv else None])
except SystemExit as request:
    leave(request.code)
leave(0)
