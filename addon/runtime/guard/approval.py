"""Getting leave for a script's effects outside undo, and recording those that happen.

The first question ends the script, which has done nothing yet and runs again after a yes. Blender stays usable
meanwhile. Any other question pauses the script where it is, so that nothing happens twice.
"""

import contextlib
import io
import sys
import threading
from types import FrameType
from typing import Any

from ..common.host import SCRIPT_FILENAME
from ..common.link import Message
from ..effects.recognise import Effect
from ..files import putback
from ..stop import Stopped, Stopper
from ..undo.turns import Turn
from . import files
from .permit import Permit, is_within, printable, question_about

# How long a paused script may keep Blender waiting for an answer.
PATIENCE_SECONDS = 300.0
_MAX_EFFECTS = 100


class Approval:
    def __init__(self, request: Message, turn: Turn, stopper: Stopper) -> None:
        self.files = files.Files(turn.store)
        self.refused: Message | None = None
        self.can_run_again = True
        self._request, self._turn, self._stopper = request, turn, stopper
        self._permit = Permit(request)
        self._happened: dict[Effect, None] = {}
        self._on_files: list[Effect] = []
        self._variables: dict[str, Any] = {}

    def check(self, found: list[Effect], manner: str = "native", exports: bool = False, beside: str = "") -> None:
        """Raise Stopped unless all may happen. New files within the folder `beside` need no leave."""
        if self.refused:  # the script caught the stop
            raise Stopped
        specific = [one for effect in found for one in self._specify(effect, manner)]
        unkept = not self.files.can_keep(specific)
        lacking = [e for e in specific if not self._permit.covers(e, unkept) and not _is_new_within(e, beside)]
        frame = _script_frame()
        if frame:
            self._variables = frame.f_globals
        if lacking:
            self._ask(
                {**question_about(lacking, unkept), "line": frame.f_lineno if frame else 0, "side_files": exports}
            )
            if not unkept and not self.files.can_keep(specific):  # the disk may have changed during the wait
                return self.check(found, manner, exports, beside)
        for effect in specific:
            self.can_run_again = False
            if effect.paths and effect.kind != "fill":
                self.files.prepare(effect, with_copy=not unkept)
            else:
                self.record(effect)
        return None

    def _specify(self, effect: Effect, manner: str) -> list[Effect]:
        if effect.kind in files.KINDS and effect.paths:
            return self.files.specify(effect, manner)
        return [effect._replace(paths=())]

    def record(self, effect: Effect) -> None:
        if len(self._happened) < _MAX_EFFECTS:
            self._happened[effect] = None

    def _ask(self, question: Message) -> None:
        fresh = self.can_run_again and not self._permit.has_answers
        if not fresh and threading.current_thread() is not threading.main_thread():
            raise PermissionError("this needs approval, which a thread cannot ask for: use no thread")
        permit = None if fresh or not self._request.get("can_answer") else self._wait_for_answer(question)
        if permit is None:
            self.refused = question
            self._stopper.request("blocked")
            raise Stopped
        self._permit.extend(permit)
        # A script that must start again for want of an undo step keeps its answers.
        earlier = (self._request.get("permit") or {}).get("questions", [])
        self._request["permit"] = {**permit, "questions": earlier + permit["questions"]}

    def _wait_for_answer(self, question: Message) -> Message | None:
        turn, request = self._turn, self._request
        if turn.client is None or self._stopper.reason:
            return None
        request["asked"], turn.asking, turn.answer = True, request["id"], None
        turn.client.reply(request, {"status": "asking", "question": question, "request": request["id"]})
        self._stopper.wait_until(lambda: turn.answer is not None, PATIENCE_SECONDS)
        answer: Message = turn.answer or {}
        turn.asking = turn.answer = None
        request["id"] = answer.get("id", request["id"])  # the outcome is the reply to the latest answer
        return None if self._stopper.reason else answer.get("permit")

    def conclude(self, succeeded: bool, painted: set[str]) -> list[Message]:
        """After a failure, put the files back and return them."""
        self._flush_open_files(close=not succeeded and sys.platform == "win32")
        changed, undone = self.files.backup.seal(), []
        if changed and not succeeded:
            undone = putback.perform(changed, painted)
            remaining = {file["path"] for file in undone if file["obstacle"]}
            changed = [entry for entry in changed if entry.path in remaining]
        if changed and succeeded:
            self._turn.changed_files += changed
            self._turn.painted |= painted
        self._on_files = self.files.report(changed)
        return undone

    def _flush_open_files(self, close: bool) -> None:
        """A file that the script left open would change later, and then look like someone else's work.

        Windows cannot put back a file that is open.
        """
        for value in list(self._variables.values()):
            if type(value) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
                with contextlib.suppress(OSError, ValueError):
                    value.flush()
                    if close and value.writable() and value not in (sys.__stdout__, sys.__stderr__):
                        value.close()

    def wire(self) -> list[Message]:
        happened = [*self._on_files[:_MAX_EFFECTS], *self._happened]
        return [{"kind": effect.kind, "detail": printable(effect.detail)} for effect in happened]


def _is_new_within(effect: Effect, folder: str) -> bool:
    return bool(folder and effect.paths) and effect.kind in ("write", "folder") and is_within(effect.paths[0], folder)


def _script_frame() -> FrameType | None:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename != SCRIPT_FILENAME:
        frame = frame.f_back
    return frame
