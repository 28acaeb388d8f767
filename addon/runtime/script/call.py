"""One call, from its request to its outcome: a script, a function of the kit, or an action of the runtime."""

import contextlib
import time
from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from typing import Any

import bpy

from ..common.datablocks import uid
from ..common.host import ChangeSummary, Kit
from ..common.link import Message, Refusal
from ..effects.recognise import Effect
from ..guard.watch import Guard
from ..merge import identities
from ..merge.deltas import Delta
from ..receipt.changes import Change, Receipt
from ..receipt.differences import PRESENT
from ..stop import Stopped, Stopper
from ..undo.editor import Editor
from ..undo.turns import Turn
from . import compiling, execute, hooks
from .hooks import Watcher
from .review import Review, after_rollback, assigned_values, review
from .writes import Writes

DEFAULT_SECONDS = 60.0
_NEEDS_STEP = "needs a step"
# Takes the call and its arguments, and returns the outcome's value. If it raises, all that it did is rolled back.
Action = Callable[["Call", Message], Any]


class Call:
    def __init__(
        self,
        request: Message,
        turn: Turn | None,
        editor: Editor,
        stopper: Stopper,
        kit: Kit,
        actions: dict[str, Action],
    ) -> None:
        self.request, self.turn = request, turn
        self._actions = actions
        # What the call did, once it has run.
        self.delta = Delta()
        # What take_stock has found so far.
        self._reviewed: Review | None = None
        # The script that an action is running.
        self._inner_code = ""
        self._when_done: list[Callable[[Message], None]] = []
        self._editor, self._stopper, self._kit = editor, stopper, kit
        self._view = editor.view
        self._output = execute.Output()
        self._outcome: Message = {"status": "ok"}
        self._guard: Guard | None = None
        self._variables: dict[str, Any] = {}
        # By exported file, the materials that lose their look in it.
        self._lost_looks: dict[str, list[Message]] = {}
        self._writes = Writes(editor, self)
        # For a script this is known only once it has run.
        self.edits = bool(request.get("edits") or request.get("action"))
        self.must_commit = False

    def run(self) -> Message:
        """Return the outcome. If must_commit is then set, commit follows the reply."""
        started = time.perf_counter()
        try:
            if self.request.get("action"):
                self._run_action()
            elif "code" in self.request:
                self._run_script()
            else:
                self._run_function()
            self._conclude()
        except Exception:  # the client will hear that the call failed, so it must have changed nothing
            if self._writes.begun:
                self._editor.roll_back()
            raise
        finally:
            self._writes.forget()  # frees the copies of pixels that no step needs
            if self._writes.begun or "code" not in self.request:  # scripts that only read share one override
                self._view.drop()
        for callback in self._when_done:
            callback(self._outcome)
        if self.turn and self.turn.by_others:
            self._outcome["by_others"], self.turn.by_others = self.turn.by_others.wire(), Receipt()
        return {**self._outcome, "output": self._output.text(), "seconds": time.perf_counter() - started}

    def commit(self) -> None:
        if self.must_commit and self.turn:
            with self._view:
                self._editor.commit(self.turn)

    @property
    def editor(self) -> Editor:
        return self._editor

    @property
    def force(self) -> bool:
        """Whether the user lets a merge overwrite what conflicts with it."""
        return bool(self.request.get("force"))

    @property
    def has_written(self) -> bool:
        return self._writes.begun

    def when_done(self, callback: Callable[[Message], None]) -> None:
        """The callback gets the outcome, once the call has been kept or rolled back."""
        self._when_done.append(callback)

    def set_time_limit(self, seconds: float) -> None:
        """For an action that knows better than its request. Zero means the default."""
        self._stopper.set_time_limit(seconds or DEFAULT_SECONDS)

    def tidy(self, among: Container[int]) -> Delta:
        """Let the kit finish what the call has done to these datablocks, and return what that changed."""
        changes = self._reviewed.receipt.changes if self._reviewed else {}
        tidied = self._kit.tidy({key: _summarise(change) for key, change in changes.items() if key in among})
        if not tidied:
            return Delta()
        ledger = self._editor.ledger
        bpy.context.view_layer.update()
        before = {key: ledger.records.get(key) for key in map(uid, tidied)}
        ledger.refresh(tidied)  # where new nodes lie is no news, now or at the next call
        ledger.ignore_reports()
        delta = Delta({key: [(old, ledger.records[key])] for key, old in before.items() if old})
        if self._reviewed:
            self._reviewed.delta.extend(delta)
        return delta

    def run_code(self, code: str) -> None:
        """For an action: run a script, guarded like any other. Let its errors pass, so that the call fails."""
        prepared = compiling.prepare(code)
        self._inner_code = code
        with self._watching(prepared):
            try:
                exec(prepared.code, self._variables)
            except SystemExit as error:
                if error.code:
                    raise
        if self._stopper.reason:  # the script may have caught the stop
            raise Stopped
        self._inner_code = ""

    def take_stock(self) -> Delta:
        """For an action: what the call has done since it began, or since it last took stock."""
        with self.own_work():
            delta = self._review()
            interface = self._writes.interface
            self._writes.forget()
            self._writes.interface = interface
            self._writes.unknown(self.request["action"], anywhere=False)
        return delta

    def _review(self) -> Delta:
        self._writes.hints.blocks |= identities.take_written()
        result = review(self._writes, self._editor.ledger)
        if self._reviewed:
            self._reviewed.extend(result)
        else:
            self._reviewed = replace(result, delta=Delta())
            self._reviewed.delta.extend(result.delta)
        return result.delta

    def _run_action(self) -> None:
        name = self.request["action"]
        if name not in self._actions:
            raise Refusal("unknown", f"this runtime does not know the action {name!r}")
        self._own_turn()
        self._view.hold()
        self._editor.open()
        self._writes.unknown(name, anywhere=False)
        error_raised = self._attempt(lambda: self._actions[name](self, self.request.get("arguments") or {}))
        self._writes.unseen.pop(name, None)  # a merge says what it wrote
        self._finish_script(error_raised if self._inner_code else None, self._inner_code)

    def _run_script(self) -> None:
        try:
            prepared = compiling.prepare(self.request["code"])
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self._outcome = {"status": "failed", "error": execute.describe(error)}
            return
        self._view.hold()
        self._editor.open_for_script(may_write=prepared.acts)
        self._execute(prepared)
        if self._stopper.reason == _NEEDS_STEP:
            self._editor.open()
            self._output, self._outcome = execute.Output(), {"status": "ok"}
            self._writes.forget()
            self._execute(prepared)

    def _own_turn(self) -> Turn:
        if not self.turn:
            raise Refusal("no_turn", "an edit needs a turn")
        return self.turn

    def _execute(self, prepared: compiling.Script) -> None:
        with self._watching(prepared):
            error_raised = self._attempt(lambda: exec(prepared.code, self._variables))
        self._finish_script(error_raised, self.request["code"])

    @contextlib.contextmanager
    def _watching(self, prepared: compiling.Script) -> Iterator[None]:
        kit = self._kit.helpers
        self._variables = execute.namespace(kit, hooks.builtins_for(kit))
        with contextlib.ExitStack() as stack:
            if prepared.acts:
                self._guard = Guard(
                    self.request,
                    self._own_turn(),
                    self._stopper,
                    self._around_load,
                    self.require_step,
                    self._note_export,
                )
                stack.enter_context(self._guard.watching())
            stack.enter_context(Watcher(self._writes, self._guard, self._stopper, kit).watching())
            yield

    def _note_export(self, operator: str, options: dict[str, Any]) -> None:
        with self.own_work(), contextlib.suppress(ModuleNotFoundError):  # an older kit cannot tell
            lost_looks = self._kit.function("delivery.own_exports.lost_looks")
            self._lost_looks[str(options.get("filepath"))] = lost_looks(operator, options)

    def _finish_script(self, error_raised: BaseException | None, code: str) -> None:
        if error_raised and not isinstance(error_raised, Stopped):
            # Hints read live objects, so they come before the rollback.
            self._outcome["error"]["hints"] = self._kit.explain(error_raised, code)
        if self._guard:
            self._guard.finish(self._outcome)
        if self._outcome["status"] != "ok":
            self._writes.interface.put_back()

    def _run_function(self) -> None:
        function = self._kit.function(self.request["function"])
        arguments = self.request.get("arguments") or {}
        if not self.edits:
            self._editor.return_mode()
        self._view.hold()
        if self.edits:
            self._own_turn()
            self._editor.open()
            self._writes.unknown(self.request["function"], anywhere=False, given=tuple(arguments.values()))
        if self.request.get("loads_file"):
            function = self._around_load()(function)
        self._attempt(lambda: function(**arguments))

    def _attempt(self, work: Callable[[], Any]) -> BaseException | None:
        """Do the work and set the outcome's status. Return the error, if it failed with one."""
        failure = None
        try:
            with self._output.capturing():
                self._outcome["value"] = self._stopper.run(work, self.request.get("seconds") or DEFAULT_SECONDS)
        except BaseException as error:
            if not (isinstance(error, SystemExit) and not error.code):
                failure, self._outcome = error, {"status": "failed", "error": execute.describe(error)}
        if self._stopper.reason:
            self._outcome["status"] = "timeout" if self._stopper.reason == "timeout" else "stopped"
        return failure

    def _conclude(self) -> None:
        outside = self._writes.interface.effects() + (self._guard.wire() if self._guard else [])
        might_have_written = self._guard and self._outcome["status"] != "ok"  # so the client is told that it did not
        if not (self._writes.begun or outside or might_have_written):
            return
        self.edits = True
        receipt = self._settle_writes() if self._writes.begun else Receipt()
        receipt.outside += outside
        if outside and not receipt.incomplete:  # an exporter's effect says all that there is to say about it
            receipt.unexplained = []
        changes = {key: _summarise(change) for key, change in receipt.changes.items()}
        self.tidy(changes)
        notes = self._kit.annotate(changes) if changes else {}
        self._outcome["receipt"] = receipt.wire(notes)
        lost = {one["material"]: one for in_file in self._lost_looks.values() for one in in_file}
        if lost and self._outcome["status"] == "ok":
            self._outcome["receipt"]["lost_looks"] = list(lost.values())
        if self.turn:
            self.turn.receipt.extend(receipt)
            self.turn.delta.extend(self.delta)
            self.turn.add_notes(notes)

    def _settle_writes(self) -> Receipt:
        """Keep what the call wrote, or roll it back. Return what is now different."""
        self._review()
        result = self._reviewed or Review(Receipt())
        self._editor.carry(result.carried)
        self.must_commit = result.may_differ or self._editor.stack_has_moved()
        if self.must_commit and self._outcome["status"] != "ok":
            assigned = assigned_values(self._writes)
            if self._roll_back():
                self.must_commit = False
                return after_rollback(result, self._editor.ledger, assigned & assigned_values(self._writes))
        self.delta = result.delta
        return result.receipt

    def _roll_back(self) -> bool:
        return self._editor.roll_back()

    def require_step(self) -> None:
        """A step pushed now would share its arrays with elements that the script holds, so the script starts again."""
        if not self._editor.protected:
            self._stopper.request(_NEEDS_STEP)
            raise Stopped

    @contextlib.contextmanager
    def own_work(self) -> Iterator[None]:
        watcher, Watcher.active = Watcher.active, None
        try:
            with self._stopper.paused(), self._guard.paused() if self._guard else contextlib.nullcontext():
                yield
        finally:
            Watcher.active = watcher

    def ask_about_pixels(self, image: str) -> None:
        if self._guard:
            self._guard.check_effect(Effect("pixels", image))

    @contextlib.contextmanager
    def _around_load(self) -> Iterator[None]:
        """Loading frees the window that the context points to, and empties the undo stack."""
        self._view.drop()
        with self._guard.paused() if self._guard else contextlib.nullcontext():
            try:
                yield
            finally:
                self._variables.update(D=bpy.data)
                self._view.hold()
                if self._writes.begun:
                    self._writes.forget()
                    self._editor.open()


def _summarise(change: Change) -> ChangeSummary:
    added = tuple(path for path, (old, new) in change.details.items() if old is None and new == PRESENT)
    return ChangeSummary(change.kind, change.verb, tuple(change.details), added)
