"""Telling clients, and the discovery file, what has changed about this Blender."""

import os
import time
from pathlib import Path

import bpy

from .discovery import Listing, note_first_save
from .endpoint import Endpoint
from .frames import Message
from .turns import Turns

_INTERVAL_SECONDS = 0.1


class Announcer:
    def __init__(self, instance: str, folder: Path | None, endpoint: Endpoint, turns: Turns) -> None:
        self.state: Message = {}
        self._address = {"instance": instance, "port": endpoint.port, "token": endpoint.token}
        self._listing = Listing(instance, folder)
        self._endpoint, self._turns = endpoint, turns
        self._announced_at = 0.0
        self._edited_on: object = None

    def due(self) -> bool:
        return time.monotonic() - self._announced_at > _INTERVAL_SECONDS

    def mark_unsaved(self, unsaved: bool = True) -> None:
        """Under -b Blender's own dirty flag is never cleared, so edits are held against the file's time."""
        self._edited_on = _saved_file() if unsaved else None

    def announce(self, document: str, revision: int) -> Message:
        self._announced_at, latest = time.monotonic(), self._turns.latest
        state = {
            "version": bpy.app.version_string,
            "pid": os.getpid(),
            "headless": bpy.app.background,
            "file": bpy.data.filepath,
            "document": document,
            "mode": bpy.context.mode,
            "unsaved": self._edited_on == _saved_file() if bpy.app.background else bpy.data.is_dirty,
            "revision": revision,
            "latest": latest and latest.id,
            "undone": {turn.id: turn.status for turn in self._turns.stepped() if turn.status != "applied"},
        }
        if state != self.state:
            before, self.state = self.state, state
            self._endpoint.broadcast({"event": "state", "state": state})
            self._listing.publish(self._address | {key: state[key] for key in ("version", "pid", "headless", "file")})
            if latest and before["document"] == document and before["file"] != state["file"]:
                note_first_save(document, bpy.data.filepath)
        return state

    def withdraw(self) -> None:
        self._listing.withdraw()


def _saved_file() -> tuple[str, int]:
    path = bpy.data.filepath
    return path, os.stat(path).st_mtime_ns if os.path.exists(path) else 0
