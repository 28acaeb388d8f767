"""Edits that the sidebar makes, served like a client's so that they get the same guard, rollback and undo step."""

import secrets
from collections import deque

from ..common.link import Message
from ..receipt.changes import Receipt
from ..service import Service
from ..undo.turns import Turn


class _Caller:
    """A client without a socket, which keeps the outcome of its one call."""

    def __init__(self) -> None:
        self.queue: deque[Message] = deque()
        self.outbox = bytearray()
        self.outcome: Message = {}

    def send(self, message: Message) -> None:
        """Events are of no use to it, since it is gone when its call has ended."""

    def reply(self, request: Message, result: object, may_wait: bool = False) -> None:
        if isinstance(result, dict):
            self.outcome = result

    def refuse(self, request: Message, error: Message) -> None:
        self.outcome = {"status": "failed", "error": error}


class OwnTurns:
    def __init__(self, service: Service) -> None:
        self._service, self._turns = service, service.workspace.turns
        self._turn: Turn | None = None

    def run(self, title: str, summary: str, call: Message) -> Message:
        """Return the call's outcome. Calls with one title share a step until anything else is done in between."""
        caller = _Caller()
        turn = self._turn
        if not (turn and turn.prompt == title and self._can_go_on(turn)):
            turn = self._turn = self._turns.begin(secrets.token_hex(8), title, caller)
        try:
            self._service.serve_alone(caller, {"op": "call", "id": turn.id, "turn": turn.id, **call})
        finally:
            self._turns.release(caller)
        if caller.outcome.get("status") == "ok":
            turn.summary = [summary]
        # To a model these are the user's edits, of which it hears with its next call or prompt.
        for told in [other.by_others for other in self._turns.running()] + [self._turns.meanwhile]:
            told.extend(turn.receipt)
        turn.receipt, turn.notes = Receipt(), {}
        return caller.outcome

    def _can_go_on(self, turn: Turn) -> bool:
        if turn.ended or not self._turns.among([turn.id]):
            return False
        top = self._service.workspace.editor.steps.read().top if turn.status else None
        return not turn.status or (top is not None and turn.owns(top))
