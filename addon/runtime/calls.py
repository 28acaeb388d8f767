"""What surrounds each call: its batch, its reply, its turn's step, and an outcome that a client can ask for again."""

import contextlib
from contextlib import AbstractContextManager

from .actions import actions
from .common.host import Kit
from .common.link import Client, Message, Refusal
from .files import putback
from .recipes import revising
from .recipes.trial import run_trial
from .script.call import Call
from .script.runner import require_turn
from .stop import Stopper
from .undo.turns import Turn
from .workspace import Workspace

_KEPT_OUTCOMES = 64


class Calls:
    def __init__(self, workspace: Workspace, stopper: Stopper) -> None:
        self._workspace, self.stopper = workspace, stopper
        self._actions = actions(workspace.journal)
        self.running: Call | None = None
        self._caller: Client | None = None
        self._outcomes: dict[str, Message] = {}

    def serve(self, client: Client, request: Message, kit: Kit) -> None:
        """Reply first and amend the step afterwards, so that the client does not wait for that."""
        workspace = self._workspace
        turn = workspace.turns.get(request["turn"]) if "turn" in request else None
        if turn:
            if turn.ended or ("batch" in request and request["batch"] == turn.failed_batch):
                client.reply(request, {"status": "skipped"})
                return
            turn.client, turn.failed_batch = client, request.get("batch")
        call = Call(request, turn, workspace.editor, self.stopper, kit, self._actions)
        if call.edits:
            require_turn(turn)
        changed_files = len(turn.changed_files) if turn else 0
        outcome = self._run(client, call)
        needs_step = call.needs_step
        if turn and len(turn.changed_files) > changed_files and not needs_step:
            # Undo offers files back only for a turn that has a step, and that step must hold nobody else's work.
            with contextlib.suppress(Refusal), workspace.editor.view:
                workspace.editor.open()
                needs_step = True
        try:
            self._reply(client, call, outcome)
        finally:
            if turn and needs_step:
                self._commit(turn, call)

    def outcome_of(self, request_id: str) -> Message:
        return self._outcomes.get(request_id, {"status": "lost"})

    def own_work(self) -> AbstractContextManager[None]:
        """A script may have caused the work inside, by saving for example, but it is no effect of that script."""
        return self.running.own_work() if self.running else contextlib.nullcontext()

    def stop(self, turn_id: object = None) -> Message:
        """Stop one turn, or all."""
        turns = self._workspace.turns
        stopped = [turn for turn in turns.running() if turn_id in (None, turn.id)]
        for turn in stopped:
            turns.end(turn, "stopped")
        if self._workspace.calling_turn in stopped:
            self.stopper.request("stopped")
        return {"stopped": [turn.prompt for turn in stopped]}

    def lose(self, client: Client) -> None:
        if client is self._caller:
            self.stopper.request("stopped")

    def _run(self, client: Client, call: Call) -> Message:
        workspace = self._workspace
        workspace.pointing.follow(workspace.turns.latest)
        if "code" in call.request:
            revising.remember(call)
        self.running, self._caller, workspace.calling_turn = call, client, call.turn
        try:
            outcome = run_trial(call) if call.request.get("trial") else call.run()
        finally:
            self.running = self._caller = workspace.calling_turn = None
        workspace.pointing.call_ended(call.turn)
        if putback.includes_open_file(outcome.get("put_back", [])):
            workspace.add_chore(self._mark_scene_unsaved)
        return outcome

    def _reply(self, client: Client, call: Call, outcome: Message) -> None:
        request = call.request
        # After a question the rest of the batch is skipped, and sent again with what the answer allowed.
        if call.turn and outcome["status"] == "ok" and not request.get("asked"):
            call.turn.failed_batch = None
        if call.edits or request.get("asked"):
            self._outcomes[str(request.get("id"))] = outcome
            if len(self._outcomes) > _KEPT_OUTCOMES:
                del self._outcomes[next(iter(self._outcomes))]
        client.reply(request, outcome, may_wait=bool(client.queue) and not call.edits)

    def _commit(self, turn: Turn, call: Call) -> None:
        workspace = self._workspace
        with workspace.editor.view:
            workspace.editor.commit(turn)
        workspace.journal.note_edit(turn, call.receipt, call.is_tweak)
        workspace.announcer.mark_unsaved()
        workspace.revision += 1

    def _mark_scene_unsaved(self) -> bool:
        """Blender takes note of a script's save only after the tick, when the file has already been put back."""
        editor = self._workspace.editor
        with editor.view:
            putback.mark_scene_unsaved()
        editor.release()
        return False
