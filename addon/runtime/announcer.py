"""Telling clients what has changed about this Blender."""

import os
import time

import bpy

from .common.link import Addon, Message, Refusal
from .common.stamps import note_name
from .revert.journal import Journal
from .undo.steps import Steps
from .undo.turns import Turns

_INTERVAL_SECONDS = 0.1


class Announcer:
    def __init__(self, addon: Addon, turns: Turns, journal: Journal) -> None:
        self.state: Message = {}
        self._addon, self._turns, self._journal = addon, turns, journal
        self._announced_at = 0.0
        self.edited_on: object = None

    def due(self) -> bool:
        return time.monotonic() - self._announced_at > _INTERVAL_SECONDS

    def mark_unsaved(self, unsaved: bool = True) -> None:
        """Under -b Blender's own dirty flag is never cleared, so edits are held against the file's time."""
        self.edited_on = saved_file() if unsaved else None

    def announce(self, document: str, revision: int) -> Message:
        self._announced_at, latest = time.monotonic(), self._turns.latest
        undone = {turn.id: turn.status for turn in self._turns.stepped() if turn.status != "applied"}
        state = {
            "version": bpy.app.version_string,
            "pid": os.getpid(),
            "headless": bpy.app.background,
            "file": bpy.data.filepath,
            "document": document,
            "mode": bpy.context.mode,
            "unsaved": self.edited_on == saved_file() if bpy.app.background else bpy.data.is_dirty,
            "revision": revision,
            "latest": latest and latest.id,
            "undone": undone,
            "redoable": self._redoable(undone, revision),
            "reverted": self._journal.reverted(),
        }
        if state != self.state:
            before, self.state = self.state, state
            self._addon.endpoint.broadcast({"event": "state", "state": state})
            if latest and before.get("document") == document and before["file"] != state["file"]:
                self._note_first_save(document)
        return state

    def _redoable(self, undone: dict[str, str], revision: int) -> dict[str, bool]:
        """Any new step drops the undone ones. The stack is read only when that may have happened."""
        if not undone:
            return {}
        if (undone, revision) == (self.state.get("undone"), self.state.get("revision")):
            return dict(self.state["redoable"])
        try:
            return {turn.id: True for turn in self._turns.ahead(Steps.read())}
        except Refusal:  # a redo would be refused too
            return {}

    def _note_first_save(self, document: str) -> None:
        """Lets a client that is not running now find the conversation that this file had under its old name."""
        note = self._addon.state_folder() / "saves" / note_name(bpy.data.filepath)
        self._addon.write_private(note, {"document": document})


def saved_file() -> tuple[str, int]:
    path = bpy.data.filepath
    return path, os.stat(path).st_mtime_ns if os.path.exists(path) else 0
