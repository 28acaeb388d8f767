"""Passing Blender's events on to the service."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
from bpy.app.handlers import persistent

from .announcer import saved_file
from .common.stamps import stamp
from .service import Service


class BlenderEvents:
    def __init__(self, service: Service) -> None:
        self._service, self._workspace = service, service.workspace
        self._on_disk = ("", 0)
        self._handlers = [
            ("depsgraph_update_post", _as_handler(self._on_update)),
            ("frame_change_post", _as_handler(self._on_frame)),
            ("undo_pre", _as_handler(self._before_move)),
            ("redo_pre", _as_handler(self._before_move)),
            ("undo_post", _as_handler(self._after_move)),
            ("redo_post", _as_handler(self._after_move)),
            ("save_post", _as_handler(self._after_save)),
            ("load_post", _as_handler(self._after_load)),
        ]

    def listen(self) -> None:
        self._on_disk = saved_file()
        for event, handler in self._handlers:
            getattr(bpy.app.handlers, event).append(handler)

    def stop_listening(self) -> None:
        for event, handler in self._handlers:
            handlers = getattr(bpy.app.handlers, event)
            if handler in handlers:
                handlers.remove(handler)

    def _on_update(self, _scene: Any, depsgraph: Any) -> None:
        if depsgraph.mode != "VIEWPORT":
            return
        service, workspace = self._service, self._workspace
        workspace.editor.ledger.notice(depsgraph)
        if not workspace.editor.inside:
            workspace.revision += 1
            service.activity.updated |= not (bpy.app.background or service.calls.running)

    def _on_frame(self, _scene: Any, depsgraph: Any) -> None:
        if depsgraph.mode != "VIEWPORT":
            return
        ledger, screen = self._workspace.editor.ledger, bpy.context.screen
        ledger.frame_moved = True
        # A script's frame_set also evaluates its earlier writes, which no other event then reports.
        if not (screen and (screen.is_animation_playing or screen.is_scrubbing)):
            ledger.notice(depsgraph)

    def _before_move(self, *_: Any) -> None:
        self._workspace.editor.before_move()

    def _after_move(self, *_: Any) -> None:
        self._workspace.editor.after_move()
        self._workspace.revision += 1

    def _after_save(self, *_: Any) -> None:
        """Blender also calls this for a copy, which leaves the open file as it was."""
        before, self._on_disk = self._on_disk, saved_file()
        if self._on_disk != before:
            with self._service.calls.own_work():
                self._workspace.journal.file_saved(Path(bpy.data.filepath))
                stamp(bpy.data.filepath)

    def _after_load(self, *_: Any) -> None:
        self._on_disk = saved_file()
        self._service.comparison.abandon()
        self._workspace.file_loaded()


def _as_handler(method: Callable[..., None]) -> Any:
    """Only a plain function can be marked to outlast a file load."""

    @persistent
    def burin_handler(first: Any = None, second: Any = None) -> None:
        method(first, second)

    return burin_handler
