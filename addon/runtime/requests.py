"""The requests that are served in order, and what each does. docs/protocol.md describes them."""

from collections.abc import Callable
from dataclasses import dataclass

from .calls import Calls
from .common.link import Client, Message, Refusal
from .common.view import redraw
from .files import putback
from .kits import Kits
from .receipt.changes import Receipt
from .recipes import listing, unrevising
from .recipes.latest import latest
from .undo import commands
from .undo.comparison import Comparison
from .workspace import Workspace

# What a handler returns in place of a result if it has sent the reply itself.
_REPLIED = object()
_Handler = Callable[["Requests", Client, Message], object]


@dataclass(frozen=True)
class _Operation:
    handler: _Handler
    # It writes nothing to the scene or the undo history, and does not mind being shown the past.
    only_reads: bool
    # It must not cut into a drag or a render.
    waits_for_user: bool


_OPERATIONS: dict[str, _Operation] = {}


def _serves(*names: str, only_reads: bool = False, waits_for_user: bool = False) -> Callable[[_Handler], _Handler]:
    def register(handler: _Handler) -> _Handler:
        _OPERATIONS.update(dict.fromkeys(names, _Operation(handler, only_reads, waits_for_user)))
        return handler

    return register


def waits_for_user(request: Message) -> bool:
    operation = _OPERATIONS.get(str(request.get("op")))
    return bool(operation and operation.waits_for_user and not request.get("at_once"))


class Requests:
    def __init__(self, workspace: Workspace, calls: Calls, kits: Kits, comparison: Comparison) -> None:
        self._workspace, self._calls, self._kits, self._comparison = workspace, calls, kits, comparison
        self._editor, self._turns, self._journal = workspace.editor, workspace.turns, workspace.journal

    def serve(self, client: Client, request: Message) -> None:
        name = str(request.get("op"))
        if name not in _OPERATIONS:
            raise Refusal("unknown", f"this runtime does not know the request {name!r}")
        operation = _OPERATIONS[name]
        # Only its client knows what a call's function does.
        if not (operation.only_reads or request.get("only_reads")):
            self._comparison.end()
        result = operation.handler(self, client, request)
        if result is not _REPLIED:
            client.reply(request, result)

    def undo(self, count: int, force: bool) -> Message:
        self._comparison.end()  # the sidebar's button comes straight here
        return self._move(lambda: commands.undo(self._editor, count, force))

    @_serves("begin")
    def _begin(self, client: Client, request: Message) -> None:
        self._turns.begin(request["turn"], request["prompt"], client)

    @_serves("warm", only_reads=True)
    def _warm(self, _client: Client, _request: Message) -> None:
        self._workspace.warming = True

    @_serves("observe", waits_for_user=True)
    def _observe(self, _client: Client, _request: Message) -> Message:
        """Report what others changed since the last turn."""
        if self._editor.ledger.warm and self._editor.ledger.has_updates:
            with self._editor.view:
                self._editor.observe()
        meanwhile, self._turns.meanwhile = self._turns.meanwhile, Receipt()
        return meanwhile.wire()

    @_serves("call", waits_for_user=True)
    def _call(self, client: Client, request: Message) -> object:
        self._calls.serve(client, request, self._kits.of(request.get("kit")))
        return _REPLIED

    @_serves("outcome", "answer")  # an answer gets here if it came too late
    def _outcome(self, client: Client, request: Message) -> Message:
        self._turns.get(request["turn"]).client = client
        return self._calls.outcome_of(request["of"])

    @_serves("step", waits_for_user=True)
    def _step(self, _client: Client, request: Message) -> None:
        turn = self._turns.get(request["turn"])
        if not turn.ended and not turn.status:
            with self._editor.view:
                self._editor.open()
                self._editor.commit(turn)

    @_serves("end")
    def _end(self, _client: Client, request: Message) -> Message:
        turn = self._turns.get(request["turn"])
        receipt = {**turn.receipt.wire(turn.notes), "steps": self._editor.step_count(turn), "label": turn.label}
        self._journal.note_end(turn)
        turn.client, turn.ended = None, turn.ended or "done"
        turn.receipt, turn.notes, self._turns.meanwhile = Receipt(), {}, turn.by_others
        return receipt

    @_serves("summary", only_reads=True)
    def _summarise(self, _client: Client, request: Message) -> None:
        turn = self._turns.get(request["turn"])
        turn.summary, turn.outside = request["lines"], request.get("outside", [])
        redraw()

    @_serves("undo", waits_for_user=True)
    def _undo(self, _client: Client, request: Message) -> Message:
        return self.undo(request.get("count") or 1, bool(request.get("force")))

    @_serves("redo", waits_for_user=True)
    def _redo(self, _client: Client, request: Message) -> Message:
        return self._move(lambda: commands.redo(self._editor, bool(request.get("force"))))

    @_serves("rewind", waits_for_user=True)
    def _rewind(self, _client: Client, request: Message) -> bool:
        turn = self._turns.get(request["turn"])
        with self._editor.view:
            rewound = commands.rewind(self._editor, turn)
        if rewound:
            latest.rewind(turn)
        redraw()
        self._workspace.announce()
        return rewound

    @_serves("compare", only_reads=True, waits_for_user=True)
    def _compare(self, client: Client, request: Message) -> Message:
        return self._comparison.serve(client, request)

    @_serves("files", waits_for_user=True)
    def _files(self, _client: Client, request: Message) -> list[Message]:
        turns = self._turns.among(request["turns"])
        history = [entry for turn in turns for entry in turn.changed_files]
        if not request.get("put_back"):
            return putback.offer(history)
        try:
            with self._editor.view:
                return putback.perform(history, {name for turn in turns for name in turn.painted})
        finally:
            self._editor.release()
            redraw()

    @_serves("editing_turns", only_reads=True)
    def _editing_turns(self, _client: Client, _request: Message) -> list[Message]:
        return self._journal.editing_turns()

    @_serves("past_revisions", only_reads=True)
    def _past_revisions(self, _client: Client, request: Message) -> list[Message]:
        return unrevising.overtaken(self._journal, str(request.get("of")))

    @_serves("values", only_reads=True)
    def _values(self, _client: Client, request: Message) -> Message:
        return listing.with_values_set(request["code"], request.get("values") or {})

    @_serves("versions", only_reads=True)
    def _versions(self, _client: Client, request: Message) -> object:
        return latest.describe_versions(request.get("name") or "")

    @_serves("recipes", only_reads=True)
    def _recipes(self, _client: Client, request: Message) -> list[Message]:
        return listing.listed(request.get("name") or "")

    @_serves("state", only_reads=True)
    def _state(self, _client: Client, _request: Message) -> Message:
        return self._workspace.announce()

    def _move(self, move: Callable[[], Message]) -> Message:
        try:
            with self._editor.view:
                result = move()
        finally:
            self._editor.release()
        self._workspace.announcer.mark_unsaved()
        redraw()
        self._workspace.announce()
        return result
