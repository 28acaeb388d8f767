"""Starting and stopping the host, and the timer by which Blender drives it."""

import atexit
import sys
import traceback
from pathlib import Path
from typing import Any

import bpy
from bpy.app.handlers import persistent

from .discovery import kept_address
from .host import Host

# Where the running copy leaves its stop function, so that an installed and an embedded copy never both run.
_RUNNING = "burin_stop"
_host: Host | None = None
_stopping = False


class BURIN_PT_waiting(bpy.types.Panel):
    """Stands in for the runtime's panel until a client has sent that."""

    bl_label = "Burin"
    bl_category = "Burin"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return _host is not None and _host.runtime is None

    def draw(self, _context: Any) -> None:
        self.layout.label(text="Run burin in a terminal", icon="CONSOLE")


def start(folder: Path | None = None, instance: str = "") -> None:
    global _host, _stopping
    getattr(sys, _RUNNING, lambda: None)()
    port, token = (0, "") if folder else kept_address()
    try:
        _host = Host(port, token, folder, instance)
    except OSError:  # another Blender has the kept port
        _host = Host(0, "", folder, instance)
    _stopping = False
    setattr(sys, _RUNNING, _shut_down)
    atexit.register(_shut_down)
    bpy.app.handlers.load_post.append(_after_load)
    bpy.utils.register_class(BURIN_PT_waiting)
    if not bpy.app.background:
        bpy.app.timers.register(_tick, persistent=True)


def stop() -> None:
    """Stop at the next tick, since the caller may be a script that the runtime is running."""
    global _stopping
    _stopping = True


def host() -> Host:
    assert _host
    return _host


def serve_forever() -> None:
    """Timers never fire under -b."""
    while _tick(0.05) is not None:
        pass


def _shut_down() -> None:
    global _host
    if _host is None:
        return
    closing, _host = _host, None
    closing.close()
    if BURIN_PT_waiting.is_registered:
        bpy.utils.unregister_class(BURIN_PT_waiting)
    if _after_load in bpy.app.handlers.load_post:
        bpy.app.handlers.load_post.remove(_after_load)


def _tick(wait: float = 0.0) -> float | None:
    if _stopping:
        _shut_down()
    if _host is None:
        return None
    try:
        _host.tick(wait)
    except Exception:  # Blender drops a timer that raises
        traceback.print_exc()
    return 0.0


@persistent
def _after_load(*_: Any) -> None:
    global _stopping
    _stopping = False  # factory settings disable every add-on on the way, and the link should survive that
