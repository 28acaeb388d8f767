"""Serving requests. docs/protocol.md describes each."""

import contextlib
import secrets
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from . import putback, travel
from .activity import Activity
from .announcer import Announcer
from .call import Call
from .context import redraw
from .editor import Editor
from .endpoint import BACKLOG_BYTES, PROTOCOL, Client, Endpoint, Refusal
from .frames import Message
from .kits import Kits
from .receipt import Receipt
from .stop import Stopper
from .turns import Turn, Turns

VERSION = "0.2.0"
# Blender redraws between ticks, so a tick waits briefly for a client's next call, but must end.
LINGER_SECONDS = 0.002
TICK_SECONDS = 0.3
_WARM_UP_SECONDS = 0.05
_KEPT_OUTCOMES = 64


class Service:
    def __init__(self, port: int, token: str, folder: Path | None, instance: str) -> None:
        self.instance = instance or secrets.token_hex(8)
        self.turns = Turns()
        self.editor = Editor(self.turns)
        self.activity = Activity()
        self.endpoint = Endpoint(port, token or secrets.token_hex(32), self._receive, self._lose)
        self.stopper = Stopper(self.endpoint)
        # Names the open document, which a path cannot: it may have none, or get another.
        self.document = secrets.token_hex(8)
        self.revision = 0
        self.warming = False
        # Run at each tick until they return False.
        self.chores: list[Callable[[], bool]] = []
        self._kits = Kits()
        self._announcer = Announcer(self.instance, folder, self.endpoint, self.turns)
        self._call: Call | None = None
        self._caller: Client | None = None
        self._outcomes: dict[str, Message] = {}
        self._handlers: dict[str, Callable[[Client, Message], object]] = {
            "kit": lambda _, request: self._kits.install(request["hash"], request["files"]),
            "begin": self._begin,
            "warm": self._warm,
            "end": self._end,
            "observe": self._observe,
            "undo": lambda _, request: self.undo(request.get("count") or 1, bool(request.get("force"))),
            "redo": lambda _, request: self._travel(lambda: travel.redo(self.editor, bool(request.get("force")))),
            "summary": self._summarise,
            "outcome": self._outcome,
            "answer": self._outcome,  # one that came too late
            "files": self._files,
            "step": self._step,
            "state": lambda *_: self._announce(),
        }

    def tick(self, wait: float = 0.0) -> None:
        if not self._announcer.state:
            self._announce()
        self.chores = [chore for chore in self.chores if chore()]
        self.activity.follow(self.editor.steps)
        self.endpoint.poll(wait)
        polled = time.monotonic()
        deadline = polled + TICK_SECONDS
        served = False
        try:
            while self._serve_round():
                served = True
                if time.monotonic() > deadline:
                    break
                waiting = any(client.queue for client in self.endpoint.clients)
                if not waiting or time.monotonic() - polled > LINGER_SECONDS:
                    self.endpoint.poll(0 if waiting else LINGER_SECONDS)
                    polled = time.monotonic()
        finally:
            self.editor.release()
        if self.warming and not served:
            self.warming = not (self.editor.ledger.warm or self.editor.ledger.warm_up(_WARM_UP_SECONDS))
        if served or self._announcer.due():
            self._announce()

    @property
    def calling(self) -> bool:
        return self._call is not None

    @property
    def calling_turn(self) -> Turn | None:
        return self._call.turn if self._call else None

    def close(self) -> None:
        self._announcer.withdraw()
        self.endpoint.close()

    def file_loaded(self) -> None:
        self.turns.end_all("file")
        self.turns.forget_steps()
        self.editor.reset()
        self.document = secrets.token_hex(8)
        self._announcer.mark_unsaved(False)

    def stop(self, turn_id: object = None) -> Message:
        stopped = [turn for turn in self.turns.running() if turn_id in (None, turn.id)]
        for turn in stopped:
            self.turns.end(turn, "stopped")
        if self._call and self._call.turn in stopped:
            self.stopper.request("stopped")
        return {"stopped": [turn.prompt for turn in stopped]}

    def undo(self, count: int, force: bool) -> Message:
        return self._travel(lambda: travel.undo(self.editor, count, force))

    def _receive(self, client: Client, request: Message) -> None:
        """May run in the middle of a script, so it must not touch bpy."""
        if request.get("op") == "hello":
            identity = {"addon": VERSION, "protocol": PROTOCOL, "instance": self.instance, "kits": self._kits.hashes}
            client.reply(request, {**identity, "state": self._announcer.state})
        elif request.get("op") == "stop":
            client.reply(request, self.stop(request.get("turn")))
        elif request.get("op") == "answer" and (turn := self.calling_turn) and turn.asking == request.get("of", ""):
            turn.answer = request
        else:
            client.queue.append(request)

    def _lose(self, client: Client) -> None:
        self.turns.release(client)
        if client is self._caller:
            self.stopper.request("stopped")

    def _serve_round(self) -> bool:
        """Serve one request of each client, so that none can starve another."""
        served = False
        self.editor.settle()
        for client in list(self.endpoint.clients):
            if client.queue and len(client.outbox) < BACKLOG_BYTES and not self._must_wait(client):
                self._serve(client, client.queue.popleft())
                served = True
        return served

    def _must_wait(self, client: Client) -> bool:
        request = client.queue[0]
        if request.get("op") not in ("call", "observe", "undo", "redo", "step", "files") or request.get("at_once"):
            return False
        reason = "" if self.editor.inside else self.activity.reason_to_wait(self.editor.steps)
        if reason and "turn" in request and not any(turn.id == request["turn"] for turn in self.turns.running()):
            reason = ""  # the turn is over, so the call will only be skipped
        if reason != request.get("waiting", ""):
            request["waiting"] = reason
            client.send({"event": "waiting", "reason": reason})
        return bool(reason)

    def _serve(self, client: Client, request: Message) -> None:
        operation = str(request.get("op"))
        try:
            if operation == "call":
                self._run_call(client, request)
            elif operation in self._handlers:
                client.reply(request, self._handlers[operation](client, request))
            else:
                raise Refusal("unknown", f"this add-on does not know the request {operation!r}")
        except Refusal as refusal:
            client.refuse(request, refusal)
        except Exception as error:
            traceback.print_exc()
            client.refuse(request, Refusal("internal", f"{type(error).__name__}: {error}"))

    def _run_call(self, client: Client, request: Message) -> None:
        turn = self.turns.get(request["turn"]) if "turn" in request else None
        if turn:
            if turn.ended or ("batch" in request and request["batch"] == turn.failed_batch):
                client.reply(request, {"status": "skipped"})
                return
            turn.client, turn.failed_batch = client, request.get("batch")
        call = Call(request, turn, self.editor, self.stopper, self._kits)
        if call.edits and not turn:
            raise Refusal("no_turn", "an edit needs a turn")
        self._call, self._caller = call, client
        changed_files = len(turn.changed_files) if turn else 0
        try:
            outcome = call.run()
        finally:
            self._call = self._caller = None
        if putback.includes_open_file(outcome.get("put_back", [])):
            self.chores.append(self._mark_scene_unsaved)
        if turn and len(turn.changed_files) > changed_files and not call.must_commit:
            # Undo offers files back only for a turn that has a step, and that step must hold nobody else's work.
            with contextlib.suppress(Refusal), self.editor.view:
                self.editor.open()
                call.must_commit = True
        try:
            # After a question the rest of the batch is skipped, and sent again with what the answer allowed.
            if turn and outcome["status"] == "ok" and not request.get("asked"):
                turn.failed_batch = None
            if call.edits or request.get("asked"):
                self._outcomes[str(request.get("id"))] = outcome
                if len(self._outcomes) > _KEPT_OUTCOMES:
                    del self._outcomes[next(iter(self._outcomes))]
            client.reply(request, outcome, may_wait=bool(client.queue) and not call.edits)
        finally:
            call.commit()
        if call.must_commit:
            self._announcer.mark_unsaved()
            self.revision += 1

    def _mark_scene_unsaved(self) -> bool:
        """Blender takes note of a script's save only after the tick, when the file has already been put back."""
        with self.editor.view:
            putback.mark_scene_unsaved()
        self.editor.release()
        return False

    def _begin(self, client: Client, request: Message) -> None:
        self.turns.begin(request["turn"], request["prompt"], client)

    def _warm(self, _client: Client, _request: Message) -> None:
        self.warming = True

    def _observe(self, _client: Client, _request: Message) -> Message:
        """Report what others changed since the last turn."""
        if self.editor.ledger.warm and self.editor.ledger.stirred:
            with self.editor.view:
                self.editor.observe()
        meanwhile, self.turns.meanwhile = self.turns.meanwhile, Receipt()
        return meanwhile.wire()

    def _end(self, _client: Client, request: Message) -> Message:
        turn = self.turns.get(request["turn"])
        receipt = {**turn.receipt.wire(turn.notes), "steps": self.editor.step_count(turn), "label": turn.label}
        turn.client, turn.ended = None, turn.ended or "done"
        turn.receipt, turn.notes, self.turns.meanwhile = Receipt(), {}, turn.by_others
        return receipt

    def _summarise(self, _client: Client, request: Message) -> None:
        self.turns.get(request["turn"]).summary = request["lines"]
        redraw()

    def _step(self, _client: Client, request: Message) -> None:
        turn = self.turns.get(request["turn"])
        if not turn.ended and not turn.status:
            with self.editor.view:
                self.editor.open()
                self.editor.commit(turn)

    def _files(self, _client: Client, request: Message) -> list[Message]:
        turns = self.turns.among(request["turns"])
        history = [entry for turn in turns for entry in turn.changed_files]
        if not request.get("put_back"):
            return putback.offer(history)
        try:
            with self.editor.view:
                return putback.perform(history, {name for turn in turns for name in turn.painted})
        finally:
            self.editor.release()
            redraw()

    def _outcome(self, client: Client, request: Message) -> Message:
        self.turns.get(request["turn"]).client = client
        return self._outcomes.get(request["of"], {"status": "lost"})

    def _travel(self, move: Callable[[], Message]) -> Message:
        try:
            with self.editor.view:
                result = move()
        finally:
            self.editor.release()
        self._announcer.mark_unsaved()
        redraw()
        self._announce()
        return result

    def _announce(self) -> Message:
        return self._announcer.announce(self.document, self.revision)
