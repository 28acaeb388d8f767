"""Starting and stopping the service, and the hooks by which Blender drives it."""

import atexit
import sys
import traceback
from pathlib import Path
from typing import Any

import bpy
from bpy.app.handlers import persistent

from . import panel
from .discovery import kept_address
from .service import Service

# Where the running copy leaves its stop function, so that an installed and an embedded copy never both run.
_RUNNING = "burin_stop"
_service: Service | None = None
_stopping = False


def start(folder: Path | None = None, instance: str = "") -> Service:
    global _service, _stopping
    getattr(sys, _RUNNING, lambda: None)()
    port, token = (0, "") if folder else kept_address()
    try:
        _service = Service(port, token, folder, instance)
    except OSError:  # another Blender has the kept port
        _service = Service(0, "", folder, instance)
    _stopping = False
    setattr(sys, _RUNNING, _shut_down)
    atexit.register(_shut_down)
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).append(handler)
    panel.register(_service)
    if not bpy.app.background:
        bpy.app.timers.register(_tick, persistent=True)
    return _service


def stop() -> None:
    """Stop at the next tick, since the caller may be a script that the service is running."""
    global _stopping
    _stopping = True


def service() -> Service:
    assert _service
    return _service


def serve_forever() -> None:
    """Timers never fire under -b."""
    while _tick(0.05) is not None:
        pass


def _shut_down() -> None:
    global _service
    if _service is None:
        return
    service, _service = _service, None
    service.close()
    panel.unregister()
    for event, handler in _HANDLERS:
        handlers = getattr(bpy.app.handlers, event)
        if handler in handlers:
            handlers.remove(handler)


def _tick(wait: float = 0.0) -> float | None:
    if _stopping:
        _shut_down()
    if _service is None:
        return None
    try:
        _service.tick(0.0 if _service.warming else wait)
    except Exception:  # Blender drops a timer that raises
        traceback.print_exc()
    return 0.0


@persistent
def _on_update(_scene: Any, depsgraph: Any) -> None:
    if _service and depsgraph.mode == "VIEWPORT":
        editor = _service.editor
        editor.ledger.notice(depsgraph)
        if not editor.inside:
            _service.revision += 1
            _service.activity.updated |= not (bpy.app.background or _service.calling)


@persistent
def _on_frame(_scene: Any, depsgraph: Any) -> None:
    if _service and depsgraph.mode == "VIEWPORT":
        ledger, screen = _service.editor.ledger, bpy.context.screen
        ledger.frame_moved = True
        # A script's frame_set also evaluates its earlier writes, which no other event then reports.
        if not (screen and (screen.is_animation_playing or screen.is_scrubbing)):
            ledger.notice(depsgraph)


@persistent
def _before_move(*_: Any) -> None:
    if _service:
        _service.editor.before_move()


@persistent
def _after_move(*_: Any) -> None:
    if _service:
        _service.editor.after_move()
        _service.revision += 1


@persistent
def _after_load(*_: Any) -> None:
    global _stopping
    _stopping = False  # factory settings disable every add-on on the way, and the link should survive that
    if _service:
        _service.file_loaded()


_HANDLERS = [
    ("depsgraph_update_post", _on_update),
    ("frame_change_post", _on_frame),
    ("undo_pre", _before_move),
    ("redo_pre", _before_move),
    ("undo_post", _after_move),
    ("redo_post", _after_move),
    ("load_post", _after_load),
]
