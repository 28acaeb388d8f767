"""One call, from its request to its outcome: a script, or a function of the kit."""

import builtins
import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any

import bpy

from . import execute, hardening, script
from .editor import Editor
from .frames import Message
from .guard import Guard
from .hooks import Hooks
from .kits import Kits
from .ledger import Suspicion
from .receipt import Receipt
from .stop import Stopped, Stopper
from .turns import Turn

DEFAULT_SECONDS = 60.0


class Call:
    def __init__(self, request: Message, turn: Turn | None, editor: Editor, stopper: Stopper, kits: Kits) -> None:
        self.request, self.turn = request, turn
        self._editor, self._stopper, self._kits = editor, stopper, kits
        self._view = editor.view
        self._output = execute.Output()
        self._outcome: Message = {"status": "ok"}
        self._script: script.Script | None = None
        self._guard: Guard | None = None
        self._variables: dict[str, Any] = {}
        self.edits = bool(request.get("edits"))
        self.must_commit = False
        if "code" in request:
            try:
                self._script = script.prepare(request["code"])
                self.edits = not self._script.only_reads
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                self._outcome, self.edits = {"status": "failed", "error": execute.describe(error)}, False

    def run(self) -> Message:
        """Return the outcome. If must_commit is then set, commit follows the reply."""
        if self._outcome["status"] != "ok":
            return self._outcome
        started = time.perf_counter()
        if self.edits:
            self._edit()
        else:
            self._read()
        if self.turn and self.turn.by_others:
            self._outcome["by_others"], self.turn.by_others = self.turn.by_others.wire(), Receipt()
        return {**self._outcome, "output": self._output.text(), "seconds": time.perf_counter() - started}

    def commit(self) -> None:
        if self.must_commit and self.turn:
            with self._view:
                self._editor.commit(self.turn)

    def _edit(self) -> None:
        with self._view:
            # What the script names is reread afterwards, so it must be current before.
            self._editor.open(Suspicion(execute.datablocks_in({}), self._script.strings) if self._script else None)
            self._attempt()
            try:
                self._conclude()
            except Exception:  # the client will hear that the call failed, so it must have changed nothing
                self._editor.roll_back()
                raise

    def _read(self) -> None:
        self._editor.return_mode()
        if not self._script:  # a function of the kit may open a window or a file
            with self._view:
                self._attempt()
            return
        self._view.hold()
        for obj in getattr(bpy.context, "objects_in_mode", ()):
            obj.update_from_editmode()
        self._attempt()

    def _work(self) -> Callable[[], Any]:
        kit = self.request.get("kit")
        if self._script:
            code, self._variables = self._script.code, execute.namespace(self._kits.module(kit))
            if self.edits:
                setattr(builtins, hardening.HOOKS, Hooks)
                self._guard = Guard(self.request, self.turn, self._stopper, self._around_load)
            return lambda: exec(code, self._variables)
        module, _, name = self.request["function"].rpartition(".")
        function = getattr(self._kits.module(kit, module), name)
        if self.request.get("loads_file"):
            function = self._around_load()(function)
        return lambda: function(**(self.request.get("arguments") or {}))

    def _attempt(self) -> None:
        work, guard = self._work(), self._guard
        try:
            with self._output.capturing(), contextlib.ExitStack() as stack:
                if guard:
                    stack.enter_context(execute.importable(self._variables["kit"]))
                    stack.enter_context(guard.watching())
                self._outcome["value"] = self._stopper.run(work, self.request.get("seconds") or DEFAULT_SECONDS)
        except BaseException as error:
            if not (isinstance(error, SystemExit) and not error.code):
                self._fail(error)
        if self._stopper.reason:
            self._outcome["status"] = "timeout" if self._stopper.reason == "timeout" else "stopped"
        if guard:
            guard.finish(self._outcome)

    def _fail(self, error: BaseException) -> None:
        self._outcome = {"status": "failed", "error": execute.describe(error)}
        if self._script and not isinstance(error, Stopped):
            # Hints read live objects, so they come before the rollback.
            hints = self._kits.module(self.request.get("kit"), "hints")
            self._outcome["error"]["hints"] = hints.explain(error, self.request["code"])

    def _conclude(self) -> None:
        suspicion = Suspicion()
        if code := self._script:
            blocks = execute.datablocks_in(self._variables)
            suspicion = Suspicion(blocks, code.strings, code.writes_geometry, code.writes_in_bulk, code.only_operators)
            suspicion.handled = self._guard.handled if self._guard else set()
        receipt, may_differ = self._editor.measure(suspicion, bool(self._guard and self._guard.ran_operator))
        receipt.outside += self._guard.wire() if self._guard else []
        if self._outcome["status"] != "ok" and (not may_differ or self._editor.roll_back()):
            receipt, may_differ = Receipt(outside=receipt.outside), False
        self.must_commit = may_differ
        notes = self._kits.module(self.request.get("kit"), "notes").annotate(receipt) if receipt.changes else {}
        self._outcome["receipt"] = receipt.wire(notes)
        if self.turn:
            self.turn.receipt.extend(receipt)
            self.turn.notes.update(notes)

    @contextlib.contextmanager
    def _around_load(self) -> Iterator[None]:
        """Loading frees the window that the context points to, and empties the undo stack."""
        self._view.drop()
        guard, Guard.active = Guard.active, None
        try:
            yield
        finally:
            self._variables.update(D=bpy.data)
            self._view.hold()
            if self.edits:
                self._editor.open()
            Guard.active = guard
