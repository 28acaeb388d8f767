"""Passed to `blender --python`: starts the add-on beside this file without installing it."""

import importlib.util
import os
import sys
import threading
import traceback
from pathlib import Path

import bpy


def _exit_with_parent() -> None:
    """The parent holds the other end of standard input, so this returns however it dies."""
    os.read(0, 1)
    os._exit(0)


def main() -> None:
    # Its own name, because an installed copy may already be imported as `burin`.
    spec = importlib.util.spec_from_file_location("burin_embedded", Path(__file__).with_name("burin") / "__init__.py")
    assert spec and spec.loader
    package = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    lifecycle = importlib.import_module(f"{spec.name}.lifecycle")

    private = os.environ.pop("BURIN_PRIVATE_FOLDER", "")
    if private and sys.platform != "win32":  # there the parent uses a job object
        threading.Thread(target=_exit_with_parent, daemon=True).start()
    lifecycle.start(Path(private) if private else None, os.environ.pop("BURIN_INSTANCE", ""))
    if bpy.app.background:
        lifecycle.serve_forever()


try:
    main()
except Exception:  # a window would stay open, and the client would wait for it
    traceback.print_exc()
    os._exit(1)
