"""One call, from its request to its outcome: a script, a function of the kit, or an action of the runtime."""

import time
from collections.abc import Callable, Container
from contextlib import AbstractContextManager
from typing import Any

from ..common.host import Kit
from ..common.link import Message, Refusal
from ..merge.deltas import Delta
from ..merge.stages import Stage
from ..receipt.changes import Receipt
from ..stop import Stopped, Stopper
from ..undo.editor import Editor
from ..undo.turns import Turn
from . import compiling, execute
from .account import Account
from .runner import NEEDS_STEP, Runner, require_turn

DEFAULT_SECONDS = 60.0
# Any status but "ok" has the guard and the editor take back all that the call did.
_TRIED = "tried"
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
        self.request, self.turn, self.editor, self.kit = request, turn, editor, kit
        self._stopper, self._actions = stopper, actions
        self._runner = Runner(request, turn, editor, stopper, kit)
        self._writes = self._runner.writes
        self._account = Account(editor, self._writes, kit)
        # The script that an action is running.
        self._inner_code = ""
        self._when_done: list[Callable[[Message], None]] = []
        self._output = execute.Output()
        self._outcome: Message = {"status": "ok"}
        self.receipt = Receipt()
        # Set by an action that rebuilds recipes. Any other call is one stage.
        self.stages: list[Stage] = []
        # For a script this is known only once it has run.
        self.edits = bool(request.get("edits") or request.get("action"))

    def run(self) -> Message:
        """Return the outcome. If needs_step is then set, the turn's step is to be amended after the reply."""
        started = time.perf_counter()
        work = self._run_script if "code" in self.request else self._run_function
        self._carry_out(self._run_action if self.request.get("action") else work, self.editor.roll_back)
        for callback in self._when_done:
            callback(self._outcome)
        return self._report(started)

    def try_out(self, look: Callable[[], Any], roll_back: Callable[[], bool]) -> Message:
        """Run an action, and take it back once look has given the outcome's value. Nothing hears that it is done."""
        started = time.perf_counter()
        self._carry_out(lambda: self._run_action(look), roll_back)
        if self._outcome["status"] == _TRIED:
            self._outcome["status"] = "ok"
        return self._report(started)

    @property
    def delta(self) -> Delta:
        """What the call did, once it has run."""
        return self._account.delta

    @property
    def needs_step(self) -> bool:
        return self._account.needs_step

    @property
    def force(self) -> bool:
        """Whether the user lets a merge overwrite what conflicts with it."""
        return bool(self.request.get("force"))

    @property
    def is_tweak(self) -> bool:
        """Whether it only gives a script other values."""
        return self.request.get("action") == "revise" and not (self.request.get("arguments") or {}).get("code")

    @property
    def has_written(self) -> bool:
        return self._writes.begun

    def when_done(self, callback: Callable[[Message], None]) -> None:
        """The callback gets the outcome, once the call has been kept or rolled back."""
        self._when_done.append(callback)

    def set_time_limit(self, seconds: float) -> None:
        """For an action that knows better than its request. Zero means the default."""
        self._stopper.set_time_limit(seconds or DEFAULT_SECONDS)

    def own_work(self) -> AbstractContextManager[None]:
        """Surrounds Burin's work in the middle of a script, so that it is neither stopped nor guarded."""
        return self._runner.own_work()

    def tidy(self, among: Container[int]) -> Delta:
        """For an action: let the kit finish these datablocks, and return what that changed."""
        return self._account.tidy(among)

    def run_code(self, code: str) -> None:
        """For an action: run a script, guarded like any other. Let its errors pass, so that the call fails."""
        prepared = compiling.prepare(code)
        self._inner_code = code
        with self._runner.watching(prepared, goes_on=True):
            try:
                exec(prepared.code, self._runner.variables)
            except SystemExit as error:
                if error.code:
                    raise
        if self._stopper.reason:  # the script may have caught the stop
            raise Stopped
        self._inner_code = ""

    def take_stock(self) -> Delta:
        """For an action: what the call has done since it began, or since it last took stock."""
        with self.own_work():
            delta = self._account.review()
            interface = self._writes.interface
            self._writes.forget()
            self._writes.interface = interface
            self._writes.unknown(self.request["action"], anywhere=False)
        return delta

    def _carry_out(self, work: Callable[[], None], roll_back: Callable[[], bool]) -> None:
        try:
            work()
            self._conclude(roll_back)
        except Exception:  # the client will hear that the call failed, so it must have changed nothing
            if self._writes.begun:
                self.editor.roll_back()
            raise
        finally:
            self._writes.forget()  # frees the copies of pixels that no step needs
            if self._writes.begun or "code" not in self.request:  # scripts that only read share one override
                self.editor.view.drop()

    def _report(self, started: float) -> Message:
        if self.turn and self.turn.by_others:
            self._outcome["by_others"], self.turn.by_others = self.turn.by_others.wire(), Receipt()
        return {**self._outcome, "output": self._output.text(), "seconds": time.perf_counter() - started}

    def _run_action(self, look: Callable[[], Any] | None = None) -> None:
        name = self.request["action"]
        if name not in self._actions:
            raise Refusal("unknown", f"this runtime does not know the action {name!r}")
        require_turn(self.turn)
        self.editor.view.hold()
        self.editor.open()
        self._writes.unknown(name, anywhere=False)
        error_raised = self._attempt(lambda: self._actions[name](self, self.request.get("arguments") or {}))
        self._writes.unseen.pop(name, None)  # a merge says what it wrote
        if look and self._outcome["status"] == "ok":
            self._attempt(look)
            if self._outcome["status"] == "ok":
                self._outcome["status"] = _TRIED
        self._finish_script(error_raised if self._inner_code else None, self._inner_code)

    def _run_script(self) -> None:
        try:
            prepared = compiling.prepare(self.request["code"])
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self._outcome = {"status": "failed", "error": execute.describe(error)}
            return
        self.editor.view.hold()
        self.editor.open_for_script(may_write=prepared.acts)
        self._execute(prepared)
        if self._stopper.reason == NEEDS_STEP:
            self.editor.open()
            self._output, self._outcome = execute.Output(), {"status": "ok"}
            self._writes.forget()
            self._execute(prepared)

    def _execute(self, prepared: compiling.Script) -> None:
        with self._runner.watching(prepared):
            error_raised = self._attempt(lambda: exec(prepared.code, self._runner.variables))
        self._finish_script(error_raised, self.request["code"])
        self._writes.end_frame_visit(succeeded=self._outcome["status"] == "ok")

    def _finish_script(self, error_raised: BaseException | None, code: str) -> None:
        if error_raised and not isinstance(error_raised, Stopped):
            # Hints read live objects, so they come before the rollback.
            self._outcome["error"]["hints"] = self.kit.explain(error_raised, code)
        if self._runner.guard:
            self._runner.guard.finish(self._outcome)
        if self._outcome["status"] != "ok":
            self._writes.interface.put_back()

    def _run_function(self) -> None:
        function = self.kit.function(self.request["function"])
        arguments = self.request.get("arguments") or {}
        if not self.edits:
            self.editor.return_mode()
        self.editor.view.hold()
        if self.edits:
            require_turn(self.turn)
            self.editor.open()
            self._writes.unknown(self.request["function"], anywhere=False, given=tuple(arguments.values()))
        if self.request.get("loads_file"):
            function = self._runner.around_load()(function)
        self._attempt(lambda: function(**arguments))

    def _attempt(self, work: Callable[[], Any]) -> BaseException | None:
        """Do the work and set the outcome's status. Return the error, if it failed with one."""
        failure = None
        try:
            with self._output.capturing():
                self._outcome["value"] = self._stopper.run(work, self.request.get("seconds") or DEFAULT_SECONDS)
                if for_person := getattr(self._outcome["value"], "for_person", None):
                    self._outcome["for_person"] = for_person
        except BaseException as error:
            if not (isinstance(error, SystemExit) and not error.code):
                failure, self._outcome = error, {"status": "failed", "error": execute.describe(error)}
        if self._stopper.reason:
            self._outcome["status"] = "timeout" if self._stopper.reason == "timeout" else "stopped"
        return failure

    def _conclude(self, roll_back: Callable[[], bool]) -> None:
        guard, is_ok = self._runner.guard, self._outcome["status"] == "ok"
        outside = self._writes.interface.effects() + (guard.wire() if guard else [])
        might_have_written = guard and not is_ok  # so the client is told that it did not
        if not (self._writes.begun or outside or might_have_written):
            return
        self.edits = True
        receipt = self.receipt = self._account.settle(is_ok, roll_back) if self._writes.begun else Receipt()
        receipt.outside += outside
        if outside and not receipt.incomplete:  # an exporter's effect says all that there is to say about it
            receipt.unexplained = []
        notes = self._account.finish(receipt)
        self._outcome["receipt"] = receipt.wire(notes)
        if is_ok and (lost := self._runner.lost_looks()):
            self._outcome["receipt"]["lost_looks"] = lost
        if self.turn:
            self.turn.receipt.extend(receipt)
            self.turn.delta.extend(self.delta)
            self.turn.stages += self.stages if self.stages and is_ok else [self.delta]
            self.turn.add_notes(notes)
