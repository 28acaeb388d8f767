"""Serving requests. docs/protocol.md describes each."""

import contextlib
import secrets
import time
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from .actions import actions
from .activity import Activity
from .announcer import Announcer
from .awake import Awake
from .chats import Chats
from .common.link import Addon, Client, Message, Refusal
from .common.stamps import stamp
from .common.view import redraw
from .files import putback
from .kits import Kits
from .pointing.tracker import Tracker
from .receipt.changes import Receipt
from .recipes import listing, revising, store, values
from .recipes.latest import latest
from .recipes.trial import Trial
from .revert.journal import Journal
from .script.call import Call
from .stop import Stopped, Stopper
from .undo import commands
from .undo.comparison import Comparison
from .undo.editor import Editor
from .undo.turns import Turn, Turns

# A client with this much unread is not served.
BACKLOG_BYTES = 8 << 20
# Blender redraws between ticks, so a tick waits briefly for a client's next call, but must end.
LINGER_SECONDS = 0.002
TICK_SECONDS = 0.3
_WARM_UP_SECONDS = 0.05
_KEPT_OUTCOMES = 64
_WAIT_FOR_THE_USER = ("call", "observe", "undo", "redo", "step", "files", "rewind", "compare")


class Service:
    def __init__(self, addon: Addon) -> None:
        self.endpoint = addon.endpoint
        self._addon = addon
        self.turns = Turns()
        self.journal = Journal(addon, self.turns)
        self.editor = Editor(
            self.turns,
            on_change=lambda receipt: self.journal.copies.note_changes(receipt),
            before_edit=lambda: self.journal.before_edit(self.calling_turn),
        )
        self._actions = actions(self.journal)
        self.activity = Activity()
        self.awake = Awake()
        self.chats = Chats(self.endpoint)
        self.stopper = Stopper(self.endpoint)
        # Names the open document, which a path cannot: it may have none, or get another.
        self.document = secrets.token_hex(8)
        self.revision = 0
        self.warming = False
        # Run at each tick until they return False.
        self.pointing = Tracker()
        self._chores: list[Callable[[], bool]] = []
        self._kits = Kits(addon.loader, self)
        self._comparison = Comparison(self.editor, self.add_chore)
        self.announcer = Announcer(addon, self.turns, self.journal)
        self._call: Call | None = None
        self._caller: Client | None = None
        self._outcomes: dict[str, Message] = {}
        self._handlers: dict[str, Callable[[Client, Message], object]] = {
            "begin": self._begin,
            "warm": self._warm,
            "end": self._end,
            "observe": self._observe,
            "undo": lambda _, request: self.undo(request.get("count") or 1, bool(request.get("force"))),
            "redo": lambda _, request: self._move(lambda: commands.redo(self.editor, bool(request.get("force")))),
            "rewind": self._rewind,
            "compare": self._comparison.serve,
            "editing_turns": lambda *_: self.journal.editing_turns(),
            "summary": self._summarise,
            "outcome": self._outcome,
            "answer": self._outcome,  # one that came too late
            "files": self._files,
            "step": self._step,
            "values": _set_values,
            "versions": lambda _, request: latest.describe_versions(request.get("name") or ""),
            "recipes": lambda _, request: listing.listed(request.get("name") or ""),
            "state": lambda *_: self.announce(),
        }

    def tick(self, wait: float = 0.0) -> None:
        self._chores = [chore for chore in self._chores if chore()]
        self.awake.keep(bool(self.endpoint.clients))
        self.activity.follow(self.editor.steps)
        self.pointing.notice()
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
        if not served and self.journal.has_idle_work and not self.activity.reason_to_wait(self.editor.steps):
            self.journal.do_idle_work()
        if self.warming and not served:
            self.warming = not (self.editor.ledger.warm or self.editor.ledger.warm_up(_WARM_UP_SECONDS))
        if served or self.announcer.due():
            self.announce()

    @property
    def calling(self) -> bool:
        return self._call is not None

    @property
    def calling_turn(self) -> Turn | None:
        return self._call.turn if self._call else None

    def is_idle(self) -> bool:
        """Whether another runtime could take over now."""
        return not (self.calling or self.turns.unfinished() or self._chores)

    def change_mark(self) -> object:
        return self.revision, self.editor.steps.read()

    def add_chore(self, chore: Callable[[], bool]) -> None:
        self._chores.append(chore)

    def deferring_stops(self) -> AbstractContextManager[None]:
        return self.stopper.deferred()

    def stop_point(self) -> None:
        if self.stopper.reason:
            raise Stopped

    def list_recipes(self) -> list[Message]:
        return [recipe.summary() for recipe in store.all()]

    def state_folder(self) -> Path:
        return self._addon.state_folder()

    def write_private(self, path: Path, content: Message) -> None:
        self._addon.write_private(path, content)

    def note_checkpoint(self, path: Path) -> None:
        self.journal.checkpoint_taken(path)

    def note_copy(self, path: Path, of: Path | None = None) -> None:
        # A script may have saved, and the journal's files are no effect of that script.
        with self._call.own_work() if self._call else contextlib.nullcontext():
            self.journal.file_saved(path, of)

    def note_stamp(self, file: str) -> None:
        with self._call.own_work() if self._call else contextlib.nullcontext():
            stamp(file)

    def file_loaded(self) -> None:
        self.pointing.file_loaded()
        self.turns.end_all("file")
        self.turns.forget_steps()
        self.editor.reset()
        latest.forget()
        self.journal.file_opened()
        self.editor.steps.ensure_stack()
        self.document = secrets.token_hex(8)
        self.announcer.mark_unsaved(False)

    def stop(self, turn_id: object = None) -> Message:
        stopped = [turn for turn in self.turns.running() if turn_id in (None, turn.id)]
        for turn in stopped:
            self.turns.end(turn, "stopped")
        if self._call and self._call.turn in stopped:
            self.stopper.request("stopped")
        return {"stopped": [turn.prompt for turn in stopped]}

    def undo(self, count: int, force: bool) -> Message:
        return self._move(lambda: commands.undo(self.editor, count, force))

    def serve_alone(self, client: Client, request: Message) -> None:
        """Serve a request that came from inside Blender, between two ticks."""
        try:
            self.editor.settle()
            self._serve(client, request)
        finally:
            self.editor.release()
        self.announce()

    def receive(self, client: Client, request: Message) -> None:
        """May run in the middle of a script, so it must not touch bpy."""
        if request.get("op") == "stop":
            client.reply(request, self.stop(request.get("turn")))
        elif request.get("op") == "answer" and (turn := self.calling_turn) and turn.asking == request.get("of", ""):
            turn.answer = request
        elif request.get("op") == "sidebar" and isinstance(request.get("view"), dict):
            self.chats.show(client, request["view"])
            client.reply(request, None)
        else:
            client.queue.append(request)

    def lose(self, client: Client) -> None:
        self.turns.release(client)
        self._comparison.lose(client)
        self.chats.lose(client)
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
        if request.get("op") not in _WAIT_FOR_THE_USER or request.get("at_once"):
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
            self._comparison.end_before(request)
            if operation == "call":
                self._run_call(client, request)
            elif operation in self._handlers:
                client.reply(request, self._handlers[operation](client, request))
            else:
                raise Refusal("unknown", f"this runtime does not know the request {operation!r}")
        except Refusal as refusal:
            client.refuse(request, refusal.wire)
        except Exception as error:
            traceback.print_exc()
            client.refuse(request, Refusal("internal", f"{type(error).__name__}: {error}").wire)

    def _run_call(self, client: Client, request: Message) -> None:
        turn = self.turns.get(request["turn"]) if "turn" in request else None
        if turn:
            if turn.ended or ("batch" in request and request["batch"] == turn.failed_batch):
                client.reply(request, {"status": "skipped"})
                return
            turn.client, turn.failed_batch = client, request.get("batch")
        kind = Trial if request.get("trial") else Call
        call = kind(request, turn, self.editor, self.stopper, self._kits.of(request.get("kit")), self._actions)
        if call.edits and not turn:
            raise Refusal("no_turn", "an edit needs a turn")
        self.pointing.notice()
        self.pointing.follow(self.turns.latest)
        if "code" in request:
            revising.remember(call)
        if self.editor.protected and (call.edits or "code" in request):  # still open from the call before
            self.journal.before_edit(turn)
        self._call, self._caller = call, client
        changed_files = len(turn.changed_files) if turn else 0
        try:
            outcome = call.run()
        finally:
            self._call = self._caller = None
        self.pointing.call_ended(turn)
        if putback.includes_open_file(outcome.get("put_back", [])):
            self._chores.append(self._mark_scene_unsaved)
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
        if call.must_commit and turn:
            self.journal.note_edit(turn)
            self.announcer.mark_unsaved()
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
        if self.editor.ledger.warm and self.editor.ledger.has_updates:
            with self.editor.view:
                self.editor.observe()
        meanwhile, self.turns.meanwhile = self.turns.meanwhile, Receipt()
        return meanwhile.wire()

    def _end(self, _client: Client, request: Message) -> Message:
        turn = self.turns.get(request["turn"])
        receipt = {**turn.receipt.wire(turn.notes), "steps": self.editor.step_count(turn), "label": turn.label}
        self.journal.note_end(turn)
        turn.client, turn.ended = None, turn.ended or "done"
        turn.receipt, turn.notes, self.turns.meanwhile = Receipt(), {}, turn.by_others
        return receipt

    def _summarise(self, _client: Client, request: Message) -> None:
        turn = self.turns.get(request["turn"])
        turn.summary, turn.outside = request["lines"], request.get("outside", [])
        redraw()

    def _step(self, _client: Client, request: Message) -> None:
        turn = self.turns.get(request["turn"])
        if not turn.ended and not turn.status:
            with self.editor.view:
                self.editor.open()
                self.editor.commit(turn)

    def _rewind(self, _client: Client, request: Message) -> bool:
        turn = self.turns.get(request["turn"])
        with self.editor.view:
            rewound = commands.rewind(self.editor, turn)
        if rewound:
            latest.rewind(turn)
        redraw()
        self.announce()
        return rewound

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

    def _move(self, move: Callable[[], Message]) -> Message:
        try:
            with self.editor.view:
                result = move()
        finally:
            self.editor.release()
        self.announcer.mark_unsaved()
        redraw()
        self.announce()
        return result

    def announce(self) -> Message:
        return self.announcer.announce(self.document, self.revision)


def _set_values(_client: Client, request: Message) -> Message:
    try:
        code = values.with_values(request["code"], request.get("values") or {})
    except ValueError as error:
        return {"problem": str(error)}
    return {"code": code, "values": [value.as_json() for value in values.parse(code)]}
